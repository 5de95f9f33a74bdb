#include "test/runtime/support/NumberClient.h"

#include "runtime/schemes/Entry.h"

#include <numeric>

namespace ringsmith::testing {
namespace {

const RsScheme &schemeOf(const Parameters &parameters) {
  if (parameters.scheme == SchemeKind::Ckks)
    return rs_scheme_ckks;
  return parameters.scheme == SchemeKind::Bfv ? rs_scheme_bfv : rs_scheme_bgv_numbers;
}

} // namespace

NumberClient::NumberClient(std::unique_ptr<Backend> opened, const Parameters &parameters)
    : parameters(parameters), backend(std::move(opened)),
      scheme(schemeOf(parameters).open(*backend, parameters, SecretRandom::fixed({{1, 2, 3}}))),
      secret(scheme->drawSecretKey()),
      room(backend->allocate(2 * words(parameters.fullBasis().limbs()))) {
  scheme->useSecretKey(secret);
}

void NumberClient::usePublicKey() {
  const PublicSeed seed{{{++seeds}}};
  scheme->makePublicKey(seed, room.get());
  scheme->usePublicKey(seed, room.get());
}

Buffer NumberClient::makeKey(size_t key) {
  const KeyShape &shape = parameters.keys[key];
  Buffer made = backend->allocate(words(shape.units(parameters.ring)));
  for (uint32_t digit = 0; digit < shape.digits(shape.basis.chain); ++digit) {
    const PublicSeed seed{{{++seeds}}};
    scheme->makeKeyDigit(shape, digit, seed, room.get());
    scheme->expandKeyDigit(shape, seed, room.get(),
                           made.get() + words(2 * digit * shape.basis.limbs()));
  }
  return made;
}

std::vector<Word> NumberClient::pack(const Numbers &slots, const Encoding &encoding) const {
  std::vector<const Number *> pointers(slots.size());
  std::iota(pointers.begin(), pointers.end(), slots.data());
  std::vector<Word> message(scheme->messageWords());
  scheme->numberCodec()->pack(pointers, encoding, message.data());
  return message;
}

Ciphertext NumberClient::inRoom(uint32_t limbs) const {
  return {{room.get(), room.get() + words(limbs)}, limbs};
}

Ciphertext NumberClient::put(const HostCiphertext &ciphertext) {
  const Ciphertext placed = inRoom(ciphertext.encoding.limbs);
  for (size_t k = 0; k < 2; ++k)
    backend->copy(ciphertext.polys[k].data(), placed.polys[k], words(placed.limbs));
  return placed;
}

Poly NumberClient::encode(const Numbers &slots, const Encoding &encoding) {
  const std::vector<Word> message = pack(slots, encoding);
  scheme->encode(message.data(), encoding.limbs, room.get());
  return get(room.get(), encoding.limbs);
}

HostCiphertext NumberClient::encrypt(const Numbers &slots, const Encoding &encoding) {
  const std::vector<Word> message = pack(slots, encoding);
  const Ciphertext made = inRoom(encoding.limbs);
  scheme->encrypt(message.data(), made);
  return {{get(made.polys[0], made.limbs), get(made.polys[1], made.limbs)}, encoding};
}

std::optional<DecodedSlots> NumberClient::decrypt(const HostCiphertext &ciphertext) {
  std::vector<Word> result(scheme->resultWords());
  scheme->decrypt(put(ciphertext), result.data());
  backend->synchronize();
  if (!scheme->isTrusted(result.data()))
    return std::nullopt;
  std::vector<uint32_t> slots(parameters.slots());
  std::iota(slots.begin(), slots.end(), 0);
  return scheme->numberCodec()->unpack(result.data(), ciphertext.encoding, slots);
}

double NumberClient::measureNoise(const HostCiphertext &ciphertext, double log2Expected) {
  return scheme->measureNoise(put(ciphertext), log2Expected);
}

std::vector<mpz_class> NumberClient::phase(const HostCiphertext &ciphertext) const {
  const Ring &ring = parameters.ring;
  const Primes used = primes(ciphertext.encoding.limbs);
  std::vector<mpz_class> s;
  for (const Word coefficient : secret.coefficients)
    s.emplace_back(static_cast<int32_t>(coefficient));
  Poly sum = multiply(ring, used, ciphertext.polys[1], fromIntegers(ring, used, s));
  for (size_t i = 0; i < sum.size(); ++i)
    sum[i] = addMod(sum[i], ciphertext.polys[0][i], used[i / ring.unitWords()]);
  return toIntegers(ring, used, sum);
}

HostCiphertext NumberClient::withPhase(const std::vector<mpz_class> &phase,
                                       const Encoding &encoding) const {
  return {
      {fromIntegers(parameters.ring, primes(encoding.limbs), phase), Poly(words(encoding.limbs))},
      encoding};
}

} // namespace ringsmith::testing
