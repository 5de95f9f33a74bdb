#include "runtime/ring/word64/Operations.h"

#include "runtime/common/support/InParts.h"

namespace ringsmith::wide {
namespace {

template <typename Make>
auto forEachPrime(const Parameters &parameters, const Make &make) {
  std::vector<decltype(make(Prime{}))> table;
  for (const Prime q : parameters.primes(parameters.fullBasis()))
    table.push_back(make(q));
  return table;
}

std::vector<ConvertedPoly> plainly(std::span<const PolyMove> polys) {
  std::vector<ConvertedPoly> converted;
  for (const PolyMove &poly : polys)
    converted.push_back({poly.from, poly.to, nullptr, 1});
  return converted;
}

template <typename Body>
GridJob onGrid(size_t rows, uint32_t columns, const Body &body) {
  return OverGrid<Body>{static_cast<uint32_t>(rows), columns, body};
}

} // namespace

Operations::Operations(Executor &executor, const Parameters &parameters, bool compactTwiddles)
    : executor(executor), parameters(parameters), dimension(parameters.ring.dimension()),
      hasCompactTwiddles(compactTwiddles),
      primeTable(executor.keep(forEachPrime(parameters, makeModulus))),
      productScales(executor.keep(forEachPrime(
          parameters,
          [&](Prime q) { return makeShoupFactor(toMontgomery(inverseMod(dimension, q), q), q); }))),
      forwardTwiddles(keepTwiddles(Direction::Forward)),
      inverseTwiddles(keepTwiddles(Direction::Inverse)) {}

LimbPrimes Operations::primesOf(Basis basis) const {
  return {primeTable, parameters.fullBasis().chain, basis};
}

const ShoupFactor *Operations::keepTwiddles(Direction direction) {
  std::vector<ShoupFactor> all;
  for (const Prime q : parameters.primes(parameters.fullBasis())) {
    std::vector<ShoupFactor> table = makeTwiddles(parameters.ring.logRootOrder(), q, direction);
    if (hasCompactTwiddles)
      table = compactTwiddles(table, q);
    all.insert(all.end(), table.begin(), table.end());
  }
  return executor.keep(all);
}

ConversionTables Operations::keep(const Conversion &conversion) {
  const auto &[sources, targets, matrix, firstOwn] = conversion;
  auto hasOwn = [](const ConversionTarget &target) { return target.own != 0; };
  const auto ownBegin = std::ranges::find_if(targets, hasOwn);
  const auto ownEnd = std::find_if_not(ownBegin, targets.end(), hasOwn);
  return {.sources = executor.keep(sources),
          .targets = executor.keep(targets),
          .matrix = executor.keep(matrix),
          .firstSource = sources.empty() ? 0 : sources.front().limb,
          .sourceCount = static_cast<uint32_t>(sources.size()),
          .targetCount = static_cast<uint32_t>(targets.size()),
          .ownBegin = static_cast<uint32_t>(ownBegin - targets.begin()),
          .ownEnd = static_cast<uint32_t>(ownEnd - targets.begin()),
          .firstOwn = firstOwn};
}

const Operations::Plan &Operations::planFor(const KeySwitchShape &shape) {
  if (const auto known = plans.find(shape); known != plans.end())
    return known->second;
  const KeySwitchPlan made = makeKeySwitchPlan(parameters, shape);
  Plan plan{{}, keep(made.modDown), executor.keep(made.lift)};
  for (const Conversion &conversion : made.modUp)
    plan.modUp.push_back(keep(conversion));
  return plans[shape] = std::move(plan);
}

void Operations::transform(Direction direction, std::span<const PolyMove> polys, Basis basis,
                           const ShoupFactor *scales) {
  const bool isInverse = direction == Direction::Inverse;
  const uint32_t logRows = parameters.ring.logNttSize() - Tile::kLogWords;
  const uint32_t passes = logRows == 0 ? 1 : 2;
  const auto entries =
      static_cast<uint32_t>(hasCompactTwiddles ? compactTwiddleEntries(dimension) : dimension);
  inParts(polys, kMaxPolys, [&](std::span<const PolyMove> part) {
    for (uint32_t done = 0; done < passes; ++done) {
      TransformPass pass{.primes = primesOf(basis),
                         .twiddles = isInverse ? inverseTwiddles : forwardTwiddles,
                         .scales = done + 1 == passes ? scales : nullptr,
                         .twiddleEntries = entries,
                         .logRows = logRows,
                         .count = static_cast<uint32_t>(part.size()),
                         .hasCompactTwiddles = hasCompactTwiddles,
                         .isInverse = isInverse,
                         .takesColumns = passes == 2 && done == (isInverse ? 1 : 0),
                         .polys = {}};
      for (size_t i = 0; i < part.size(); ++i)
        pass.polys[i] = {done == 0 ? part[i].from : part[i].to, part[i].to};
      executor.execute(isInverse ? "inverse_ntt" : "forward_ntt", pass);
    }
  });
}

void Operations::convert(const char *kind, const ConversionTables &tables,
                         std::span<const ConvertedPoly> polys) {
  inParts(polys, kMaxPolys, [&](std::span<const ConvertedPoly> part) {
    Convert body{tables, dimension, {}};
    std::ranges::copy(part, body.polys);
    executor.execute(kind, onGrid(part.size() * groupsOf(tables.targetCount), dimension, body));
  });
}

void Operations::decompose(const KeySwitchShape &shape, std::span<const PolyMove> polys) {
  std::vector<ConvertedPoly> digits = plainly(polys);
  std::vector<PolyMove> transforms;
  for (const ConversionTables &modUp : planFor(shape).modUp) {
    convert("mod_up", modUp, digits);
    for (ConvertedPoly &digit : digits) {
      transforms.push_back({digit.to, digit.to});
      digit.to += size_t{shape.basis.limbs()} * dimension;
    }
  }
  transform(Direction::Forward, transforms, shape.basis);
}

void Operations::multiplyByKeys(const KeySwitchShape &shape, std::span<const KeyOperands> items) {
  const size_t limbs = shape.basis.limbs();
  inParts(items, kMaxPolys, [&](std::span<const KeyOperands> part) {
    MultiplyByKey body{.primes = primesOf(shape.basis),
                       .keyBasis = shape.key.basis,
                       .digits = shape.key.digits(shape.basis.chain),
                       .dimension = dimension,
                       .count = static_cast<uint32_t>(part.size()),
                       .lift = planFor(shape).lift,
                       .items = {}};
    std::ranges::copy(part, body.items);
    executor.execute("key_product", onGrid(part.size() * limbs, dimension, body));
  });
  std::vector<PolyMove> transforms;
  for (const KeyOperands &item : items)
    for (Word *sum : {item.sums, item.sums + limbs * dimension})
      transforms.push_back({sum, sum});
  transform(Direction::Inverse, transforms, shape.basis);
}

void Operations::forward(std::span<const PolyMove> polys, Basis basis) {
  transform(Direction::Forward, polys, basis);
}

void Operations::inverse(std::span<const PolyMove> polys, Basis basis) {
  transform(Direction::Inverse, polys, basis, productScales);
}

void Operations::inverseUnscaled(std::span<const PolyMove> polys, Basis basis) {
  transform(Direction::Inverse, polys, basis);
}

void Operations::modSwitch(std::span<const PolyMove> polys, uint32_t limbs, uint32_t kept) {
  if (!modSwitches.contains({limbs, kept}))
    modSwitches.emplace(std::pair(limbs, kept), keep(makeModSwitch(parameters, limbs, kept)));
  convert("mod_switch", modSwitches.at({limbs, kept}), plainly(polys));
}

// The scratch of an item is its digits, then its two sums. Until those are made, c2 lies there.
void Operations::switchKey(std::span<const KeySwitchItem> items, const KeySwitchShape &shape,
                           const Word *key, Word *scratch) {
  const size_t polyWords = size_t{shape.basis.limbs()} * dimension;
  std::vector<PolyMove> squares;
  std::vector<PolyMove> digits;
  std::vector<KeyOperands> products;
  std::vector<ConvertedPoly> results;
  for (const KeySwitchItem &item : items) {
    Word *sums = scratch + shape.key.digits(shape.basis.chain) * polyWords;
    squares.push_back({item.from[2], sums});
    digits.push_back({sums, scratch});
    products.push_back({key, scratch, {item.from[0], item.from[1]}, sums});
    for (size_t k = 0; k < 2; ++k)
      results.push_back({sums + k * polyWords, item.to[k], nullptr, 1});
    scratch = sums + 2 * polyWords;
  }
  transform(Direction::Inverse, squares, {shape.basis.chain, 0});
  decompose(shape, digits);
  multiplyByKeys(shape, products);
  convert("mod_down", planFor(shape).modDown, results);
}

// The scratch of an item is its digits, then two sums for each key.
void Operations::switchCoefficients(std::span<const SharedSwitchItem> items,
                                    const KeySwitchShape &shape, std::span<const SwitchKey> keys,
                                    Word *scratch) {
  const size_t polyWords = size_t{shape.basis.limbs()} * dimension;
  std::vector<PolyMove> digits;
  std::vector<KeyOperands> products;
  std::vector<ConvertedPoly> results;
  for (const SharedSwitchItem &item : items) {
    digits.push_back({item.switched, scratch});
    Word *sums = scratch + shape.key.digits(shape.basis.chain) * polyWords;
    for (size_t key = 0; key < keys.size(); ++key) {
      products.push_back({keys[key].words, scratch, {nullptr, nullptr}, sums});
      for (size_t k = 0; k < 2; ++k, sums += polyWords)
        results.push_back(
            {sums, item.to[2 * key + k], item.added[k], std::max(keys[key].galois, 1U)});
    }
    scratch = sums;
  }
  decompose(shape, digits);
  multiplyByKeys(shape, products);
  convert("mod_down", planFor(shape).modDown, results);
}

Converter Operations::prepare(const Conversion &conversion) {
  return [this, tables = keep(conversion)](std::span<const PolyMove> polys) {
    convert("base_conversion", tables, plainly(polys));
  };
}

void Operations::multiplyMatrix(Word *arena, const uint32_t *table, const MatrixLaunch &launch) {
  executor.execute("matrix",
                   onGrid(size_t{launch.instances} * launch.limbs * groupsOf(launch.outputs),
                          dimension, WeightedSums{table, primeTable, launch, dimension, arena}));
}

} // namespace ringsmith::wide
