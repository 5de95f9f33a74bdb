#include "frontend/verilog/Selectors.h"

using namespace mlir;

namespace ringsmith::verilog {

using Literal = Draft::Literal;
using Kind = Draft::Kind;

Literal Selectors::record(Literal value, Multiplexer multiplexer) {
  const Literal wire = draft.newWire(token);
  draft.drive(wire, value, token);
  multiplexers[wire / 2] = std::move(multiplexer);
  return wire;
}

Literal Selectors::either(Literal condition, Literal ifZero, Literal ifOne) {
  if (condition < 2)
    return condition == 1 ? ifOne : ifZero;
  return record(draft.select(condition, ifZero, ifOne, token), {{ifZero, ifOne}, {condition}});
}

Literal Selectors::oneOf(Literals conditions, Literals arms, Literal otherwise) {
  Literal value = otherwise;
  for (const auto [condition, arm] : llvm::zip_equal(conditions, arms)) {
    const Literal change = draft.foldedGate(Kind::Xor, otherwise, arm, token);
    value = draft.foldedGate(Kind::Xor, value,
                             draft.foldedGate(Kind::And, condition, change, token), token);
  }
  Multiplexer multiplexer{SmallVector<Literal, 2>(arms), SmallVector<Literal, 1>(conditions)};
  multiplexer.arms.push_back(otherwise);
  return record(value, std::move(multiplexer));
}

SmallVector<Literal> Selectors::slice(Literals values, Index index, int64_t start, size_t count) {
  // The bits above these only tell whether the place is outside.
  const size_t levels =
      std::min<size_t>(index.bits.size(), std::bit_width(values.size() + count + std::abs(start)) +
                                              (index.isSigned ? 1 : 0));
  SmallVector<Literal> excess;
  for (const Literal bit : index.bits.drop_front(levels))
    if (const Literal differs =
            draft.foldedGate(Kind::Xor, bit, index.isSigned ? index.bits[levels - 1] : 0, token);
        differs != 0)
      excess.push_back(differs);
  const Literal isOutside = index.mayBeOutside ? draft.anyOf(excess, token) : 0;

  // A barrel shifter: `pick(place, level)` is the value at `place` plus the index's bits below
  // `level`. Only the multiplexers that lead to a result are made, each once.
  DenseMap<std::pair<int64_t, size_t>, Literal> made;
  const auto pick = [&](const auto &self, int64_t place, size_t level) -> Literal {
    const int64_t step = level == 0 ? 0 : int64_t{1} << (level - 1);
    const bool isSign = index.isSigned && level == levels;
    if (!isSign && (place >= std::ssize(values) || place + std::max<int64_t>(2 * step, 1) <= 0))
      return 0;
    if (level == 0)
      return values[place];
    if (const auto known = made.find({place, level}); known != made.end())
      return known->second;
    const Literal bit = index.bits[level - 1];
    const Literal ifZero = bit == 1 ? 0 : self(self, place, level - 1);
    const Literal ifOne =
        bit == 0 ? 0 : self(self, isSign ? place - step : place + step, level - 1);
    return made[{place, level}] = either(bit, ifZero, ifOne);
  };
  SmallVector<Literal> results;
  for (int64_t place = start; results.size() < count; ++place)
    results.push_back(either(isOutside, pick(pick, place, levels), 0));
  return results;
}

} // namespace ringsmith::verilog
