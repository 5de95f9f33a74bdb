#include "runtime/program/Fit.h"

#include "runtime/common/files/Migration.h"
#include "runtime/common/manifest/PlainModulus.h"
#include "runtime/common/manifest/PublicKeyBasis.h"
#include "runtime/common/netlist/NumberText.h"
#include "runtime/common/support/Error.h"
#include "runtime/common/support/Notes.h"

namespace ringsmith {
namespace {

[[noreturn]] void mismatch(const RecordReader &file, const std::string &field,
                           const std::string &given, const std::string &expected) {
  file.fail("does not fit this program: " + field + " is " + given + ", but the program needs " +
            expected +
            "; it was made for another program, to which `ringsmith compile --parameters-from` can "
            "fit a circuit, if it is given this very file");
}

void checkEqual(const RecordReader &file, const std::string &field, uint64_t given,
                uint64_t expected) {
  if (given != expected)
    mismatch(file, field, std::to_string(given), std::to_string(expected));
}

void checkPrimes(const RecordReader &file, const std::string &kind, std::span<const Prime> given,
                 std::span<const Prime> expected) {
  checkEqual(file, "the number of " + kind + " primes", given.size(), expected.size());
  for (size_t i = 0; i < given.size(); ++i)
    checkEqual(file, kind + " prime " + std::to_string(i), given[i], expected[i]);
}

void checkKeyShapes(const RecordReader &file, std::span<const KeyShape> given,
                    std::span<const KeyShape> expected) {
  auto text = [](const KeyShape &key) {
    return std::to_string(key.basis.chain) + " + " + std::to_string(key.basis.special) +
           " limbs in digits of " + std::to_string(key.digitLimbs) +
           (key.galois == 0 ? "" : " for X -> X^" + std::to_string(key.galois));
  };
  checkEqual(file, "the number of keys", given.size(), expected.size());
  for (size_t i = 0; i < given.size(); ++i)
    if (given[i] != expected[i])
      mismatch(file,
               (expected[i].galois == 0 ? "relinearization key " : "rotation key ") +
                   std::to_string(i),
               text(given[i]), text(expected[i]));
}

void checkPlainModulus(const RecordReader &file, const Parameters &expected) {
  const Parameters &given = file.header().parameters;
  if (plainModulusOf(given) != plainModulusOf(expected))
    mismatch(file, "the plaintext modulus", plainModulusOf(given).get_str(),
             plainModulusOf(expected).get_str());
  checkEqual(file, "the number of slots", given.slots(), expected.slots());
}

std::span<const Prime> ciphertextPrimes(const Parameters &parameters) {
  return std::span(parameters.chain).first(parameters.ciphertextLimbs());
}

/// Whether every value that `given` may hold is one that `expected` allows.
bool liesWithin(const std::optional<NumberType> &given, const std::optional<NumberType> &expected) {
  if (!given || !expected || given->kind == NumberType::Kind::Modular)
    return given == expected;
  // A real that was computed may stray from its range by its precision.
  return given->kind == expected->kind &&
         given->range.low - given->precision >= expected->range.low &&
         given->range.high + given->precision <= expected->range.high;
}

/// A bit vector that has no form is held as this says all the same.
Port withForm(const Port &port) {
  if (port.hasNumberRows())
    return port;
  const Port integer = port.asNumber();
  return integer.heldIn(PortForm::of(integer.number.value(), 1), /*asBits=*/true);
}

void checkValuesFit(const RecordReader &file, const Port &given, const Port &expected) {
  const std::string port = "port '" + given.name + "'";
  const Port has = withForm(given);
  const Port needs = withForm(expected);
  if (has.written().shape != needs.written().shape || has.notation != needs.notation ||
      !liesWithin(has.written().number, needs.written().number))
    file.fail("does not fit this program: " + port + " is " + describeType(given) +
              ", but the program needs " + describeType(expected) +
              "; an input's type must hold every value of the type in the file");
  const auto layout = [](const Port &held) {
    const PortForm form = held.form.value_or(PortForm());
    return std::tuple(held.width, held.shape, form.base, form.digitBits, form.hasWord, form.unit());
  };
  if (layout(has) != layout(needs))
    mismatch(file, "the form of " + port, describeForm(given), describeForm(expected));
}

/// Unless M divides the plaintext modulus, a result modulo M is reduced only when it is decrypted.
void checkReduced(const RecordReader &file, const EncryptedPort &given) {
  const std::optional<NumberType> &type = given.port.number;
  const Parameters &parameters = file.header().parameters;
  if (type && type->kind == NumberType::Kind::Modular && !given.isPadded &&
      (isApproximate(parameters.scheme) || plainModulusOf(parameters) % type->modulus() != 0))
    file.fail("port '" + given.port.name + "' is a result that has not been reduced modulo " +
              type->modulus().get_str() + ", so it cannot be an input; decrypt it first");
}

/// Sums across lanes may count on what the slots without a value hold.
void checkPadding(const RecordReader &file, const EncryptedPort &given,
                  const NumberType &expected) {
  const Number padding = given.port.number->padding();
  if (!given.isPadded || padding != expected.padding())
    file.fail(
        "does not fit this program: the value in the unused slots of port '" + given.port.name +
        "' is " + (given.isPadded ? describe(padding) : "unknown") + ", but the program needs " +
        describe(expected.padding()) + "; encrypt the rows with this program" +
        (given.isPadded ? ", or declare the input with the range that it has in the file" : ""));
}

void checkLimbsInUse(const RecordReader &file, std::span<const Prime> chain) {
  size_t limbs = 0;
  for (const StoredCiphertext &stored : file.header().ciphertexts())
    limbs = std::max<size_t>(limbs, stored.limbs);
  checkPrimes(file, "chain", std::span(file.header().parameters.chain).first(limbs),
              chain.first(std::min(limbs, chain.size())));
}

void checkRingFits(const RecordReader &file, const Parameters &expected) {
  const FileKind kind = file.header().kind;
  const Parameters &given = file.header().parameters;
  checkEqual(file, "the word size in bits", given.wordBits, expected.wordBits);
  if (given.ring != expected.ring)
    mismatch(file, "the ring's m", given.ring.name(), expected.ring.name());
  if (kind != FileKind::SecretKey)
    checkPlainModulus(file, expected);
  if (kind == FileKind::Ciphertext)
    checkLimbsInUse(file, ciphertextPrimes(expected));
  if (kind == FileKind::PublicKey || kind == FileKind::EvalKey)
    checkPrimes(file, "chain", ciphertextPrimes(given), ciphertextPrimes(expected));
  if (kind == FileKind::PublicKey)
    checkPrimes(file, "special", std::span(given.special).first(publicKeyBasis(given).special),
                std::span(expected.special).first(publicKeyBasis(expected).special));
  if (kind == FileKind::EvalKey) {
    checkPrimes(file, "special", given.special, expected.special);
    checkKeyShapes(file, given.keys, expected.keys);
    checkEqual(file, "the ring for tables", given.lookupRing, expected.lookupRing);
    if (given.bootstrap != expected.bootstrap)
      mismatch(file, "its bootstrapping", "of other levels or precision", "its own");
  }
}

} // namespace

void checkKind(const RecordReader &file, FileKind kind) {
  if (file.header().kind != kind)
    file.fail("this is " + describe(file.header().kind) + ", but " + describe(kind) + " is needed");
}

void checkFits(const Program &program, const RecordReader &file, FileKind kind) {
  const Header &header = file.header();
  const Manifest &manifest = program.manifest;
  checkKind(file, kind);
  if (kind == FileKind::Ciphertext && manifest.schemeName() == "tfhe" &&
      header.schemeName() == "bgv" && !header.parameters.holdsNumbers())
    file.fail("does not fit this program: the scheme is bgv, but the program needs tfhe; its "
              "command `switch` converts results of BGV");
  if (header.schemeName() != manifest.schemeName())
    mismatch(file, "the scheme", std::string(header.schemeName()),
             std::string(manifest.schemeName()));
  if (manifest.gates)
    checkEqual(file, "the ring", header.gates.value().ring, manifest.gates->ring);
  else
    checkRingFits(file, manifest.parameters);
  if (lacksPublicKey(file))
    file.fail("this evaluation key has format version 1, without the public key that results now "
              "need; add that, with no secret, by `ringsmith migrate --key eval.key --public-key "
              "public.key --output NEW.key`");
  warnIfWeaker(program, file);
}

void warnIfWeaker(const Program &program, const RecordReader &file) {
  // A secret is only as safe as the weakest keys that were made from it.
  if (const unsigned bits = std::min(file.header().securityBits(), file.header().strength());
      bits < program.manifest.statistics.promisedBits)
    printNote("warning: " + file.name() + " was made with parameters " +
              (bits == 0 ? "that are insecure" : "of only " + std::to_string(bits) + " bits"));
}

void checkStrength(const Program &program, const KeyName &secret) {
  const unsigned own = program.manifest.statistics.securityBits;
  if (own >= secret.strength)
    return;
  const std::string bits = std::to_string(secret.strength);
  throw Error(
      Status::BadInput,
      secret.file + ": this secret key has " + bits + "-bit security, and this program " +
          (own == 0 ? "none" : "only " + std::to_string(own) + " bits") +
          ", which would expose all that the key protects; make new keys, or compile with "
          "--security " +
          bits +
          (secret.recordsStrength || own == 0
               ? ""
               : ". If the key was never meant for more, `ringsmith migrate --key secret.key "
                 "--security " +
                     std::to_string(own) + " --output NEW.key` says so"));
}

void checkSameKey(const RecordReader &ciphertexts, const KeyName &key) {
  if (ciphertexts.header().fingerprint != key.fingerprint)
    ciphertexts.fail("it is encrypted under another key: its key fingerprint is " +
                     ciphertexts.header().fingerprint + ", but that of " + key.file + " is " +
                     key.fingerprint);
}

void checkPortFits(const Program &program, const RecordReader &file, const EncryptedPort &given,
                   const EncryptedPort &expected) {
  constexpr double kNoiseRounding = 1e-6;
  constexpr unsigned kDoubleDigits = 17;
  const std::string port = "port '" + given.port.name + "'";
  const uint32_t lanes = program.layout.lanes();
  checkValuesFit(file, given.port, expected.port);
  checkReduced(file, given);
  if (given.isUniform != expected.isUniform)
    mismatch(file, port, given.isUniform ? "uniform" : "a value for each row",
             expected.isUniform ? "it uniform" : "a value for each row");
  checkEqual(file, "the number of lanes", file.header().lanes, lanes);
  if (const Header &header = file.header(); header.gates && !given.isUniform) {
    const uint64_t longest = header.runs.empty() ? header.rows : std::ranges::max(header.runs);
    // Rows that fill neither batch lie the same way in both.
    if (longest > std::min(header.layout().rows(), program.layout.rows()))
      checkEqual(file, "the number of rows in a batch", header.layout().rows(),
                 program.layout.rows());
  }
  if (lanes > 1)
    checkPadding(file, given, *expected.port.number);
  for (size_t i = 0; i < given.ciphertexts.size(); ++i) {
    const StoredCiphertext &has = given.ciphertexts[i];
    const StoredCiphertext &needs = expected.ciphertexts[i];
    if (needs.limbs == 0)
      continue;
    const auto where = [&] { return " of wire " + std::to_string(i * lanes) + " of " + port; };
    if (has.limbs < needs.limbs)
      mismatch(file, "the number of limbs" + where(), std::to_string(has.limbs),
               std::to_string(needs.limbs));
    if (has.factor != needs.factor)
      mismatch(file, "the scaling factor" + where(), describe(has.factor, kDoubleDigits),
               describe(needs.factor, kDoubleDigits));
    if (has.log2Noise > file.header().storedNoise(needs.log2Noise) + kNoiseRounding)
      mismatch(file, "the noise bound" + where(), "2^" + std::to_string(has.log2Noise),
               "at most 2^" + std::to_string(needs.log2Noise));
  }
}

} // namespace ringsmith
