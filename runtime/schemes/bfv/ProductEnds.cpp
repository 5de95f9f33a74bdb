#include "runtime/schemes/bfv/ProductEnds.h"

#include "runtime/rlwe/FastConversion.h"

namespace ringsmith::bfv {
namespace {

/// The primes of Q, then those of B.
struct Bases {
  std::span<const Prime> all;
  uint32_t limbs;

  [[nodiscard]] uint32_t wide() const { return all.size(); }
  [[nodiscard]] std::span<const Prime> q() const { return all.first(limbs); }
  [[nodiscard]] std::span<const Prime> b() const { return all.subspan(limbs); }
};

/// Keeps the limbs of Q, and adds the value of `scale` times them modulo each of `targets`.
Conversion makeExtension(const Bases &bases, Word scale, std::span<const Prime> targets) {
  ConversionBuilder builder(bases.all, 0, bases.limbs, std::vector<Word>(bases.limbs, scale));
  for (const Word q : bases.q())
    builder.addTarget(q, 1, 0);
  for (const Word p : targets)
    builder.addTarget(p, 0, 1);
  return builder.take();
}

/// BEHZ's small Montgomery reduction. Modulo B and m, the input is y = [m x] + a Q for a small a.
/// With r = -y / Q centred modulo m, (y + r Q) / m is x modulo Q, and at most about Q / 2 in size.
Conversion makeMontgomeryReduction(const Bases &bases) {
  constexpr Word m = kCorrectionPrime;
  const ConversionBuilder ofQ = unscaledSources(bases.all, 0, bases.limbs);
  std::vector<Prime> primes(bases.all.begin(), bases.all.end());
  primes.push_back(m);
  const std::vector<Word> scales(primes.size(), m - inverseMod(ofQ.sourceProduct(m), m));
  ConversionBuilder builder(primes, bases.wide(), bases.wide() + 1, scales);
  for (const Word q : bases.q())
    builder.addTarget(q, 1, 0);
  for (const Word p : bases.b())
    builder.addTarget(p, inverseMod(m, p), mulModSlow(ofQ.sourceProduct(p), inverseMod(m, p), p));
  return builder.take();
}

/// From x modulo Q B to (x - [x]_Q) / Q modulo B.
Conversion makeQuotient(const Bases &bases) {
  ConversionBuilder builder = unscaledSources(bases.all, 0, bases.limbs);
  for (const Word p : bases.b()) {
    const Word quotient = inverseMod(builder.sourceProduct(p), p);
    builder.addTarget(p, quotient, p - quotient);
  }
  Conversion conversion = builder.take();
  conversion.firstOwn = bases.limbs;
  return conversion;
}

/// From the limbs of B, where they lie in Q B, to Q. Below B / 4 in size, it rounds exactly.
Conversion makeReturn(const Bases &bases) {
  ConversionBuilder builder = unscaledSources(bases.all, bases.limbs, bases.wide());
  for (const Word q : bases.q())
    builder.addTarget(q, 0, 1);
  return builder.take();
}

/// The return to Q by Shenoy and Kumaresan. With B = C p, a fast conversion from C gives y + a C,
/// and the redundant limb gives a modulo p. As |y| < C p / 4, the centred a is the true one.
std::array<Conversion, 2> makeRedundantReturn(const Bases &bases) {
  const Word p = bases.all.back();
  ConversionBuilder fast = unscaledSources(bases.all, bases.limbs, bases.wide() - 1);
  std::vector<Prime> written(bases.q().begin(), bases.q().end());
  written.push_back(p);
  ConversionBuilder correction = unscaledSources(written, bases.limbs, bases.limbs + 1);
  for (const Word q : bases.q()) {
    fast.addTarget(q, 0, 1);
    correction.addTarget(q, 1, q - fast.sourceProduct(q));
  }
  const Word quotient = inverseMod(fast.sourceProduct(p), p);
  fast.addTarget(p, p - quotient, quotient);
  Conversion first = withoutRounding(fast.take());
  first.firstOwn = bases.wide() - 1 - bases.limbs;
  return {first, correction.take()};
}

} // namespace

ProductEnds::ProductEnds(Backend &backend, const Parameters &parameters, uint32_t limbs,
                         uint32_t wide, Method method)
    : backend(backend), unit(parameters.ring.unitWords()), wide(wide) {
  if (limbs == 0 || limbs >= wide || wide > parameters.chain.size())
    throw std::logic_error("a product of BFV needs primes of the chain beyond its operands'");
  const Bases bases{std::span(parameters.chain).first(wide), limbs};
  if (method == Method::Hps) {
    extension = {{backend.prepare(makeExtension(bases, 1, bases.b()))}};
    division = {{backend.prepare(makeQuotient(bases)), limbs},
                {backend.prepare(makeReturn(bases))}};
    return;
  }
  std::vector<Prime> targets(bases.b().begin(), bases.b().end());
  targets.push_back(kCorrectionPrime);
  extension = {{backend.prepare(withoutRounding(makeExtension(bases, kCorrectionPrime, targets)))},
               {backend.prepare(makeMontgomeryReduction(bases))}};
  division = {{backend.prepare(withoutRounding(makeQuotient(bases))), limbs}};
  for (const Conversion &conversion : makeRedundantReturn(bases))
    division.push_back({backend.prepare(conversion)});
}

Word *ProductEnds::place(Word *scratch, size_t polys, size_t bank, size_t poly) const {
  return scratch + (bank * polys + poly) * (wide + 1) * unit;
}

void ProductEnds::apply(std::span<const Step> steps, std::vector<PolyMove> polys,
                        Word *scratch) const {
  std::vector<PolyMove> moves(polys.size());
  for (size_t step = 0; step + 1 < steps.size(); ++step) {
    for (size_t i = 0; i < polys.size(); ++i) {
      Word *next = place(scratch, polys.size(), (step + 1) % 2, i);
      moves[i] = {polys[i].from, next + steps[step].firstLimb * unit};
      polys[i].from = next;
    }
    steps[step].convert(moves);
  }
  steps.back().convert(polys);
}

void ProductEnds::extend(std::span<const PolyMove> polys, Word *scratch) const {
  apply(extension, {polys.begin(), polys.end()}, scratch);
}

void ProductEnds::scaleDown(std::span<const PolyMove> polys, Word *scratch) const {
  std::vector<PolyMove> transforms(polys.size());
  std::vector<PolyMove> rest(polys.size());
  for (size_t i = 0; i < polys.size(); ++i) {
    transforms[i] = {polys[i].from, place(scratch, polys.size(), 0, i)};
    rest[i] = {transforms[i].to, polys[i].to};
  }
  backend.inverse(transforms, {wide, 0}, place(scratch, polys.size(), 1, 0));
  apply(division, std::move(rest), scratch);
}

} // namespace ringsmith::bfv
