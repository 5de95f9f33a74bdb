#include "runtime/schemes/gentry_halevi/bigint/Multiplier.h"

#include "runtime/common/support/Error.h"

#include <algorithm>
#include <bit>

namespace ringsmith::bigint {
namespace {

/// So that the first pass is never the last, and a plane is whole groups of chunks.
constexpr uint32_t kLeastSize = kChunkWords * kGroupChunks;

void requireAtMost(uint64_t count, uint64_t most, const char *things) {
  if (count > most)
    throw Error(Status::BadUsage, "the multiplier takes at most " + std::to_string(most) + " " +
                                      things + ", not " + std::to_string(count));
}

uint32_t logSizeFor(uint32_t productWords, uint32_t batch) {
  requireAtMost(productWords, 1U << kMostLogSize, "words");
  requireAtMost(batch, Grid::kMostHeight / std::max(kPlanes, kCandidates), "numbers");
  return std::bit_width(std::max(productWords, kLeastSize) - 1);
}

Fields makeFields() {
  Fields fields{};
  for (uint32_t k = 0; k < kPlanes; ++k)
    fields[k] = {makeModulus(kPrimes[k]), makeShoupFactor(toMontgomery(1, kPrimes[k]), kPrimes[k])};
  return fields;
}

/// Entry b is the product, over the bits j of b, of a root of unity of order 2^(j + 2).
void appendRoots(Word q, bool inverse, uint32_t count, std::vector<ShoupFactor> &table) {
  Word nonSquare = 2;
  while (powMod(nonSquare, q / 2, q) == 1)
    ++nonSquare;
  const Word base = inverse ? inverseMod(nonSquare, q) : nonSquare;
  const size_t first = table.size();
  table.push_back(makeShoupFactor(1, q));
  for (uint32_t known = 1; known < count; known *= 2) {
    const Word root = powMod(base, (q - 1) / (4 * known), q);
    for (uint32_t b = 0; b < known; ++b)
      table.push_back(makeShoupFactor(mulModSlow(table[first + b].value, root, q), q));
  }
}

Memory uploadRoots(Processor &processor, uint32_t size) {
  std::vector<ShoupFactor> table;
  for (const bool inverse : {false, true})
    for (const Word q : kPrimes)
      appendRoots(q, inverse, size / 2, table);
  Memory memory = processor.allocateZeros(2 * table.size());
  processor.copyBytes(table.data(), memory.get(), table.size() * sizeof(ShoupFactor));
  return memory;
}

JoinResidues makeJoin(Spectra planes) {
  const auto inverse = [](Word x, Word q) { return makeShoupFactor(inverseMod(x, q), q); };
  JoinResidues join{planes,
                    {},
                    inverse(kPrimes[0], kPrimes[1]),
                    inverse(kPrimes[0], kPrimes[2]),
                    inverse(kPrimes[1], kPrimes[2])};
  for (uint32_t k = 0; k < kPlanes; ++k)
    join.unscale[k] = inverse(toMontgomery(1U << planes.logSize, kPrimes[k]), kPrimes[k]);
  return join;
}

} // namespace

Multiplier::Multiplier(Processor &processor, uint32_t productWords, uint32_t batch)
    : on(processor), logSize(logSizeFor(productWords, batch)), mostItems(batch),
      primes(makeFields()), roots(uploadRoots(on, size())), work(allocateSpectra(batch)),
      secondFactors(allocateSpectra(batch)), join(makeJoin(work)),
      notes(on.allocateNumbers(size() / kChunkWords, kCandidates * batch)),
      generates(on.allocateNumbers(size() / kLeastSize, kCandidates * batch)),
      propagates(on.allocateNumbers(generates.words, kCandidates * batch)),
      carriesIn(on.allocateNumbers(generates.words, kCandidates * batch)) {}

Owning<Spectra> Multiplier::allocateSpectra(uint32_t count) const {
  const size_t stride = size_t{kPlanes} << logSize;
  const Memory memory = on.allocateZeros(stride * count);
  return {{memory.get(), logSize, stride}, memory};
}

Pass Multiplier::passAt(uint32_t logGap, bool inverse, Spectra to) const {
  const auto *tables = reinterpret_cast<const ShoupFactor *>(roots.get());
  const bool isWidest = logGap == logSize - kPassStages;
  return {primes, tables + (inverse ? kPlanes * size() / 2 : 0), to, logGap,
          isWidest ? (logSize - 1) % kPassStages + 1 : kPassStages};
}

void Multiplier::transform(Numbers from, Spectra to, uint32_t count) const {
  requireAtMost(from.words, size(), "words");
  requireAtMost(count, Grid::kMostHeight / kPlanes, "numbers");
  const Grid grid{size() / kPassWords, count * kPlanes};
  const Pass widest = passAt(logSize - kPassStages, false, to);
  on.runKernel("ntt", OpeningPass{widest, from}, grid);
  for (uint32_t logGap = widest.logGap - widest.stages; logGap != 0; logGap -= kPassStages)
    on.runKernel("ntt", SpreadPass<false>{passAt(logGap, false, to)}, grid);
  on.runKernel("ntt", ClosingPass{passAt(0, false, to)}, grid);
}

void Multiplier::invert(const Sum &sum, uint32_t words, uint32_t count) {
  const Grid grid{size() / kPassWords, count * kPlanes};
  const Pass widest = passAt(logSize - kPassStages, true, work);
  on.runKernel("inverse_ntt", ProductPass{passAt(0, true, work), sum.lhs, sum.rhs}, grid);
  for (uint32_t logGap = kPassStages; logGap < widest.logGap; logGap += kPassStages)
    on.runKernel("inverse_ntt", SpreadPass<true>{passAt(logGap, true, work)}, grid);
  on.runKernel("inverse_ntt", SpreadPass<true>{widest}, grid);
  on.runKernel("inverse_ntt", join, {(words + kMostLanes - 1) / kMostLanes * kMostLanes, count});
}

void Multiplier::collect(const Sum &sum, Numbers to, uint32_t count) {
  requireAtMost(to.words, size(), "words");
  requireAtMost(count, mostItems, "numbers");
  requireAtMost(sum.variants, kCandidates, "variants");
  Spectra coefficients;
  if (sum.lhs.data != nullptr) {
    invert(sum, to.words, count);
    coefficients = work;
  }
  const Grid chunks{(to.words + kChunkWords - 1) / kChunkWords, count * sum.variants};
  const Grid groups{(chunks.width + kGroupChunks - 1) / kGroupChunks, chunks.height};
  const Lookahead lookahead{
      {notes.data, chunks.width, notes.stride}, generates, propagates, carriesIn};
  on.runKernel(
      "carries",
      AddChunks{coefficients, sum.first, sum.second, sum.byVariant, sum.variants, to, notes},
      chunks);
  on.runKernel("carries", GatherNotes{lookahead}, groups);
  on.runKernel("carries", FindCarries{lookahead}, groups);
  on.runKernel("carries", ApplyCarries{carriesIn, to}, chunks);
}

Sum Multiplier::product(Numbers lhs, Numbers rhs, uint32_t count) {
  requireAtMost(uint64_t{lhs.words} + rhs.words, size(), "words");
  requireAtMost(count, mostItems, "numbers");
  transform(lhs, work, count);
  transform(rhs, secondFactors, count);
  return {work, secondFactors};
}

} // namespace ringsmith::bigint
