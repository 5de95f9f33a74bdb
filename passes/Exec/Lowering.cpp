#include "passes/Exec/Lowering.h"

using namespace mlir;

namespace ringsmith::exec {

using Node = Dataflow::Kind;

static bool isOnlyTransformed(Value value) {
  return llvm::all_of(value.getUsers(), [](Operation *user) {
    return isa<fhe::ToNttOp>(user) ||
           (isa<fhe::DropOp>(user) && isOnlyTransformed(user->getResult(0)));
  });
}

void Lowering::run(Block *target, Location end) {
  builder.setInsertionPointToStart(target);
  for (const Node kind : {Node::Input, Node::Encode})
    for (NodeId node = 0; node < graph.size(); ++node)
      if (graph.kind(node) == kind)
        polys[node] = source(node, kind == Node::Input ? Role::Input : Role::Plaintext);
  for (const NodeId node : order())
    if (polys[node].empty() && !mergesIntoSwitch(node))
      polys[node] = lower(node);
  for (const NodeId output : std::span(graph.outputs).first(graph.results()))
    if (graph.kind(output) != Node::ModSwitch)
      offerProbe(output, Role::RawProbe);
  for (const auto &[key, node] : noisiest)
    sink(node, typeOf(polys[node][0]).getForm() == Form::Ntt ? Role::TransformedProbe : key.second);
  for (const NodeId output : std::span(graph.outputs).first(graph.results()))
    sink(output, Role::Output);
  func::ReturnOp::create(builder, end);
}

std::vector<NodeId> Lowering::order() const {
  const auto all = llvm::seq(graph.size());
  return {all.begin(), all.end()};
}

PolyType Lowering::polyType(NodeId node) {
  const fhe::Form form = program.type(node).getForm();
  return builder.getType<PolyType>(form == fhe::Form::Coefficients ? Form::Coefficients
                                   : form == fhe::Form::Ntt        ? Form::Ntt
                                                                   : Form::Product,
                                   limbs(node));
}

Lowering::Polys Lowering::source(NodeId node, Role role) {
  const SmallVector<Type> types(polyCount(node), polyType(node));
  return SourceOp::create(builder, program.location(node), types, role, APFloat(log2Noise(node)),
                          factor(node), nullptr)
      .getPolys();
}

void Lowering::sink(NodeId node, Role role) {
  SinkOp::create(builder, program.location(node), role, limbs(node), APFloat(log2Noise(node)),
                 factor(node), polys[node]);
}

void Lowering::offerProbe(NodeId node, Role role) {
  NodeId &chosen = noisiest.try_emplace({limbs(node), role}, node).first->second;
  if (log2Noise(node) > log2Noise(chosen))
    chosen = node;
}

bool Lowering::mergesIntoSwitch(NodeId node) const {
  const Value value = program.values[node];
  return mergeSwitches && graph.kind(node) == Node::Relinearize && value.hasOneUse() &&
         isa<fhe::ModSwitchOp>(*value.user_begin());
}

Lowering::Polys Lowering::eachPoly(StepAttr step, NodeId node, const Polys &input,
                                   PolyType result) {
  return BatchOp::create(builder, program.location(node), SmallVector<Type>(input.size(), result),
                         step, input.size(), input, nullptr)
      .getOutputs();
}

Lowering::Polys Lowering::relinearize(NodeId node, const Polys &input, NodeId result) {
  auto op = program.values[node].getDefiningOp<fhe::RelinearizeOp>();
  const uint32_t key = op.getKey().value_or(0);
  const uint32_t special = op.getSpecial().value_or(0);
  const bool staysInNtt =
      switchesInNtt && result != node && isOnlyTransformed(program.values[result]);
  const PolyType type =
      staysInNtt ? builder.getType<PolyType>(Form::Ntt, limbs(result)) : polyType(result);
  StepAttr step;
  if (typeOf(input[0]).getForm() == Form::Coefficients)
    step = builder.getAttr<RelinearizeCoefficientsAttr>(limbs(node), key, special);
  else if (staysInNtt)
    step = builder.getAttr<RelinearizeNttAttr>(limbs(node), limbs(result), key, special);
  else if (polyCount(result) == 1)
    step = builder.getAttr<RelinearizeSingleAttr>(limbs(node), limbs(result), key, special);
  else
    step = builder.getAttr<RelinearizeAttr>(limbs(node), limbs(result), key, special);
  return BatchOp::create(builder, op.getLoc(), SmallVector<Type>(polyCount(result), type), step, 1,
                         input, nullptr)
      .getOutputs();
}

Lowering::Polys Lowering::sums(NodeId node, const PolyTerms &terms) {
  const PolyType type = polyType(node);
  Polys result;
  for (const SmallVector<Value> &list : ArrayRef(terms).take_front(polyCount(node)))
    result.push_back(list.size() == 1 && typeOf(list[0]).getForm() == type.getForm()
                         ? list[0]
                         : AddOp::create(builder, program.location(node), type, list));
  return result;
}

Lowering::Polys Lowering::lower(NodeId node) {
  const std::span<const NodeId> operands = graph.operands(node);
  const NodeId first = operands[0];
  PolyTerms terms;
  switch (graph.kind(node)) {
  case Node::Add:
  case Node::Lift:
    for (const NodeId operand : operands)
      for (const auto [k, poly] : llvm::enumerate(polys[operand]))
        terms[k].push_back(poly);
    return sums(node, terms);
  case Node::Mul:
    for (const auto [i, lhs] : llvm::enumerate(polys[first]))
      for (const auto [j, rhs] : llvm::enumerate(polys[operands[1]]))
        terms[i + j].push_back(
            MulOp::create(builder, program.location(node), polyType(node), lhs, rhs));
    return sums(node, terms);
  case Node::Not: {
    Polys result = polys[first];
    result[0] = AddOneOp::create(builder, program.location(node), polyType(node), result[0]);
    return result;
  }
  case Node::Relinearize:
    return relinearize(node, polys[first], node);
  case Node::ModSwitch:
    offerProbe(node, Role::SwitchedProbe);
    if (mergesIntoSwitch(first))
      return relinearize(first, beforeSwitch(node, polys[graph.operands(first)[0]]), node);
    offerProbe(first, Role::RawProbe);
    return eachPoly(builder.getAttr<ModSwitchAttr>(limbs(first), limbs(node)), node,
                    beforeSwitch(node, polys[first]), polyType(node));
  case Node::ToNtt:
    if (typeOf(polys[first][0]).getForm() == Form::Ntt)
      return polys[first];
    return eachPoly(builder.getAttr<ToNttAttr>(limbs(first)), node, polys[first], polyType(node));
  case Node::ToCoefficients:
    return eachPoly(builder.getAttr<ToCoefficientsAttr>(limbs(first)), node, polys[first],
                    polyType(node));
  default:
    return polys[first];
  }
}

} // namespace ringsmith::exec
