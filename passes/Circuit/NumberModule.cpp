#include "passes/Circuit/NumberModule.h"

#include "dialects/Circuit/Numbers.h"
#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToFormula.h"

#include <numeric>

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith {

/// A polynomial is within half the precision of the true values, and a port's range is theirs. So
/// an end of the port's range stays unless the polynomial's shows it to be too wide, or out of
/// date.
static Interval narrowTrueRange(const NumberType &port, const Interval &polynomial) {
  const Interval &old = port.range;
  const Number margin = port.precision / 2;
  return {polynomial.low < old.low - port.precision
              ? polynomial.low
              : std::max<Number>(old.low, polynomial.low - margin),
          polynomial.high > old.high + port.precision
              ? polynomial.high
              : std::min<Number>(old.high, polynomial.high + margin)};
}

static void setOutputRanges(ModuleOp module, const Formula &formula, bool wasFlat) {
  auto declared = module->getAttrOfType<ArrayAttr>(kOutputsAttrName);
  if (!declared)
    return;
  const std::vector<Port> before = getOutputPorts(module);
  SmallVector<Attribute> ports;
  ArrayRef<Formula::NodeId> rest = formula.outputs;
  for (const PortAttr port : declared.getAsRange<PortAttr>()) {
    const int64_t wires = circuit::countWires(port.getType());
    NumberType hull = formula.nodes[rest.front()].type;
    for (const Formula::NodeId output : rest.take_front(wires)) {
      const Interval &range = formula.nodes[output].type.range;
      hull.range = {std::min(hull.range.low, range.low), std::max(hull.range.high, range.high)};
    }
    if (const std::optional<NumberType> &old = before[ports.size()].number;
        wasFlat && old && old->precision != 0)
      if (const Interval range = narrowTrueRange(*old, hull.range); range.low <= range.high)
        hull.range = range;
    rest = rest.drop_front(wires);
    const Type type = withLeafType(port.getType(), toScalarType(module.getContext(), hull));
    ports.push_back(
        PortAttr::get(module.getContext(), port.getName(), type, false, port.getPrecision()));
  }
  module->setAttr(kOutputsAttrName, ArrayAttr::get(module.getContext(), ports));
}

LogicalResult replaceMain(ModuleOp module, ArrayRef<Location> locations, bool wasFlat,
                          function_ref<numbers::TracedFormula()> make) try {
  numbers::TracedFormula made = make();
  LocatedFormula located;
  for (const numbers::Origin origin : made.origins)
    located.locations.push_back(locations[origin]);
  located.formula = static_cast<Formula &&>(made);
  auto old = module.lookupSymbol<func::FuncOp>(kMainName);
  OpBuilder builder(old);
  buildFunction(builder, kMainName, located)->setLoc(old.getLoc());
  old.erase();
  setOutputRanges(module, located.formula, wasFlat);
  return success();
} catch (const numbers::FormulaError &error) {
  return emitError(locations[error.origin], error.message);
}

LogicalResult rewriteMain(ModuleOp module, FormulaRewrite rewrite) {
  auto main = module.lookupSymbol<func::FuncOp>(kMainName);
  if (!main)
    return emitError(module.getLoc(), "a circuit needs a function @main");
  if (!hasNumberValues(main))
    return success();
  FailureOr<LocatedFormula> located = toFormula(main);
  if (failed(located))
    return failure();
  numbers::TracedFormula formula{std::move(located->formula), {}, getMaxRows(module)};
  formula.origins.resize(formula.nodes.size());
  std::iota(formula.origins.begin(), formula.origins.end(), 0);
  std::vector<bool> secretInputs;
  for (const Port &port : getInputPorts(module))
    secretInputs.insert(secretInputs.end(), port.wires(), !port.isPublic);
  if (secretInputs.size() != formula.inputs ||
      countPortWires(getOutputPorts(module)) != formula.outputs.size())
    return emitError(main.getLoc(), "@main does not match the module's ports");
  return replaceMain(module, located->locations, true,
                     [&] { return rewrite(formula, secretInputs); });
}

} // namespace ringsmith
