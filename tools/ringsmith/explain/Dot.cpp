#include "dialects/Circuit/Ports.h"
#include "passes/FHE/Program.h"
#include "passes/Gates/Module.h"
#include "runtime/common/support/Error.h"
#include "tools/ringsmith/explain/Explanation.h"
#include "tools/ringsmith/explain/Html.h"

namespace ringsmith {
namespace {

using Kind = Dataflow::Kind;

constexpr size_t kMaxNodes = 2000;

std::vector<std::string> wireNames(const std::vector<Port> &ports, uint32_t lanes) {
  std::vector<std::string> names;
  for (const Port &port : ports)
    for (size_t wire = 0; !port.isPublic && wire < port.wires(); wire += lanes)
      names.push_back(port.wires() <= lanes ? port.name
                                            : port.name + "[" + std::to_string(wire) + "]");
  return names;
}

/// Graphviz reads entities and backslashes in any label, so a name has both escaped.
std::string portStyle(const std::string &name) {
  std::string label;
  for (const char letter : escape(name))
    label.append(letter == '\\' ? 2 : 1, letter);
  return "shape=box, style=rounded, label=\"" + label + '"';
}

/// Empty for a change of form or a drop, which edges pass through.
std::string operationStyle(const fhe::Program &program, NodeId node, bool hasNumbers) {
  const std::string limbs = std::to_string(program.type(node).getLimbs());
  switch (program.graph.kind(node)) {
  case Kind::Encode:
    return "shape=box, style=dashed, label=public";
  case Kind::Add:
    return "shape=circle, margin=0, width=0.4, label=XOR";
  case Kind::Not:
    return "shape=circle, margin=0, width=0.4, label=NOT";
  case Kind::Mul:
    return std::string("shape=circle, margin=0, width=0.4, style=filled, fillcolor=gold, label=") +
           (hasNumbers ? "product" : "AND");
  case Kind::Constant:
    return "shape=box, style=dashed, label=constant";
  case Kind::Combine:
    return "shape=circle, margin=0, width=0.4, label=sum";
  case Kind::Rotate:
    return "shape=box, style=filled, fillcolor=palegreen, label=rotate";
  case Kind::RowSum:
    return "shape=box, style=filled, fillcolor=palegreen, label=\"sum over rows\"";
  case Kind::SlotSum:
    return "shape=box, style=filled, fillcolor=palegreen, label=\"sum of slots\"";
  case Kind::RealPart:
    return "shape=box, style=filled, fillcolor=palegreen, label=\"real part\"";
  case Kind::Bootstrap:
    return "shape=box, style=filled, fillcolor=plum, label=\"bootstrap to " + limbs + '"';
  case Kind::Repack:
    return "shape=box, style=filled, fillcolor=plum, label=table";
  case Kind::Relinearize:
    return "shape=box, style=filled, fillcolor=lightsalmon, label=relinearize";
  case Kind::ModSwitch:
    return "shape=box, style=filled, fillcolor=lightblue, label=\"switch to " + limbs + '"';
  default:
    return "";
  }
}

/// The body of a graph. Each drawer adds the nodes before the outputs.
struct Drawing {
  void node(size_t id, const std::string &style) {
    ++nodes;
    text += "  n" + std::to_string(id) + " [" + style + "];\n";
  }
  void edge(size_t from, size_t to, const std::string &style) {
    text += "  n" + std::to_string(from) + " -> n" + std::to_string(to) +
            (style.empty() ? "" : " [" + style + "]") + ";\n";
  }

  std::string caption;
  std::string text = {};
  size_t nodes = 0;
  std::vector<size_t> outputs = {};
};

Drawing drawSchedule(mlir::ModuleOp module, const std::vector<std::string> &inputs) {
  const mlir::FailureOr<fhe::Program> program = fhe::Program::read(module, fhe::Decided::Limbs);
  if (mlir::failed(program))
    throw Error(Status::BadInput, "only a whole schedule can be drawn");
  const Dataflow &graph = program->graph;
  const bool hasNumbers = program->ports == circuit::PortKind::Numbers;
  Drawing drawing{"A bold edge has degree 2. A switch names the limbs that remain."};
  std::vector<NodeId> drawnAs(graph.size());
  for (NodeId node = 0; node < graph.size(); ++node) {
    const std::string style = graph.kind(node) == Kind::Input
                                  ? portStyle(inputs[node])
                                  : operationStyle(*program, node, hasNumbers);
    drawnAs[node] = style.empty() ? drawnAs[graph.operands(node)[0]] : node;
    if (style.empty())
      continue;
    drawing.node(node, style);
    for (const NodeId operand : graph.operands(node))
      drawing.edge(drawnAs[operand], node,
                   program->type(operand).getDegree() == 2 ? "penwidth=2.5" : "");
  }
  for (const auto [position, node] : llvm::enumerate(graph.lookups))
    drawing.edge(drawnAs[graph.lookedUp(position)], node, "");
  for (const NodeId output : std::span(graph.outputs).first(graph.results()))
    drawing.outputs.push_back(drawnAs[output]);
  return drawing;
}

std::string gateStyle(const gates::Gate &gate) {
  const std::string name = gate.kind == gates::Gate::Kind::Bootstrap
                               ? "bootstrap"
                               : stringifyGateKind(static_cast<fhe::GateKind>(gate.kind)).str();
  return (gate.refreshes() ? "shape=box, style=filled, fillcolor=lightsalmon, label="
                           : "shape=circle, margin=0, width=0.4, label=") +
         name;
}

Drawing drawGates(mlir::ModuleOp module, const std::vector<std::string> &inputs) {
  const mlir::FailureOr<gates::Module> read = gates::Module::read(module);
  if (mlir::failed(read))
    throw Error(Status::BadInput, "only a whole schedule can be drawn");
  Drawing drawing{"An edge into a bootstrap shows its weight."};
  std::vector<size_t> drawnAs;
  for (gates::Wire source = 0; source < read->program.sources; ++source) {
    drawing.node(source, source < read->secretInputs ? portStyle(inputs[source])
                                                     : "shape=box, style=dashed, label=public");
    drawnAs.push_back(source);
  }
  for (const gates::Gate &gate : read->program.gates) {
    drawing.node(gate.firstResult, gateStyle(gate));
    for (const auto [term, operand] : llvm::enumerate(gate.operands))
      drawing.edge(drawnAs[operand], gate.firstResult,
                   gate.weights.empty() ? "" : "label=" + std::to_string(gate.weights[term]));
    drawnAs.insert(drawnAs.end(), gate.results(), gate.firstResult);
  }
  for (const gates::Wire output : read->program.outputs)
    drawing.outputs.push_back(drawnAs[output]);
  return drawing;
}

} // namespace

std::string renderDot(mlir::ModuleOp module) {
  const uint32_t lanes = fhe::getLanes(module);
  const Drawing drawing = (fhe::getGatesAttr(module) ? drawGates : drawSchedule)(
      module, wireNames(circuit::getInputPorts(module), lanes));
  if (const size_t drawn = drawing.nodes + drawing.outputs.size(); drawn > kMaxNodes)
    throw Error(Status::BadInput, "the drawing would have " + std::to_string(drawn) +
                                      " nodes, and the limit is " + std::to_string(kMaxNodes) +
                                      "; use `ringsmith explain` for a circuit of this size");
  const std::vector<std::string> outputs = wireNames(circuit::getOutputPorts(module), lanes);
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "digraph circuit {\n  node [fontname=Helvetica, fontsize=10, height=0.3];\n  label=\""
      << drawing.caption << "\";\n"
      << drawing.text;
  for (const auto [wire, node] : llvm::enumerate(drawing.outputs))
    out << "  out" << wire << " [" << portStyle(outputs[wire]) << "];\n  n" << node << " -> out"
        << wire << ";\n";
  return text + "}\n";
}

} // namespace ringsmith
