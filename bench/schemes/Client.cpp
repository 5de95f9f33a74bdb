#include "bench/schemes/Client.h"

#include "runtime/ring/Transfer.h"
#include "runtime/schemes/Entry.h"

#include <numeric>

namespace ringsmith::bench {
namespace {

const RsScheme &schemeOf(SchemeKind kind) {
  if (kind == SchemeKind::Ckks)
    return rs_scheme_ckks;
  return kind == SchemeKind::Bfv ? rs_scheme_bfv : rs_scheme_bgv_numbers;
}

} // namespace

Client::Client(Trial &trial, SchemeKind kind)
    : backend(trial.open(kind)), parameters(trial.parameters()),
      scheme(schemeOf(kind).open(backend, parameters, SecretRandom())),
      relinearizationKey(allocateUnits(parameters.keys.front().units(parameters.ring))),
      body(allocateUnits(parameters.keys.front().basis.limbs())) {
  makeSecretKey();
}

void Client::makeSecretKey() { scheme->useSecretKey(scheme->drawSecretKey()); }

void Client::makePublicKey() {
  const PublicSeed seed = PublicSeed::fresh();
  scheme->makePublicKey(seed, body.get());
  scheme->usePublicKey(seed, body.get());
}

void Client::makeRelinearizationKey() {
  const KeyShape &shape = parameters.keys.front();
  const size_t digitWords = 2 * parameters.ring.unitWords() * shape.basis.limbs();
  for (uint32_t digit = 0; digit < shape.digits(shape.basis.chain); ++digit) {
    const PublicSeed seed = PublicSeed::fresh();
    scheme->makeKeyDigit(shape, digit, seed, body.get());
    scheme->expandKeyDigit(shape, seed, body.get(), &relinearizationKey[digit * digitWords]);
  }
}

Numbers Client::randomSlots() {
  Numbers slots(parameters.slots());
  for (Number &slot : slots)
    if (parameters.scheme == SchemeKind::Ckks)
      slot = std::uniform_real_distribution(-1.0, 1.0)(random);
    else
      slot = random() % Trial::kPlainModulus;
  return slots;
}

Encoding Client::freshEncoding() const {
  return {parameters.ciphertextLimbs(), parameters.scheme == SchemeKind::Ckks ? 0x1p40 : 1};
}

Buffer Client::allocateUnits(size_t units) const {
  return backend.allocate(units * parameters.ring.unitWords());
}

Encrypted Client::allocate(const Encoding &encoding) const {
  Buffer words = allocateUnits(2 * encoding.limbs);
  const Ciphertext view{{words.get(), &words[encoding.limbs * parameters.ring.unitWords()]},
                        encoding.limbs};
  return {std::move(words), view, encoding.factor};
}

Buffer Client::pack(const Numbers &slots, const Encoding &encoding) const {
  std::vector<const Number *> pointers(slots.size());
  std::iota(pointers.begin(), pointers.end(), slots.data());
  std::vector<Word> message(scheme->messageWords());
  scheme->numberCodec()->pack(pointers, encoding, message.data());
  return upload(backend, message);
}

Encrypted Client::encrypt(const Numbers &slots, const Encoding &encoding) const {
  Encrypted ciphertext = allocate(encoding);
  scheme->encrypt(pack(slots, encoding).get(), ciphertext.view);
  return ciphertext;
}

Numbers Client::unpack(const Word *result, const Encoding &encoding) const {
  const std::vector<Word> words = download(backend, result, scheme->resultWords());
  if (!scheme->isTrusted(words.data()))
    return {};
  std::vector<uint32_t> slots(parameters.slots());
  std::iota(slots.begin(), slots.end(), 0);
  return scheme->numberCodec()->unpack(words.data(), encoding, slots).values;
}

Numbers Client::decrypt(const Encrypted &ciphertext) const {
  const Buffer result = backend.allocate(scheme->resultWords());
  scheme->decrypt(ciphertext.view, result.get());
  return unpack(result.get(), {ciphertext.view.limbs, ciphertext.factor});
}

bool Client::agree(const Numbers &actual, const Numbers &expected) const {
  return std::ranges::equal(actual, expected, [&](const Number &lhs, const Number &rhs) -> bool {
    if (parameters.scheme == SchemeKind::Ckks)
      return std::abs(lhs.get_d() - rhs.get_d()) < 0x1p-16;
    return (lhs.get_num() - rhs.get_num()) % Trial::kPlainModulus == 0;
  });
}

} // namespace ringsmith::bench
