#include "dialects/Circuit/CircuitOps.h"
#include "dialects/Circuit/Numbers.h"
#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/Published.h"
#include "dialects/Circuit/ToFormula.h"
#include "passes/Circuit/NumberModule.h"
#include "passes/Circuit/Passes.h"
#include "passes/Circuit/ReadNumbers.h"
#include "passes/Circuit/Thresholds.h"
#include "passes/Model/numbers/Errors.h"
#include "passes/Model/numbers/Exact.h"
#include "passes/Model/numbers/Fold.h"
#include "passes/Model/numbers/Functions.h"
#include "passes/Model/numbers/Lattice.h"
#include "passes/Model/numbers/Ranges.h"
#include "passes/Model/numbers/Totals.h"
#include "runtime/common/netlist/Dates.h"
#include "runtime/common/netlist/Evaluate.h"
#include "runtime/common/netlist/NumberText.h"

#include "mlir/Pass/Pass.h"
#include "passes/Circuit/Samples.h"
#include "passes/Model/numbers/Calibrate.h"
#include "passes/Model/numbers/JoinTensors.h"
#include "runtime/common/netlist/Stages.h"

using namespace mlir;
using namespace ringsmith::circuit;
using namespace ringsmith::numbers;

namespace ringsmith {

#define GEN_PASS_DEF_CIRCUITSPLITNUMBERS
#include "passes/Circuit/Passes.h.inc"

namespace {

TracedFormula foldAndCenter(const TracedFormula &formula, Sums sums) {
  TracedFormula folded = fold(formula, sums);
  if (hasGaps(folded))
    folded = fold(centerJumps(folded), sums);
  return folded;
}

TracedFormula foldAndProve(const TracedFormula &formula, Sums sums) {
  constexpr unsigned kMostRounds = 4;
  TracedFormula flat = foldAndCenter(formula, sums);
  proveRanges(flat);
  const auto countExact = [&] {
    return llvm::count_if(flat.nodes, std::mem_fn(&Node::isExactFunction));
  };
  for (unsigned round = 0; round < kMostRounds && countExact() != 0; ++round) {
    const TracedFormula simpler = simplifyByRanges(flat);
    if (llvm::count_if(simpler.nodes, std::mem_fn(&Node::isExactFunction)) == countExact())
      break;
    flat = fold(simpler, sums);
    proveRanges(flat);
  }
  return flat;
}

std::string explainMisfit(const WrittenFormula::Claim &claim, const Interval &proven) {
  const Notation &notation = claim.notation;
  const bool hasPlaces = notation.kind == Notation::Kind::Decimal ||
                         (notation.kind == Notation::Kind::Date && notation.suits({{}, proven, 0}));
  return "this may not fit " + describe(claim.type, notation) +
         ": the range that can be proven is " +
         (hasPlaces ? describe(proven, notation) : describeBounds(proven)) +
         (notation.kind == Notation::Kind::Bits ? "; to keep its lowest bits, take it '% 2 ** " +
                                                      std::to_string(notation.digits) + "' first"
                                                : "");
}

/// The claimed values count as outputs here, so that folding keeps them.
void checkClaims(const WrittenFormula &written, Sums sums) {
  TracedFormula claimed = written.formula;
  claimed.outputs.clear();
  for (const WrittenFormula::Claim &claim : written.claims)
    claimed.outputs.push_back(claim.node);
  claimed = foldAndProve(claimed, sums);
  for (const auto [claim, node] : llvm::zip_equal(written.claims, claimed.outputs)) {
    const Interval &proven = claimed.nodes[node].type.range;
    if (proven.low < claim.type.range.low || proven.high > claim.type.range.high)
      throw FormulaError{claim.origin, explainMisfit(claim, proven)};
  }
}

void checkDates(const TracedFormula &flat, const std::vector<Port> &outputs) {
  ArrayRef<NodeId> rest = flat.outputs;
  for (const Port &port : outputs) {
    for (const NodeId id : rest.take_front(port.wires()))
      if (const Interval &range = flat.nodes[id].type.range;
          port.notation.kind == Notation::Kind::Date &&
          (range.low < kFirstDay || range.high > kLastDay))
        flat.fail(id, "the date '" + port.name + "' may lie outside the years 1 to 9999");
    rest = rest.drop_front(port.wires());
  }
}

/// The claimed values count as outputs meanwhile, so that they survive, and so that their proofs
/// rest on the outputs' own checks.
void rewrite(WrittenFormula &written, function_ref<TracedFormula(const TracedFormula &)> change) {
  TracedFormula &formula = written.formula;
  for (const WrittenFormula::Claim &claim : written.claims)
    formula.outputs.push_back(claim.node);
  formula = change(formula);
  for (WrittenFormula::Claim &claim : llvm::reverse(written.claims)) {
    claim.node = formula.outputs.back();
    formula.outputs.pop_back();
  }
}

void addChecks(WrittenFormula &written, const SampleRows &samples) {
  // The units of a layer are known by their one place in the source.
  DenseMap<Location, Origin> firsts;
  for (Origin &origin : written.formula.origins)
    origin = firsts.try_emplace(written.locations[origin], origin).first->second;
  Number loosest;
  for (const Port &port : written.outputs)
    loosest = std::max(loosest, port.number.value().precision);
  rewrite(written, [&](const TracedFormula &formula) {
    return calibrate(foldAndCenter(formula, Sums::Join), samples, loosest.get_d());
  });
}

TracedFormula flatten(WrittenFormula &written, Sums sums, const SampleRows &samples) {
  checkTotals(written.formula);
  if (written.hasLooseElements)
    rewrite(written,
            [](const TracedFormula &formula) { return joinTensors(fold(formula, Sums::Join)); });
  if (samples.count != 0)
    addChecks(written, samples);
  TracedFormula flat = foldAndProve(written.formula, sums);
  checkOrders(flat, findSecretWires(written.inputs));
  checkDates(flat, written.outputs);
  if (!written.claims.empty())
    checkClaims(written, sums);
  if (sums == Sums::Join && (samples.count == 0 || llvm::none_of(flat.nodes, needsPolynomial)))
    checkDoublesSuffice(flat, written.outputs);
  return flat;
}

/// For each node, whether its range rests on a constant of the circuit.
std::vector<bool> findConstantUses(const Formula &formula) {
  std::vector<bool> usesConstant;
  for (const Node &node : formula.nodes) {
    const bool isPlainSum =
        node.kind == Kind::Sum && !node.operands.empty() &&
        llvm::all_of(node.coefficients, [](const Number &each) { return abs(each) == 1; });
    const bool hasOwn = node.kind == Kind::Linear || node.constant != 0 ||
                        (node.kind == Kind::Sum ? !isPlainSum : !node.coefficients.empty());
    usesConstant.push_back(hasOwn || llvm::any_of(node.operands, [&](NodeId operand) {
                             return usesConstant[operand];
                           }));
  }
  return usesConstant;
}

/// A declared range may be shown, and so may a proven one that rests on no constant.
void notePublished(ModuleOp module, ArrayAttr declared, const WrittenFormula &written) {
  const std::vector<bool> usesConstant = findConstantUses(written.formula);
  ArrayRef<NodeId> rest = written.formula.outputs;
  SmallVector<Type> types;
  for (const auto [before, vector, port] :
       llvm::zip(declared.getAsRange<PortAttr>(), written.outputs, getOutputPorts(module))) {
    auto type = dyn_cast<ScalarType>(getLeafType(before.getType()));
    if (!type)
      type = toScalarType(module.getContext(), vector.number.value());
    else if (!type.hasRange() && llvm::none_of(rest.take_front(port.wires()),
                                               [&](NodeId node) { return usesConstant[node]; }))
      type = toScalarType(module.getContext(), port.number.value());
    types.push_back(type);
    rest = rest.drop_front(port.wires());
  }
  module->setAttr(kPublishedAttrName, Builder(module).getTypeArrayAttr(types));
}

LogicalResult splitNumbers(ModuleOp module) {
  FailureOr<WrittenFormula> written = readNumbers(module);
  if (failed(written))
    return failure();
  const Sums sums = module->hasAttr(kFlatAttrName) ? Sums::KeepApart : Sums::Join;
  const auto declared = module->getAttrOfType<ArrayAttr>(kOutputsAttrName);
  if (failed(replaceMain(module, written->locations, sums == Sums::KeepApart, [&] {
        if (declared && sums == Sums::Join)
          hideThresholds(module, *written);
        TracedFormula flat = flatten(*written, sums, declared ? getSamples(module) : SampleRows());
        if (flat.maxRows != 0 && hasRowResults(flat))
          module->setAttr(kRowResultsAttrName, UnitAttr::get(module.getContext()));
        if (declared)
          setPorts(module, written->inputs, written->outputs);
        return flat;
      })))
    return failure();
  if (declared && !module->hasAttr(kPublishedAttrName))
    notePublished(module, declared, *written);
  module->removeAttr(kWholeTensorsAttrName);
  module->setAttr(kFlatAttrName, UnitAttr::get(module.getContext()));
  return success();
}

struct SplitNumbersPass : impl::CircuitSplitNumbersBase<SplitNumbersPass> {
  void runOnOperation() override {
    if ((needsNumbers(getOperation()) ||
         llvm::any_of(getOperation().getOps<func::FuncOp>(), hasNumberValues)) &&
        failed(splitNumbers(getOperation())))
      signalPassFailure();
  }
};

} // namespace
} // namespace ringsmith
