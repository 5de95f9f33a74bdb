// CKKS with real slots: the phase is the message times its factor, rounded, plus a noise.
//
// Half the roots of X^N + 1 are conjugates of the rest, so the transforms work modulo
// X^(N/2) - i, on N/2 complex doubles. They err by about 2^-50 of the greatest slot.
#include "runtime/schemes/ckks/Ckks.h"

#include "runtime/common/netlist/Evaluate.h"
#include "runtime/device/SecretBuffer.h"
#include "runtime/rlwe/MixedRadix.h"
#include "runtime/rlwe/Noise.h"
#include "runtime/rlwe/RingLwe.h"
#include "runtime/rlwe/slots/SlotTransform.h"
#include "runtime/rlwe/slots/TransformKernels.h"
#include "runtime/schemes/Entry.h"
#include "runtime/schemes/ckks/Kernels.h"

namespace ringsmith::ckks {
namespace {

constexpr size_t kComplexWords = sizeof(ComplexDouble) / sizeof(Word);
/// Coefficients are rounded to integers of this many bits, all times one power of two.
constexpr int kMantissaBits = 62;
/// A phase is decoded times 2 to this power, so that one of 1,500 bits still fits a double.
constexpr int kLog2DecodingScale = -500;

/// Host memory need not be aligned for doubles.
ComplexDouble loadComplex(const Word *words, size_t position) {
  ComplexDouble value{};
  std::memcpy(&value, words + position * kComplexWords, sizeof(value));
  return value;
}

/// A message and a result are the slots in the transform's order. A message ends with the power of
/// two that its values lack, modulo each prime. `overheadBytes` counts on buffers of 5 units.
class Ckks final : public RingLwe, public NumberCodec {
public:
  using RingLwe::RingLwe;

  [[nodiscard]] size_t messageWords() const override {
    return resultWords() + parameters.chain.size();
  }
  [[nodiscard]] size_t resultWords() const override { return positions.size() * kComplexWords; }
  [[nodiscard]] const NumberCodec *numberCodec() const override { return this; }

  void pack(std::span<const Number *const> slots, const Encoding &encoding,
            Word *message) const override {
    std::vector<double> reals(slots.size());
    for (size_t slot = 0; slot < slots.size(); ++slot)
      reals[slot] =
          slot > 0 && slots[slot] == slots[slot - 1] ? reals[slot - 1] : toDouble(*slots[slot]);
    packReals(reals, encoding, message);
  }

  void packReals(std::span<const double> slots, const Encoding &encoding,
                 Word *message) const override {
    int factorExponent = 0;
    const double mantissa = std::frexp(toDouble(encoding.factor), &factorExponent);
    double greatest = 0;
    for (const double slot : slots)
      greatest = std::max(greatest, std::abs(slot * mantissa));
    // A coefficient is a mean of the slots times roots of unity, so none exceeds the greatest slot.
    int slotExponent = 0;
    std::frexp(greatest, &slotExponent);
    const int shift = std::max(0, slotExponent + factorExponent - kMantissaBits);
    const double scale = std::ldexp(mantissa, factorExponent - shift - static_cast<int>(logSlots));
    for (size_t slot = 0; slot < slots.size(); ++slot) {
      const ComplexDouble value{slots[slot] * scale, 0};
      std::memcpy(message + positions[slot] * kComplexWords, &value, sizeof(value));
    }
    for (size_t limb = 0; limb < encoding.limbs; ++limb)
      message[resultWords() + limb] =
          powMod(2, shift + AddRoundedReals::kLog2FactorScale, parameters.chain[limb]);
  }

  void decrypt(const Ciphertext &from, Word *result) override {
    const LimbPrimes used = primes.of({from.limbs, 0});
    Word *digits = computePhase(from, from.limbs);
    mixedRadix.toDigits(used, digits);
    backend.run(
        overGrid(1, unit,
                 DigitsToReals{used.all, from.limbs, unit, std::ldexp(1.0, kLog2DecodingScale),
                               digits, coefficients()}));
    transformValues(Direction::Forward);
    backend.copy(values.get(), result, resultWords());
  }

  /// The rest of the check needs a port's range and precision.
  [[nodiscard]] bool isTrusted(const Word *result) const override {
    bool finite = true;
    for (size_t position = 0; position < positions.size(); ++position) {
      const ComplexDouble value = loadComplex(result, position);
      finite &= std::isfinite(std::abs(value.real) + std::abs(value.imaginary));
    }
    return finite;
  }

  [[nodiscard]] DecodedSlots unpack(const Word *result, const Encoding &encoding,
                                    std::span<const uint32_t> slots) const override {
    const double factor = std::ldexp(toDouble(encoding.factor), kLog2DecodingScale);
    // GMP takes no infinity, and the greatest double is as far outside any range.
    constexpr double kGreatest = std::numeric_limits<double>::max();
    DecodedSlots decoded;
    decoded.values.reserve(slots.size());
    for (const uint32_t slot : slots) {
      const ComplexDouble value = loadComplex(result, positions[slot]);
      decoded.values.emplace_back(std::clamp(value.real / factor, -kGreatest, kGreatest));
      decoded.imaginary = std::max(decoded.imaginary, std::abs(value.imaginary / factor));
    }
    return decoded;
  }

  /// p(X) - p(1 / X) has twice the imaginary parts of p, and 1 / X^i is -X^(N - i).
  double measureNoise(const Ciphertext &from, double log2Expected) override {
    const SecretVector<Word> phase = downloadPhase(from, log2Expected);
    SecretVector<Word> difference(phase.size());
    for (size_t first = 0; first < phase.size(); first += unit)
      for (size_t i = 1; i < unit; ++i)
        difference[first + i] =
            addMod(phase[first + i], phase[first + unit - i], parameters.chain[first / unit]);
    return log2Norm(parameters, difference) - 1;
  }

private:
  [[nodiscard]] double *coefficients() const { return reinterpret_cast<double *>(values.get()); }

  void transformValues(Direction direction) {
    transform(backend, ComplexNumbers{reinterpret_cast<const ComplexDouble *>(twiddles.get())},
              direction, 1, logSlots, reinterpret_cast<ComplexDouble *>(values.get()));
  }

  void addMessage(const Word *message, Use /*use*/, uint32_t limbs, Word *to) override {
    backend.copy(message, values.get(), resultWords() + limbs);
    transformValues(Direction::Inverse);
    backend.run(overGrid(limbs, unit,
                         AddRoundedReals{primes.of({limbs, 0}), unit, coefficients(),
                                         values.get() + resultWords(), to}));
  }

  uint32_t logSlots = ring.logNttSize() - 1;
  std::vector<uint32_t> positions = slotPositions(ring, parameters.slots());
  MixedRadix mixedRadix{backend, parameters, [](Word) { return 1; }};
  Buffer twiddles = upload(backend, makeComplexTwiddles(ring));
  Buffer values = allocateSecret(backend, messageWords());
};

} // namespace

std::unique_ptr<Scheme> open(Backend &backend, const Parameters &parameters, SecretRandom random) {
  return std::make_unique<Ckks>(backend, parameters, std::move(random));
}

} // namespace ringsmith::ckks

constinit const RsScheme rs_scheme_ckks = {ringsmith::ckks::open};
