// Bit slots of a composite cyclotomic ring modulo 2.
//
// The exponents modulo m fall into cosets a <2>, each named by its least member. With w of order m
// in GF(2^d), slot j of p is p(w^t) for the j-th such t that is coprime to m. The choice of w fixes
// the order of the slots, so it is part of the file format.
//
// Take p modulo X^m - 1, with the value 0 at every root that is not primitive. If every slot is a
// bit, its coefficients are constant on each coset, say c[a], and
//
//   c[a]    = sum of slot[t] Tr(w^(-a t));
//   slot[t] = sum of c[a] (the sum of w^(i t) over the coset of a).
#include "runtime/device/SecretBuffer.h"
#include "runtime/ring/Transfer.h"
#include "runtime/rlwe/Scheme.h"
#include "runtime/rlwe/slots/BinaryField.h"
#include "runtime/rlwe/slots/BitKernels.h"
#include "runtime/rlwe/slots/SlotCodec.h"

#include <numeric>

namespace ringsmith::bits {
namespace {

struct Cosets {
  std::vector<Word> of; ///< For each exponent. That of m is one more coset, whose value is 0.
  std::vector<Word> least;
  std::vector<uint32_t> sizes;

  explicit Cosets(uint32_t m) : of(m + 1, m) {
    for (uint32_t first = 0; first < m; ++first) {
      if (of[first] != m)
        continue;
      sizes.push_back(0);
      for (uint32_t i = first; of[i] == m; i = 2 * i % m, ++sizes.back())
        of[i] = least.size();
      least.push_back(first);
    }
    of[m] = least.size();
  }
};

/// Two facts of each power of w: the trace, and the constant term.
struct Powers {
  std::vector<uint8_t> traces;
  std::vector<uint8_t> constants;

  Powers(const Ring &ring, const Cosets &cosets) {
    const BinaryField field(ring.slotDegree());
    const Bits root = field.rootOfUnity(ring);
    Bits power = 1;
    for (uint32_t i = 0; i < ring.index(); ++i, power = field.multiply(power, root)) {
      const Word least = cosets.least[cosets.of[i]];
      traces.push_back(least == i ? field.trace(power) : traces[least]);
      constants.push_back(power & 1);
    }
  }

  /// The sum of `count` successive squares of w^i, which must be 0 or 1.
  [[nodiscard]] Word sumOfSquares(uint32_t i, uint32_t count) const {
    Word sum = 0;
    for (; count != 0; --count, i = 2 * i % constants.size())
      sum ^= constants[i];
    return sum;
  }
};

class CompositeCodec final : public SlotCodec {
public:
  CompositeCodec(Backend &backend, const Ring &ring, const Cosets &cosets)
      : backend(backend), ring(ring), allLines(linesOf(ring)), cosetCount(cosets.least.size()),
        slotWords(packedSlotWords(ring)), cosetWords((cosetCount + 31) / 32),
        cosetOf(upload(backend, cosets.of)), packed(allocateSecret(backend, cosetWords)),
        values(allocateSecret(backend, cosetCount + 1)) {
    std::vector<Word> padded = cosets.least;
    padded.resize(size_t{32} * cosetWords, ring.index());
    representatives = upload(backend, padded);
    backend.zero(values.get(), cosetCount + 1);
    makeMatrices(cosets);
  }

  void addEncoding(const Word *bits, Word *small) override {
    backend.copy(bits, packed.get(), slotWords);
    backend.run(overGrid(1, cosetCount,
                         BitMatrixProduct{packed.get(), slotWords, encoding.get(), values.get()}));
    backend.run(overGrid(1, ring.index(),
                         AddCosetValues{values.get(), cosetOf.get(), ring.index(), small}));
  }

  uint32_t toDecodingBasis(Word *limb, Word q) override {
    backend.zero(limb + ring.unitWords(), ring.unitWords());
    for (const Lines &lines : allLines)
      backend.run(overGrid(1, lines.stride, ClearPivots{lines, q, limb}));
    return ring.index();
  }

  void decode(Word *coordinates, Word *slots) override {
    for (const Lines &lines : allLines)
      backend.run(overGrid(1, lines.stride, AddLineParities{lines, coordinates}));
    backend.run(overGrid(
        1, cosetWords, GatherBits{coordinates, representatives.get(), ring.index(), packed.get()}));
    backend.run(overGrid(1, ring.slots(),
                         BitMatrixProduct{packed.get(), cosetWords, decoding.get(), values.get()}));
    backend.copy(values.get(), slots, ring.slots());
  }

private:
  void makeMatrices(const Cosets &cosets) {
    const uint32_t m = ring.index();
    const Powers powers(ring, cosets);
    std::vector<Word> toCosets(size_t{cosetCount} * slotWords);
    std::vector<Word> toSlots(size_t{ring.slots()} * cosetWords);
    size_t slot = 0;
    for (const uint64_t t : cosets.least) {
      if (std::gcd(t, m) != 1)
        continue;
      for (size_t a = 0; a < cosetCount; ++a) {
        const uint32_t i = cosets.least[a] * t % m;
        const Word sum = cosets.sizes[a] == ring.slotDegree()
                             ? powers.traces[i]
                             : powers.sumOfSquares(i, cosets.sizes[a]);
        toSlots[slot * cosetWords + a / 32] |= sum << a % 32;
        toCosets[a * slotWords + slot / 32] |= Word{powers.traces[i == 0 ? 0 : m - i]} << slot % 32;
      }
      ++slot;
    }
    encoding = upload(backend, toCosets);
    decoding = upload(backend, toSlots);
  }

  Backend &backend;
  Ring ring;
  std::vector<Lines> allLines;
  uint32_t cosetCount;
  uint32_t slotWords;
  uint32_t cosetWords;
  Buffer cosetOf;
  Buffer packed;
  Buffer values;
  Buffer representatives;
  Buffer encoding;
  Buffer decoding;
};

} // namespace

std::unique_ptr<SlotCodec> openCompositeCodec(Backend &backend, const Ring &ring) {
  return std::make_unique<CompositeCodec>(backend, ring, Cosets(ring.index()));
}

} // namespace ringsmith::bits
