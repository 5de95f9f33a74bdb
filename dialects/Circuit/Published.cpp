#include "dialects/Circuit/Published.h"

#include "dialects/Circuit/Numbers.h"

using namespace mlir;

namespace ringsmith::circuit {

/// The nearest of 0 and the powers of two and their opposites that is no less than `bound`.
static Number roundUp(const Number &bound) {
  const Number size = abs(bound);
  Number power = 1;
  while (size != 0 && power > size)
    power >>= 1;
  while (size != 0 && power * 2 <= size)
    power <<= 1;
  return sgn(bound) * (bound > power ? Number(power * 2) : power);
}

std::vector<Port> getPublishedPorts(ModuleOp module) {
  std::vector<Port> ports = getOutputPorts(module);
  const auto list = module->getAttrOfType<ArrayAttr>(kPublishedAttrName);
  for (auto [index, port] : llvm::enumerate(ports)) {
    if (!port.number || port.form || port.number->kind == NumberType::Kind::Modular)
      continue;
    Interval &range = port.number->range;
    const auto entry = list && index < list.size() ? dyn_cast<TypeAttr>(list[index]) : nullptr;
    const auto type = entry ? dyn_cast<ScalarType>(entry.getValue()) : nullptr;
    // An edit of the circuit may have left the entry behind.
    if (const NumberType shown = type && type.hasRange() ? toNumberType(type) : NumberType();
        type && type.hasRange() && shown.kind == port.number->kind &&
        shown.range.low <= range.low && range.high <= shown.range.high)
      range = shown.range;
    else
      range = {-roundUp(-range.low), roundUp(range.high)};
  }
  return ports;
}

Interval narrowPublished(const Interval &published, const Interval &proven, const Integer &width) {
  Interval range = published;
  for (auto bits = mpz_sizeinbase(width.get_mpz_t(), 2);
       range.high - range.low >= width && bits-- > 0;) {
    // A shift to the right rounds down.
    range.low = std::max<Number>(published.low, Integer(proven.low.get_num() >> bits << bits));
    range.high =
        std::min<Number>(published.high, Integer(-(-proven.high.get_num() >> bits << bits)));
  }
  return range;
}

} // namespace ringsmith::circuit
