// Residues modulo 2^k on a decomposition ring, a slot for each dimension.
#include "runtime/common/params/Security.h"
#include "runtime/device/SecretBuffer.h"
#include "runtime/ring/periods/Periods.h"
#include "runtime/rlwe/MixedRadix.h"
#include "runtime/schemes/bgv/IntegerScheme.h"
#include "runtime/schemes/bgv/Kernels.h"
#include "runtime/schemes/bgv/PeriodKernels.h"

#include <cstring>

namespace ringsmith::bgv {
namespace {

/// A message and a result have 64 bits for each slot, of which the lowest k count.
class PeriodSlots final : public IntegerScheme {
public:
  PeriodSlots(Backend &backend, const Parameters &parameters, SecretRandom random)
      : IntegerScheme(backend, parameters, std::move(random), 2 * parameters.ring.dimension()),
        bits(mpz_scan1(plainModulus.get_mpz_t(), 0)),
        mixedRadix(backend, parameters, [](Word) { return 1; }),
        values(allocateSecret(backend, resultWords())),
        halfway(allocateSecret(backend, payloadWords)) {
    for (size_t axis = 0; axis < 2; ++axis) {
      const periods::AxisMatrices matrices =
          periods::makeMatrices(ring.axes()[axis], periods::kWholeWord);
      decoding[axis] = uploadTwice(matrices.forward);
      encoding[axis] = uploadTwice(matrices.inverse);
    }
    std::vector<Word> cubes;
    cubes.reserve(parameters.chain.size());
    for (const Word q : parameters.chain)
      cubes.push_back(powMod(2, 96, q));
    radixCubes = upload(backend, cubes);
  }

  [[nodiscard]] size_t messageWords() const override { return payloadWords; }

  void pack(std::span<const Number *const> slots, const Encoding &encoding,
            Word *message) const override {
    const uint64_t factor = lowWord(encoding.factor.get_num());
    for (size_t slot = 0; slot < slots.size(); ++slot) {
      const uint64_t value = lowWord(slots[slot]->get_num()) * factor;
      std::memcpy(message + 2 * slot, &value, sizeof value);
    }
  }

  void randomizeSlots(std::span<const SlotRange> slots, SecretRandom &random,
                      Word *message) const override {
    for (const auto [begin, end] : slots)
      std::ranges::copy(random.draw(2 * size_t{end - begin}), message + 2 * size_t{begin});
  }

  void decrypt(const Ciphertext &from, Word *result) override {
    const LimbPrimes chain = primes.of({from.limbs, 0});
    Word *digits = computePhase(from, from.limbs);
    mixedRadix.toDigits(chain, digits);
    backend.run(
        overGrid(1, ring.dimension(), JoinDigits{chain, unit, kSpareBits, digits, wide(values)}));
    backend.run(
        overGrid(1, kCheckWords,
                 StridedOr{digits, ring.dimension(), kCheckWords, values.get() + payloadWords}));
    transformValues(decoding);
    backend.copy(values.get(), result, resultWords());
  }

  [[nodiscard]] DecodedSlots unpack(const Word *result, const Encoding &encoding,
                                    std::span<const uint32_t> slots) const override {
    const uint64_t unscale = lowWord(inverse(encoding.factor.get_num()));
    DecodedSlots decoded{std::vector<Number>(slots.size())};
    for (size_t i = 0; i < slots.size(); ++i) {
      uint64_t value = 0;
      std::memcpy(&value, result + 2 * size_t{slots[i]}, sizeof value);
      // The bits above the lowest k are noise, and go no further.
      decoded.values[i] = static_cast<int64_t>(value * unscale << (64 - bits)) >> (64 - bits);
    }
    return decoded;
  }

private:
  using Matrices = std::array<Buffer, 2>;

  static uint64_t *wide(const Buffer &words) { return reinterpret_cast<uint64_t *>(words.get()); }
  /// Modulo 2^64.
  static uint64_t lowWord(const Integer &value) {
    return mpz_getlimbn(value.get_mpz_t(), 0) * static_cast<uint64_t>(sgn(value));
  }

  [[nodiscard]] Buffer uploadTwice(const std::vector<uint64_t> &sequence) const {
    std::vector<uint64_t> twice = sequence;
    twice.insert(twice.end(), sequence.begin(), sequence.end());
    return upload(backend, twice);
  }

  void transformValues(const Matrices &matrices) {
    const uint32_t length = ring.rowLength();
    const uint32_t rows = ring.dimension() / length;
    backend.run(
        overGrid(rows, length,
                 PeriodPass{wide(matrices[0]), length, rows, true, wide(values), wide(halfway)}));
    backend.run(
        overGrid(rows, length,
                 PeriodPass{wide(matrices[1]), length, rows, false, wide(halfway), wide(values)}));
  }

  void addMessage(const Word *message, Use /*use*/, uint32_t limbs, Word *to) override {
    backend.copy(message, values.get(), payloadWords);
    transformValues(encoding);
    backend.run(overGrid(
        limbs, ring.dimension(),
        AddCentred{primes.of({limbs, 0}), radixCubes.get(), bits, unit, wide(values), to}));
  }

  uint32_t bits;
  MixedRadix mixedRadix;
  Buffer values;
  Buffer halfway;
  Matrices decoding;
  Matrices encoding;
  Buffer radixCubes;
};

} // namespace

std::unique_ptr<Scheme> openPeriodSlots(Backend &backend, const Parameters &parameters,
                                        SecretRandom random) {
  return std::make_unique<PeriodSlots>(backend, parameters, std::move(random));
}

} // namespace ringsmith::bgv
