#include "dialects/Circuit/ToFormula.h"

#include "dialects/Circuit/CircuitOps.h"
#include "dialects/Circuit/LinearMaps.h"
#include "dialects/Circuit/Numbers.h"
#include "dialects/Circuit/Ports.h"
#include "runtime/common/netlist/NumberText.h"
#include "runtime/common/netlist/Tensors.h"

using namespace mlir;

namespace ringsmith::circuit {

bool hasNumberValues(func::FuncOp function) {
  return llvm::any_of(function.getArgumentTypes(), isNumbers) ||
         llvm::any_of(function.getResultTypes(), isNumbers) ||
         function
             .walk([](Operation *op) {
               return llvm::any_of(op->getResultTypes(), isNumbers) ? WalkResult::interrupt()
                                                                    : WalkResult::advance();
             })
             .wasInterrupted();
}

bool needsNumbers(ModuleOp module) {
  auto main = module.lookupSymbol<func::FuncOp>(kMainName);
  return getPortKind(module) == PortKind::Numbers || (main && hasNumberValues(main)) ||
         (getMaxRows(module) != 0 && !module->hasAttr(kFoldsAttrName));
}

uint64_t getMaxRows(ModuleOp module) {
  auto rows = module->getAttrOfType<IntegerAttr>(kMaxRowsAttrName);
  return rows ? rows.getInt() : 0;
}

static bool hasRange(Value value) {
  auto number = dyn_cast<ScalarType>(value.getType());
  return number && number.hasRange();
}

FailureOr<LocatedFormula> toFormula(func::FuncOp flat) {
  if (!flat.getBody().hasOneBlock() || !llvm::all_of(flat.getArguments(), hasRange))
    return emitError(flat.getLoc(), "a flat circuit is one block, which takes numbers with ranges");

  LocatedFormula located;
  Formula &formula = located.formula;
  DenseMap<Value, Formula::NodeId> ids;
  const auto define = [&](Value value, Formula::Node node) {
    ids[value] = formula.nodes.size();
    formula.nodes.push_back(std::move(node));
    located.locations.push_back(value.getLoc());
  };
  for (const Value argument : flat.getArguments()) {
    Formula::Node input;
    input.type = toNumberType(cast<ScalarType>(argument.getType()));
    define(argument, std::move(input));
    ++formula.inputs;
  }
  for (Operation &op : flat.front().without_terminator()) {
    std::optional<Formula::Node> node = toNode(&op);
    if (!node || !hasRange(op.getResult(0)))
      return emitError(op.getLoc())
             << "'" << op.getName() << "' is not a flat operation on numbers with ranges";
    for (const Value operand : op.getOperands())
      node->operands.push_back(ids.lookup(operand));
    define(op.getResult(0), std::move(*node));
  }
  for (const Value output : flat.front().getTerminator()->getOperands())
    formula.outputs.push_back(ids.lookup(output));
  if (const std::optional<Formula::NodeId> misuse = findTensorMisuse(formula))
    return emitError(located.locations[*misuse], kTensorMisuse);
  return located;
}

static Value buildNode(OpBuilder &builder, Block &body, Location loc, const Formula::Node &node,
                       ArrayRef<Value> operands) {
  const Type type = toScalarType(builder.getContext(), node.type);
  SmallVector<Attribute> coefficients;
  for (const Number &coefficient : node.coefficients)
    coefficients.push_back(builder.getStringAttr(formatExact(coefficient)));
  switch (node.kind) {
  case Formula::Kind::Input:
    return body.addArgument(type, loc);
  case Formula::Kind::Sum:
    return SumOp::create(builder, loc, type, operands, builder.getArrayAttr(coefficients),
                         builder.getStringAttr(formatExact(node.constant)));
  case Formula::Kind::Product:
    return ProductOp::create(builder, loc, type, operands[0], operands[1]);
  case Formula::Kind::Function:
    return FunctionOp::create(builder, loc, type, static_cast<FunctionKind>(node.function),
                              operands,
                              coefficients.empty() ? nullptr : builder.getArrayAttr(coefficients));
  case Formula::Kind::RowSum:
    return RowSumOp::create(builder, loc, type, operands[0]);
  case Formula::Kind::RowMean:
    return RowMeanOp::create(builder, loc, type, operands[0]);
  case Formula::Kind::RowCount:
    return RowCountOp::create(builder, loc, type);
  case Formula::Kind::IsRow:
    return IsRowOp::create(builder, loc, type);
  case Formula::Kind::RowMax:
    return RowMaxOp::create(builder, loc, type, operands[0]);
  case Formula::Kind::RowArgMax:
    return RowArgMaxOp::create(builder, loc, type, operands[0]);
  case Formula::Kind::RowShift:
    return RowShiftOp::create(builder, loc, type, operands[0], node.constant.get_num().get_ui());
  case Formula::Kind::RowFirst:
    return RowFirstOp::create(builder, loc, type, operands[0]);
  case Formula::Kind::BatchSum:
    return BatchSumOp::create(builder, loc, type, operands);
  case Formula::Kind::Linear:
    return buildLinear(builder, loc, type, *node.map, operands);
  case Formula::Kind::Extract:
    return ElementOp::create(builder, loc, type, operands[0], node.constant.get_num().get_ui());
  }
  llvm_unreachable("unknown kind of node");
}

func::FuncOp buildFunction(OpBuilder &builder, StringRef name, const LocatedFormula &located) {
  const Location loc =
      located.locations.empty() ? builder.getUnknownLoc() : located.locations.front();
  auto function = func::FuncOp::create(builder, loc, name, builder.getFunctionType({}, {}));
  Block &body = *function.addEntryBlock();
  OpBuilder inside = OpBuilder::atBlockEnd(&body);
  std::vector<Value> values;
  const auto valuesOf = [&](ArrayRef<Formula::NodeId> ids) {
    return llvm::map_to_vector(ids, [&](Formula::NodeId id) { return values[id]; });
  };
  for (const auto [node, nodeLoc] : llvm::zip_equal(located.formula.nodes, located.locations))
    values.push_back(buildNode(inside, body, nodeLoc, node, valuesOf(node.operands)));
  auto ending = func::ReturnOp::create(inside, loc, valuesOf(located.formula.outputs));
  function.setFunctionType(
      builder.getFunctionType(body.getArgumentTypes(), ending.getOperandTypes()));
  return function;
}

} // namespace ringsmith::circuit
