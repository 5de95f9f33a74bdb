#include "runtime/schemes/ckks/PolynomialEvaluator.h"

#include "runtime/common/params/bootstrap/Resources.h"

#include <cmath>

namespace ringsmith::ckks {
namespace {

using bootstrap::Scale;

/// The nearest integer, modulo q.
Word residueOf(Scale value, Word q) {
  const Scale residue = std::fmod(std::round(value), Scale(q));
  return static_cast<Word>(residue < 0 ? residue + q : residue);
}

} // namespace

PolynomialEvaluator::PolynomialEvaluator(Backend &backend, const Parameters &parameters,
                                         const PrimeTable &primes,
                                         const bootstrap::EvalMod &program,
                                         std::span<const uint32_t> limbs, const KeyShape &key)
    : backend(backend), primes(primes.of({}).all), keyShape(key), polyLimbs(limbs.back()) {
  std::vector<uint32_t> places = bootstrap::assignPlaces(program);
  for (uint32_t &place : places)
    place = (kValuesAt + 2 * place) * polyLimbs;
  for (const bootstrap::EvalMod::Step &step : program.steps) {
    const size_t result = steps.size() + 1;
    const uint32_t own = limbs[limbs.size() - step.level];
    const uint32_t kept = limbs[limbs.size() - step.level - 1];
    const Scale scale = program.scales[result] * bootstrap::productOf(parameters.chain, kept, own);
    std::vector<Word> table;
    for (const auto [lhs, rhs] : step.products)
      table.insert(table.end(), {places[lhs], places[rhs]});
    for (const bootstrap::EvalMod::Term &term : step.terms)
      table.push_back(places[term.value]);
    for (const Prime q : std::span(parameters.chain).first(own)) {
      table.push_back(residueOf(step.constant * scale, q));
      for (const auto [value, coefficient] : step.terms)
        table.push_back(residueOf(coefficient * scale / program.scales[value], q));
    }
    steps.push_back({own, kept, static_cast<uint32_t>(step.products.size()),
                     static_cast<uint32_t>(step.terms.size()), places[result],
                     upload(backend, table)});
  }
}

void PolynomialEvaluator::transformOperands(const Items &items, uint32_t limbs,
                                            uint32_t toAt) const {
  backend.forward(makeMoves(size_t{2} * items.count,
                            [&](size_t i) {
                              return PolyMove{operand(items, i / 2).polys[i % 2],
                                              items.at(i / 2, toAt + i % 2 * polyLimbs)};
                            }),
                  {limbs, 0});
}

void PolynomialEvaluator::finishSum(const Step &step, const Items &items, const Word *key,
                                    std::span<const Ciphertext> to) const {
  const auto sum = [&](size_t item, size_t k) { return items.at(item, k * polyLimbs); };
  if (step.products != 0) {
    std::vector<KeySwitchItem> switches;
    switches.reserve(items.count);
    for (size_t item = 0; item < items.count; ++item)
      switches.push_back({{sum(item, 0), sum(item, 1), sum(item, 2)}, to[item].polys});
    return backend.switchKey(switches, {keyShape, {step.limbs, keyShape.basis.special}, step.kept},
                             key, items.shared());
  }
  // The result's own place is free until it is transformed.
  const auto whole = [&](size_t i) { return items.at(i / 2, step.resultAt + i % 2 * polyLimbs); };
  const size_t polys = size_t{2} * items.count;
  backend.inverse(makeMoves(polys, [&](size_t i) { return PolyMove{sum(i / 2, i % 2), whole(i)}; }),
                  {step.limbs, 0}, items.shared());
  backend.modSwitch(
      makeMoves(polys, [&](size_t i) { return PolyMove{whole(i), to[i / 2].polys[i % 2]}; }),
      step.limbs, step.kept);
}

void PolynomialEvaluator::evaluate(const Items &items, const Word *key,
                                   std::span<const Ciphertext> to) const {
  std::vector<Ciphertext> operands;
  operands.reserve(items.count);
  for (size_t item = 0; item < items.count; ++item)
    operands.push_back(operand(items, item));
  transformOperands(items, polyLimbs, kValuesAt * polyLimbs);
  for (const Step &step : steps) {
    backend.run(overGrid(
        size_t{step.limbs} * items.count, items.dimension,
        SumOfProducts{primes, items, polyLimbs, 0, step.products, step.terms, step.table.get()}));
    const bool isLast = &step == &steps.back();
    finishSum(step, items, key, isLast ? to : operands);
    if (!isLast)
      transformOperands(items, step.kept, step.resultAt);
  }
}

} // namespace ringsmith::ckks
