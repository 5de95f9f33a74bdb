#include "passes/Model/exact/Arithmetic.h"

#include <array>
#include <map>

namespace ringsmith::exact {

Value Arithmetic::unite(std::span<const Value> bits) {
  std::vector<Term> terms;
  for (const Value bit : bits)
    terms.push_back({bit, 1});
  return within(sum(terms, 0), {0, 1});
}

Value Arithmetic::choose(Value condition, Value a, Value b) {
  if (a > b) // So the choice the other way round shares the product.
    return choose(condition ^ 1, b, a);
  const Value change = sum(std::array<Term, 2>{{{a, 1}, {b, -1}}}, 0);
  return within(sum(std::array<Term, 2>{{{b, 1}, {product(condition, change), 1}}}, 0), {0, 1});
}

Value Arithmetic::allOf(Values bits) {
  bits.push_back(1);
  return joinShallowest(
      bits, [&](Value bit) { return bit < 2 ? -1 : static_cast<int>(depthOf(bit)); },
      [&](Value a, Value b) { return both(a, b); });
}

void Arithmetic::spend(size_t operations) {
  spent += operations;
  if (spent > mostSize)
    throw numbers::FormulaError{origin, "taking this apart into digits needs more than " +
                                            std::to_string(mostSize) + " operations"};
}

Value joinShallowest(const Values &values, const std::function<int(Value)> &depthOf,
                     const std::function<Value(Value, Value)> &join) {
  std::multimap<int, Value> byDepth;
  for (const Value value : values)
    byDepth.emplace(depthOf(value), value);
  while (byDepth.size() > 1) {
    const Value first = byDepth.extract(byDepth.begin()).mapped();
    const Value joined = join(first, byDepth.extract(byDepth.begin()).mapped());
    byDepth.emplace(depthOf(joined), joined);
  }
  return byDepth.begin()->second;
}

} // namespace ringsmith::exact
