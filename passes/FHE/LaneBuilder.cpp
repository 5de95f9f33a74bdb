#include "passes/FHE/LaneBuilder.h"

#include "dialects/Circuit/Ports.h"
#include "passes/Model/levelled/NumberScheme.h"
#include "passes/Model/numbers/Exact.h"
#include "runtime/common/netlist/Evaluate.h"

#include <algorithm>

using namespace mlir;

namespace ringsmith::fhe {

std::vector<uint32_t> productDepths(const Formula &formula, bool countsAllButSums) {
  std::vector<uint32_t> depths(formula.nodes.size());
  for (Formula::NodeId node = formula.inputs; node < formula.nodes.size(); ++node) {
    for (const Formula::NodeId operand : formula.nodes[node].operands)
      depths[node] = std::max(depths[node], depths[operand]);
    const Formula::Kind kind = formula.nodes[node].kind;
    depths[node] +=
        (countsAllButSums ? kind != Formula::Kind::Sum : kind == Formula::Kind::Product) ? 1 : 0;
  }
  return depths;
}

std::optional<Formula::NodeId> findSecretFunction(const Formula &formula,
                                                  std::span<const Port> inputs) {
  std::vector<bool> isSecret = circuit::findSecretWires({inputs.data(), inputs.size()});
  for (Formula::NodeId node = isSecret.size(); node < formula.nodes.size(); ++node) {
    const Formula::Node &source = formula.nodes[node];
    isSecret.push_back(source.kind == Formula::Kind::Linear ||
                       llvm::any_of(source.operands, [&](Formula::NodeId operand) -> bool {
                         return isSecret[operand];
                       }));
    if (isSecret.back() &&
        (source.kind == Formula::Kind::Function ? source.function != Formula::Function::Lookup &&
                                                      source.function != Formula::Function::Settle
                                                : numbers::comparesRows(source)))
      return node;
  }
  return std::nullopt;
}

double upperBound(const Interval &range) {
  const Number size = range.magnitude();
  const auto bound = static_cast<double>(toReal(size));
  return std::isinf(bound) || bound == size ? bound : bound * kRoundUp;
}

LaneBuilder::LaneBuilder(const circuit::LocatedFormula &located, std::span<const Port> inputs,
                         uint32_t rowLanes, OpBuilder &builder)
    : formula(located.formula), rowLanes(rowLanes), locations(located.locations), builder(builder),
      inClear(formula.nodes.size(), kSecret) {
  NodeId node = 0;
  for (const Port &port : inputs)
    for (const size_t end = node + port.wires(); node < end; ++node)
      if (port.isPublic) {
        inClear[node] = addToClear(formula.nodes[node], node);
        ++clear.formula.inputs;
      }
  for (; node < formula.nodes.size(); ++node) {
    const Formula::Node &source = formula.nodes[node];
    if (source.kind == Formula::Kind::RowShift || source.kind == Formula::Kind::RowFirst ||
        source.kind == Formula::Kind::Linear ||
        !std::ranges::all_of(source.operands, [&](NodeId operand) { return isPublic(operand); }))
      continue;
    Formula::Node copy = source;
    for (NodeId &operand : copy.operands)
      operand = inClear[operand];
    inClear[node] = addToClear(std::move(copy), node);
  }
}

LaneBuilder::Affine LaneBuilder::takePublicTerms(Affine &sum) const {
  Affine taken;
  for (auto term = sum.terms.begin(); term != sum.terms.end();)
    if (isPublic(term->first))
      taken.terms.insert(sum.terms.extract(term++));
    else
      ++term;
  return taken;
}

Number LaneBuilder::reduce(const Number &coefficient, NodeId node) const {
  const NumberType &type = formula.nodes[node].type;
  return type.kind == NumberType::Kind::Modular
             ? Number(centred(coefficient.get_num(), type.modulus()))
             : coefficient;
}

double LaneBuilder::boundOf(NodeId node) const {
  const NumberType &type = formula.nodes[node].type;
  return type.kind == NumberType::Kind::Modular ? INFINITY : upperBound(type.range);
}

LaneBuilder::Id LaneBuilder::add(Value value) {
  values.push_back(value);
  return values.size() - 1;
}

CiphertextType LaneBuilder::typeOfDegree(int degree) {
  return builder.getType<CiphertextType>(degree, Form::Undecided, CiphertextType::kUndecided);
}

FloatAttr LaneBuilder::ifFinite(double bound) {
  return std::isfinite(bound) ? builder.getF64FloatAttr(bound) : nullptr;
}

LaneBuilder::Id LaneBuilder::addInput(NodeId origin) {
  return add(builder.getBlock()->addArgument(typeOfDegree(1), locations[origin]));
}

LaneBuilder::Id LaneBuilder::addConstant(const std::vector<Number> &lanes, NodeId origin) {
  return add(ConstantOp::create(builder, locations[origin], typeOfDegree(0),
                                toAttribute(builder.getContext(), lanes)));
}

LaneBuilder::Id LaneBuilder::addConstant(const WeightLanes &lanes, NodeId origin) {
  return add(ConstantOp::create(builder, locations[origin], typeOfDegree(0),
                                toAttribute(builder.getContext(), lanes)));
}

LaneBuilder::Id LaneBuilder::addCombine(ArrayRef<std::pair<Id, Number>> terms,
                                        const Number &constant, NodeId origin) {
  SmallVector<Value> operands;
  std::vector<Number> coefficients;
  for (const auto &[term, coefficient] : terms) {
    operands.push_back(values[term]);
    coefficients.push_back(coefficient);
  }
  return add(CombineOp::create(builder, locations[origin], typeOfDegree(), operands,
                               toAttribute(builder.getContext(), coefficients),
                               toAttribute(builder.getContext(), constant), FloatAttr()));
}

LaneBuilder::Id LaneBuilder::addProduct(Id lhs, Id rhs, NodeId origin) {
  return add(MulOp::create(builder, locations[origin], typeOfDegree(), values[lhs], values[rhs]));
}

LaneBuilder::Id LaneBuilder::addRotation(Id value, uint32_t steps, NodeId origin) {
  return add(RotateOp::create(builder, locations[origin], typeOfDegree(), values[value], steps));
}

LaneBuilder::Id LaneBuilder::addRowSum(Id value, NodeId origin) {
  return add(
      RowSumOp::create(builder, locations[origin], typeOfDegree(), values[value], FloatAttr()));
}

LaneBuilder::Id LaneBuilder::addSlotSum(Id value, NodeId origin) {
  return add(SlotSumOp::create(builder, locations[origin], typeOfDegree(), values[value]));
}

LaneBuilder::Id LaneBuilder::addRealPart(Id value, const Number &tolerance, NodeId origin,
                                         uint32_t period) {
  return add(RealPartOp::create(
      builder, locations[origin], typeOfDegree(), values[value], APFloat(tolerance.get_d()),
      ifFinite(boundOf(origin)),
      period != 0 ? builder.getI32IntegerAttr(static_cast<int32_t>(period)) : nullptr));
}

LaneBuilder::Id LaneBuilder::addLookup(Id phases, const std::vector<Number> &table, NodeId origin) {
  const Location location = locations[origin];
  const Type lwe = builder.getType<LweType>();
  Value &extracted = extractions[phases];
  if (!extracted)
    extracted = ExtractOp::create(builder, location, lwe, values[phases]);
  const auto entries = llvm::map_to_vector(table, [](const Number &entry) {
    return static_cast<int32_t>(std::ldexp(toDouble(entry), 32));
  });
  return add(RepackOp::create(builder, location, typeOfDegree(1),
                              LookupOp::create(builder, location, lwe, extracted, entries)));
}

LaneBuilder::Id LaneBuilder::withBound(Id value, double bound) {
  if (auto sum = values[value].getDefiningOp<CombineOp>())
    sum.setBoundAttr(ifFinite(bound));
  if (auto total = values[value].getDefiningOp<RowSumOp>())
    total.setBoundAttr(ifFinite(bound));
  if (auto real = values[value].getDefiningOp<RealPartOp>())
    real.setBoundAttr(ifFinite(bound));
  return value;
}

LaidOut LaneBuilder::finish(ArrayRef<Id> outputs) {
  return {llvm::map_to_vector(outputs, [&](Id output) { return values[output]; }),
          std::move(clear)};
}

LaneBuilder::NodeId LaneBuilder::addToClear(Formula::Node node, NodeId origin) {
  clear.formula.nodes.push_back(std::move(node));
  clear.locations.push_back(locations[origin]);
  return clear.formula.nodes.size() - 1;
}

LaneBuilder::NodeId LaneBuilder::addToClear(const Affine &sum, NodeId origin) {
  if (sum.terms.size() == 1 && sum.terms.begin()->second == 1 && sum.constant == 0)
    return inClear[sum.terms.begin()->first];
  Formula::Node node;
  node.kind = Formula::Kind::Sum;
  node.constant = sum.constant;
  Interval range{sum.constant, sum.constant};
  for (const auto &[operand, coefficient] : sum.terms) {
    node.operands.push_back(inClear[operand]);
    node.coefficients.push_back(coefficient);
    const Interval &term = formula.nodes[operand].type.range;
    range.low += coefficient * (coefficient < 0 ? term.high : term.low);
    range.high += coefficient * (coefficient < 0 ? term.low : term.high);
  }
  node.type = formula.nodes[origin].type;
  if (node.type.kind != NumberType::Kind::Modular)
    node.type.range = range;
  return addToClear(std::move(node), origin);
}

LaneBuilder::NodeId LaneBuilder::addRowWeight(Formula::Kind kind, NodeId origin) {
  using enum Formula::Kind;
  auto make = [&](Formula::Kind step, std::vector<NodeId> operands, const NumberType &type) {
    return addToClear({step, std::move(operands), {}, 0, Formula::Function::Reciprocal, type},
                      origin);
  };
  const NodeId isRow = make(IsRow, {}, {NumberType::Kind::Integer, {0, 1}, 0});
  if (kind != RowMean)
    return isRow;
  const NumberType share{NumberType::Kind::Real, {0, 1}, 0};
  const NodeId count = make(RowCount, {}, {NumberType::Kind::Integer, {1, 0x1p40}, 0});
  return make(Product, {isRow, make(Function, {count}, share)}, share);
}

LaneBuilder::Id LaneBuilder::addPlaintext(const std::vector<NodeId> &lanes, NodeId origin,
                                          double total) {
  double bound = 0;
  for (const NodeId lane : llvm::DenseSet<NodeId>(llvm::from_range, lanes))
    bound = std::max(bound, upperBound(clear.formula.nodes[lane].type.range));
  for (size_t filled = 0; filled < rowLanes; filled += lanes.size())
    llvm::append_range(clear.formula.outputs, lanes);
  return add(ClearOp::create(builder, locations[origin], typeOfDegree(0), plaintexts++,
                             APFloat(bound), ifFinite(total)));
}

} // namespace ringsmith::fhe
