#include "runtime/rlwe/Sanitizer.h"

#include "runtime/device/SecretBuffer.h"

namespace ringsmith {
namespace {

static_assert(SanitizerRows::kMost == kMostSanitizedAtOnce);

Word residue(const Integer &value, Word q) {
  return static_cast<Word>(mpz_fdiv_ui(value.get_mpz_t(), q));
}

uint32_t floodWidth(const SanitizedOutput &output) { return output.floodBits + 1; }

size_t floodWords(std::span<const SanitizedOutput> outputs) {
  uint32_t widest = 0;
  for (const SanitizedOutput &output : outputs)
    widest = std::max(widest, floodWidth(output));
  return (widest + kWordBits - 1) / kWordBits;
}

} // namespace

Sanitizer::Sanitizer(Backend &backend, const Parameters &parameters, const Sanitization &plan,
                     std::span<const Padding> paddings, uint32_t mostLimbs, uint32_t atOnce,
                     SecretRandom random)
    : backend(backend), parameters(parameters), ring(parameters.ring), plan(plan),
      mostLimbs(mostLimbs), unit(static_cast<uint32_t>(ring.unitWords())),
      nttSize(static_cast<uint32_t>(ring.nttSize())),
      isMasking(plan.hidesSlots && isApproximate(parameters.scheme)), primes(backend, parameters),
      sampler(backend, ring, std::move(random), 2 * atOnce) {
  const auto chain = std::span(parameters.chain).first(mostLimbs);
  std::vector<NoiseFactors> noise;
  for (const Word q : chain)
    noise.push_back({makeShoupFactor(1, q), makeShoupFactor(toMontgomery(1, q), q),
                     makeShoupFactor(parameters.noiseStep(q), q)});
  noiseFactors = upload(backend, noise);
  std::vector<OutputFactors> factors;
  for (size_t output = 0; output < plan.outputs.size(); ++output)
    for (const Word q : chain)
      factors.push_back( // A masked output arrives with the products.
          {makeShoupFactor(isMasking ? 0 : residue(plan.outputs[output].weight.get_num(), q), q),
           residue(paddings[output].own, q), residue(paddings[output].scaled, q)});
  outputFactors = upload(backend, factors);

  const size_t nttWords = size_t{atOnce} * mostLimbs * nttSize;
  const size_t coefficients = size_t{atOnce} * smallWords(ring);
  if (isMasking)
    masks = backend.allocate(nttWords);
  values = allocateSecret(backend, (isMasking ? 3 : 1) * nttWords);
  small = allocateSecret(backend, 2 * coefficients);
  flood = allocateSecret(backend, floodWords(plan.outputs) * coefficients + kChaChaBlockWords);
  products = allocateSecret(backend, 2 * nttWords);
  work = allocateSecret(backend, 2 * nttWords);
  sums = allocateSecret(backend, size_t{2} * atOnce * mostLimbs * unit);
}

void Sanitizer::usePublicKey(const Ciphertext &key) {
  const size_t words = size_t{mostLimbs} * nttSize;
  publicKey = backend.allocate(2 * words);
  backend.forward(std::array{PolyMove{key.polys[0], publicKey.get()},
                             PolyMove{key.polys[1], publicKey.get() + words}},
                  {mostLimbs, 0});
}

void Sanitizer::setMask(size_t item, const Word *plaintext, uint32_t limbs) {
  backend.forward(std::array{PolyMove{plaintext, masks.get() + item * mostLimbs * nttSize}},
                  {limbs, 0});
}

const OutputFactors *Sanitizer::factorsOf(size_t output) const {
  return reinterpret_cast<const OutputFactors *>(outputFactors.get()) + output * mostLimbs;
}

void Sanitizer::liftSmall(LiftNoise lift, uint32_t polys, Word *to) {
  const uint32_t limbs = lift.rows.limbs;
  const bool reducesLater = ring.isComposite();
  lift.factors = reinterpret_cast<const NoiseFactors *>(noiseFactors.get());
  lift.smallWords = smallWords(ring);
  lift.filled = reducesLater ? ring.index() : ring.dimension();
  lift.stride = reducesLater ? nttSize : unit;
  lift.subtractsTop = !reducesLater && ring.isPadded();
  lift.small = small.get();
  lift.flood = flood.get();
  lift.to = reducesLater ? work.get() : to;
  backend.run(overGrid(size_t{polys} * limbs, lift.stride, lift));
  for (size_t poly = 0; reducesLater && poly < polys; ++poly)
    backend.reduce(work.get() + poly * limbs * nttSize, to + poly * limbs * unit, {limbs, 0});
}

void Sanitizer::multiply(size_t first, SanitizerRows rows, std::span<const Item> items) {
  if (!publicKey)
    throw std::logic_error("a result needs an encryption of zero, and there is no public key");
  const Basis basis{rows.limbs, 0};
  const size_t polyWords = size_t{rows.limbs} * unit;
  const size_t nttWords = size_t{rows.limbs} * nttSize;
  sampler.ternary(small.get(), rows.count);
  LiftNoise ternary{};
  ternary.rows = rows;
  liftSmall(ternary, rows.count, sums.get());
  backend.forward(makeMoves((isMasking ? 3 : 1) * items.size(),
                            [&](size_t i) {
                              const size_t part = i / rows.count;
                              return PolyMove{part == 0
                                                  ? sums.get() + i * polyWords
                                                  : items[i % rows.count].from.polys[part - 1],
                                              values.get() + i * nttWords};
                            }),
                  basis);
  backend.run(overGrid(2 * items.size() * rows.limbs, nttSize,
                       MultiplyByPublicKey{rows, nttSize, mostLimbs, publicKey.get(), values.get(),
                                           masks.get(), factorsOf(first), products.get()}));
  backend.inverse(makeMoves(2 * items.size(),
                            [&](size_t i) {
                              return PolyMove{products.get() + i * nttWords,
                                              sums.get() + i * polyWords};
                            }),
                  basis, work.get());
}

const Word *Sanitizer::drawNoise(size_t first, SanitizerRows rows) {
  const auto outputs = std::span(plan.outputs).subspan(first, rows.count);
  sampler.error(small.get(), 2 * rows.count);
  sampler.keystream(flood.get(), floodWords(outputs) * rows.count * smallWords(ring));
  LiftNoise errors{};
  errors.rows = rows;
  errors.isError = true;
  std::ranges::transform(outputs, std::begin(errors.floodWidths), floodWidth);
  liftSmall(errors, 2 * rows.count, products.get());
  return products.get();
}

void Sanitizer::switchDown(SanitizerRows rows, std::span<const Item> items) {
  const uint32_t kept = items.front().to.limbs;
  const size_t keptWords = size_t{kept} * unit;
  const auto resultOf = [&](size_t poly) {
    return items[poly % rows.count].to.polys[poly / rows.count];
  };
  const std::vector<PolyMove> moves =
      makeMoves(parameters.polys() * items.size(), [&](size_t poly) {
        return PolyMove{sums.get() + poly * rows.limbs * unit,
                        plan.isFrugal ? work.get() + poly * keptWords : resultOf(poly)};
      });
  const bool switches = kept != rows.limbs;
  if (switches)
    backend.modSwitch(moves, rows.limbs, kept);
  for (size_t poly = 0; (plan.isFrugal || !switches) && poly < moves.size(); ++poly)
    backend.copy(switches ? moves[poly].to : moves[poly].from, resultOf(poly), keptWords);
}

void Sanitizer::run(size_t first, std::span<const Item> items, const AddMessages &addMessages) {
  const uint32_t limbs = items.front().from.limbs;
  const SanitizerRows rows{primes.of({limbs, 0}).all, static_cast<uint32_t>(items.size()), limbs};
  AddOutputs sum{rows, unit, mostLimbs, {}, factorsOf(first), nullptr, sums.get()};
  const size_t polys = parameters.polys() * items.size();
  for (size_t poly = 0; poly < polys; ++poly)
    sum.outputs[poly] = items[poly % rows.count].from.polys[poly / rows.count];
  if (plan.addsZero) {
    multiply(first, rows, items);
    sum.noise = drawNoise(first, rows);
  }
  backend.run(overGrid(polys * limbs, unit, sum));
  addMessages(sums.get());
  switchDown(rows, items);
}

} // namespace ringsmith
