#include "passes/Circuit/NumberModule.h"

#include "dialects/Circuit/Imprecision.h"
#include "dialects/Circuit/Numbers.h"
#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToFormula.h"
#include "runtime/common/netlist/RangeCheck.h"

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
  if (!module->hasAttr(kOutputsAttrName))
    return;
  std::vector<Port> ports = getOutputPorts(module);
  ArrayRef<Formula::NodeId> rest = formula.outputs;
  for (Port &port : ports) {
    NumberType &type = port.number.value();
    Interval hull = formula.nodes[rest.front()].type.range;
    for (const Formula::NodeId output : rest.take_front(port.wires())) {
      const Interval &range = formula.nodes[output].type.range;
      hull = {std::min(hull.low, range.low), std::max(hull.high, range.high)};
    }
    if (wasFlat && type.precision != 0)
      if (const Interval range = narrowTrueRange(type, hull); range.low <= range.high)
        hull = range;
    rest = rest.drop_front(port.wires());
    if (!port.form && !isCheckPort(port))
      type.range = hull;
  }
  setPorts(module, getInputPorts(module), ports);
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
  if (error.isImprecision)
    return emitImprecision(locations[error.origin]) << error.message;
  return emitError(locations[error.origin], error.message);
}

FailureOr<FlatNumbers> readFlatNumbers(ModuleOp module) {
  auto main = module.lookupSymbol<func::FuncOp>(kMainName);
  if (!main)
    return emitError(module.getLoc(), "a circuit needs a function @main");
  FailureOr<LocatedFormula> located = toFormula(main);
  if (failed(located))
    return failure();
  FlatNumbers flat{{std::move(located->formula), {}, getMaxRows(module)},
                   std::move(located->locations),
                   findSecretWires(getInputPorts(module))};
  flat.formula.origins.resize(flat.formula.nodes.size());
  std::iota(flat.formula.origins.begin(), flat.formula.origins.end(), 0);
  if (flat.secretInputs.size() != flat.formula.inputs ||
      countPortWires(getOutputPorts(module)) != flat.formula.outputs.size())
    return emitError(main.getLoc(), "@main does not match the module's ports");
  return flat;
}

LogicalResult rewriteMain(ModuleOp module, FormulaRewrite rewrite) {
  if (auto main = module.lookupSymbol<func::FuncOp>(kMainName); main && !hasNumberValues(main))
    return success();
  const FailureOr<FlatNumbers> flat = readFlatNumbers(module);
  if (failed(flat))
    return failure();
  return replaceMain(module, flat->locations, true,
                     [&] { return rewrite(flat->formula, flat->secretInputs); });
}

} // namespace ringsmith
