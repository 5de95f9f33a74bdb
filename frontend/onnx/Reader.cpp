// Checks that a graph can be compiled, and then evaluates its nodes in order.
#include "dialects/Circuit/Ports.h"
#include "frontend/onnx/ModelPorts.h"
#include "frontend/onnx/Onnx.h"
#include "frontend/onnx/Operators.h"
#include "runtime/common/io/Csv.h"

#include "llvm/ADT/StringExtras.h"

#include <onnx/onnx_pb.h>

using namespace mlir;

namespace ringsmith {
namespace onnx_import {
namespace {

/// Earlier sets broadcast by other rules, and a later one may give an operator a new meaning.
constexpr int64_t kFirstOpset = 7;
constexpr int64_t kLastOpset = 29;

bool isStandard(const std::string &domain) { return domain.empty() || domain == "ai.onnx"; }

std::string nameOperator(const onnx::NodeProto &node) {
  return isStandard(node.domain()) ? node.op_type() : node.domain() + "." + node.op_type();
}

const Operator *findOperator(const onnx::NodeProto &node) {
  static const llvm::StringMap<const Operator *> kByName = [] {
    llvm::StringMap<const Operator *> byName;
    for (const ArrayRef<Operator> family :
         {elementwiseOperators(), shapeOperators(), indexingOperators(), layerOperators(),
          reductionOperators(), classicalOperators(), treeOperators()})
      for (const Operator &each : family)
        byName[each.name] = &each;
    return byName;
  }();
  return StringRef(node.op_type()).contains('.') ? nullptr : kByName.lookup(nameOperator(node));
}

bool comparesExactly(const onnx::NodeProto &node) {
  const StringRef type = node.op_type();
  const auto isToBool = [](const onnx::AttributeProto &attribute) {
    return attribute.name() == "to" && attribute.i() == onnx::TensorProto::BOOL;
  };
  return type.starts_with("Tree") || type.starts_with("Less") || type.starts_with("Greater") ||
         type == "Equal" || (type == "Cast" && llvm::any_of(node.attribute(), isToBool));
}

/// A model has no lines, so a place in it is a name. MLIR would print that as "<unknown>:0:".
LogicalResult printAtName(Diagnostic &diagnostic) {
  const auto place = diagnostic.getLocation()->findInstanceOf<NameLoc>();
  if (!place)
    return failure();
  const bool isError = diagnostic.getSeverity() == DiagnosticSeverity::Error;
  llvm::errs() << place.getName().getValue() << (isError ? ": error: " : ": warning: ")
               << diagnostic << "\n";
  for (const Diagnostic &note : diagnostic.getNotes())
    llvm::errs() << "note: " << note << "\n";
  return success();
}

class GraphReader {
public:
  GraphReader(llvm::SourceMgr &sources, const Source &source, const ReadOptions &options)
      : source(source), options(options), whole(NameLoc::get(source.name)),
        import(sources, source, whole, options.model) {}

  OwningOpRef<ModuleOp> run() {
    parse();
    const onnx::GraphProto &graph = model.graph();
    const std::vector<std::string> outputNames = chooseOutputs(import, graph);
    const std::vector<int> live = findLiveNodes(outputNames);
    checkOperators(live);
    import.wholes.areAllowed =
        llvm::none_of(live, [&](int position) { return comparesExactly(graph.node(position)); });
    const SmallVector<circuit::PortAttr> inputs = addInputs(import, graph, options);
    for (const onnx::TensorProto &initializer : graph.initializer())
      if (import.needed.contains(initializer.name()))
        define(initializer.name(), import.constants.read(whole, initializer));
    for (const int position : live)
      evaluate(position);

    import.scalars.loc = whole;
    SmallVector<circuit::PortAttr> outputs;
    SmallVector<circ::Term> results;
    int64_t wires = 0;
    for (const std::string &name : outputNames) {
      requireDefined(name);
      wires += std::ssize(import.tensors.at(name).elements);
      if (wires > circuit::kMaxWires)
        fail(whole, "a model's outputs have at most ", circuit::kMaxWires, " numbers in a row");
      std::tie(outputs.emplace_back(), results.emplace_back()) = makeOutput(import, name);
    }
    OwningOpRef<ModuleOp> module = ModuleOp::create(whole);
    circuit::setPorts(*module, inputs, outputs);
    module.get()->setAttr(circuit::kWholeTensorsAttrName, Builder(*module).getBoolAttr(true));
    if (import.comparisons.areMany()) // Then none is hidden, and those of a feature share work.
      module.get()->setAttr(circuit::kThresholdsAttrName,
                            Builder(*module).getDenseI64ArrayAttr({}));
    SymbolTable symbols(*module);
    import.scalars.emitter.finish(whole, results, circuit::kMainName, symbols).setPublic();
    return module;
  }

private:
  void parse() {
    if (!model.ParseFromArray(source.text.data(), static_cast<int>(source.text.size())) ||
        !model.has_graph() || model.opset_import().empty())
      fail(whole, "this is not an ONNX model, or it is damaged or cut short");
    import.opset = kLastOpset; // ONNX-ML can do without the standard set.
    for (const onnx::OperatorSetIdProto &set : model.opset_import())
      if (isStandard(set.domain()))
        import.opset = set.version();
    if (!model.graph().sparse_initializer().empty())
      fail(whole, "sparse initializers are not supported");
  }

  [[nodiscard]] Location locate(int position) const {
    const onnx::NodeProto &node = model.graph().node(position);
    const std::string type = inQuotes(node.op_type());
    return NameLoc::get(StringAttr::get(
        whole.getContext(),
        source.name.getValue() + ": node " +
            (node.name().empty() ? std::to_string(position) : inQuotes(node.name())) + " (" +
            StringRef(type).trim('\'') + ")"));
  }

  std::vector<int> findLiveNodes(ArrayRef<std::string> outputs) {
    import.needed.insert_range(outputs);
    std::vector<int> live;
    for (int position = model.graph().node_size(); position-- > 0;) {
      const onnx::NodeProto &node = model.graph().node(position);
      if (llvm::none_of(node.output(), [&](auto &name) { return import.needed.contains(name); }))
        continue;
      live.push_back(position);
      import.needed.insert_range(node.input());
      import.needed.erase(""); // It stands for an input that is left out.
    }
    return {live.rbegin(), live.rend()};
  }

  /// Names every operator that is not supported, each with its first node.
  void checkOperators(ArrayRef<int> live) const {
    constexpr size_t kMostNamed = 20;
    llvm::StringSet<> unsupported;
    for (const int position : live)
      if (const onnx::NodeProto &node = model.graph().node(position);
          findOperator(node) == nullptr && unsupported.size() < kMostNamed &&
          unsupported.insert(nameOperator(node)).second)
        emitError(locate(position))
            << "the operator " << inQuotes(nameOperator(node)) << " is not supported";
    if (!unsupported.empty())
      throw ReadFailure();
    for (const int position : live) {
      const onnx::NodeProto &node = model.graph().node(position);
      if (isStandard(node.domain()) && node.op_type() != "Identity" &&
          (import.opset < kFirstOpset || import.opset > kLastOpset))
        fail(whole, "it has the operator set ", import.opset, "; export it with one from ",
             kFirstOpset, " to ", kLastOpset);
      for (const onnx::AttributeProto &attribute : node.attribute())
        if (attribute.name().empty() ||
            !llvm::is_contained(llvm::split(findOperator(node)->attributes, ' '), attribute.name()))
          fail(locate(position), "its attribute ", inQuotes(attribute.name()), " is not supported");
    }
  }

  void evaluate(int position) {
    const onnx::NodeProto &proto = model.graph().node(position);
    import.scalars.loc = locate(position);
    for (const std::string &name : proto.input())
      if (!name.empty())
        requireDefined(name);
    const Node node(import, proto);
    Results results = findOperator(proto)->evaluate(node);
    for (int output = 0; output < proto.output_size(); ++output) {
      if (!node.needsOutput(output))
        continue;
      if (output >= std::ssize(results))
        fail(node.loc, "its output ", inQuotes(proto.output(output)), " is not supported");
      Tensor &result = results[output];
      node.requireRowsApart(result, result.rank() > 0 && result.shape.front() == 1);
      define(proto.output(output), std::move(result));
    }
  }

  void define(const std::string &name, Tensor tensor) {
    import.scalars.spend(countElements(import.scalars.loc, tensor.shape));
    if (!import.tensors.try_emplace(name, std::move(tensor)).second)
      fail(import.scalars.loc, inQuotes(name), " is defined twice");
  }

  void requireDefined(const std::string &name) const {
    if (!import.tensors.contains(name))
      fail(import.scalars.loc, inQuotes(name),
           " is neither an input, an initializer nor the output of an earlier node");
  }

  const Source &source;
  const ReadOptions &options;
  Location whole;
  onnx::ModelProto model;
  Import import;
};

} // namespace
} // namespace onnx_import

OwningOpRef<ModuleOp> readOnnx(llvm::SourceMgr &sources, const Source &source,
                               const ReadOptions &options) {
  // It stays, since passes report at these places too.
  source.name.getContext()->getDiagEngine().registerHandler(onnx_import::printAtName);
  return onnx_import::GraphReader(sources, source, options).run();
}

} // namespace ringsmith
