#include "dialects/Exec/ExecOps.h"
#include "passes/Exec/Passes.h"
#include "passes/FHE/Passes.h"
#include "passes/FHE/ScheduleNoise.h"

#include "mlir/Pass/Pass.h"

#include <cmath>
#include <map>

using namespace mlir;

namespace ringsmith {

#define GEN_PASS_DEF_FHETOEXEC
#include "passes/Exec/Passes.h.inc"

namespace {

using Kind = Dataflow::Kind;
using Polys = SmallVector<Value, 3>;

class Lowering {
public:
  Lowering(const fhe::Program &program, const NoiseAnalysis &noise, bool mergeSwitches,
           Block *target)
      : program(program), graph(program.graph), noise(noise), mergeSwitches(mergeSwitches),
        builder(program.main->getContext()), polys(graph.size()) {
    builder.setInsertionPointToStart(target);
  }

  void run(Location end) {
    for (const Kind kind : {Kind::Input, Kind::Encode})
      for (NodeId node = 0; node < graph.size(); ++node)
        if (graph.kind(node) == kind)
          polys[node] =
              source(node, kind == Kind::Input ? exec::Role::Input : exec::Role::Plaintext);
    for (NodeId node = 0; node < graph.size(); ++node)
      if (!graph.operands(node).empty() && !mergesIntoSwitch(node))
        polys[node] = lower(node);
    for (const auto &[key, node] : noisiest)
      sink(node, key.second);
    for (const NodeId output : graph.outputs)
      sink(output, exec::Role::Output);
    func::ReturnOp::create(builder, end);
  }

private:
  [[nodiscard]] uint32_t limbs(NodeId node) const { return program.type(node).getLimbs(); }
  APFloat log2Noise(NodeId node) const { return APFloat(std::log2(noise.bound(node))); }

  exec::PolyType polyType(NodeId node) {
    const fhe::Form form = program.type(node).getForm();
    return builder.getType<exec::PolyType>(form == fhe::Form::Coefficients
                                               ? exec::Form::Coefficients
                                           : form == fhe::Form::Ntt ? exec::Form::Ntt
                                                                    : exec::Form::Product,
                                           limbs(node));
  }
  SmallVector<Type> polyTypes(NodeId node) {
    return SmallVector<Type>(program.type(node).getDegree() + 1, polyType(node));
  }

  Polys source(NodeId node, exec::Role role) {
    return exec::SourceOp::create(builder, program.location(node), polyTypes(node), role,
                                  log2Noise(node))
        .getPolys();
  }
  void sink(NodeId node, exec::Role role) {
    exec::SinkOp::create(builder, program.location(node), role, limbs(node), log2Noise(node),
                         polys[node]);
  }
  void offerProbe(NodeId node, exec::Role role) {
    NodeId &chosen = noisiest.try_emplace({limbs(node), role}, node).first->second;
    if (noise.bound(node) > noise.bound(chosen))
      chosen = node;
  }

  [[nodiscard]] bool mergesIntoSwitch(NodeId node) const {
    const Value value = program.values[node];
    return mergeSwitches && graph.kind(node) == Kind::Relinearize && value.hasOneUse() &&
           isa<fhe::ModSwitchOp>(*value.user_begin());
  }

  /// A batch that makes `node` from `input`, with an instance for each polynomial.
  Polys eachPoly(exec::Kind kind, NodeId input, NodeId node) {
    const auto step = builder.getAttr<exec::StepAttr>(kind, limbs(input), limbs(node), 0U, 0U);
    return exec::BatchOp::create(builder, program.location(node), polyTypes(node), step,
                                 polys[input].size(), polys[input])
        .getOutputs();
  }

  Polys relinearize(NodeId node, NodeId result) {
    auto op = program.values[node].getDefiningOp<fhe::RelinearizeOp>();
    const auto step =
        builder.getAttr<exec::StepAttr>(exec::Kind::Relinearize, limbs(node), limbs(result),
                                        op.getKey().value_or(0), op.getSpecial().value_or(0));
    return exec::BatchOp::create(builder, op.getLoc(), polyTypes(result), step, 1,
                                 polys[graph.operands(node)[0]])
        .getOutputs();
  }

  /// Polynomial k of `node` is the sum of `terms[k]`.
  Polys sums(NodeId node, ArrayRef<SmallVector<Value>> terms) {
    const exec::PolyType type = polyType(node);
    Polys result;
    for (const SmallVector<Value> &list : terms.take_front(program.type(node).getDegree() + 1))
      result.push_back(list.size() == 1 && exec::typeOf(list[0]).getForm() == type.getForm()
                           ? list[0]
                           : exec::AddOp::create(builder, program.location(node), type, list));
    return result;
  }

  Polys lower(NodeId node) {
    const std::span<const NodeId> operands = graph.operands(node);
    const NodeId first = operands[0];
    std::array<SmallVector<Value>, 3> terms;
    switch (graph.kind(node)) {
    case Kind::Add:
    case Kind::Lift:
      for (const NodeId operand : operands)
        for (const auto [k, poly] : llvm::enumerate(polys[operand]))
          terms[k].push_back(poly);
      return sums(node, terms);
    case Kind::Mul:
      for (const auto [i, lhs] : llvm::enumerate(polys[first]))
        for (const auto [j, rhs] : llvm::enumerate(polys[operands[1]]))
          terms[i + j].push_back(
              exec::MulOp::create(builder, program.location(node), polyType(node), lhs, rhs));
      return sums(node, terms);
    case Kind::Not: {
      Polys result = polys[first];
      result[0] =
          exec::AddOneOp::create(builder, program.location(node), polyType(node), result[0]);
      return result;
    }
    case Kind::Relinearize:
      return relinearize(node, node);
    case Kind::ModSwitch:
      offerProbe(node, exec::Role::SwitchedProbe);
      if (mergesIntoSwitch(first))
        return relinearize(first, node);
      offerProbe(first, exec::Role::RawProbe);
      return eachPoly(exec::Kind::ModSwitch, first, node);
    case Kind::ToNtt:
      return eachPoly(exec::Kind::ToNtt, first, node);
    case Kind::ToCoefficients:
      return eachPoly(exec::Kind::ToCoefficients, first, node);
    default:
      return polys[first];
    }
  }

  const fhe::Program &program;
  const Dataflow &graph;
  const NoiseAnalysis &noise;
  bool mergeSwitches;
  OpBuilder builder;
  std::vector<Polys> polys;
  std::map<std::pair<uint32_t, exec::Role>, NodeId> noisiest;
};

struct FHEToExecPass : impl::FHEToExecBase<FHEToExecPass> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    FailureOr<fhe::Program> program = fhe::Program::read(module, fhe::Decided::Limbs);
    if (failed(program))
      return signalPassFailure();
    const fhe::ParametersAttr parameters = fhe::getParametersAttr(module);
    if (!module->hasAttr(kCheckedAttrName) || !parameters) {
      emitError(module.getLoc(), "the schedule must pass fhe-check first");
      return signalPassFailure();
    }
    const NoiseAnalysis noise = fhe::analyzeNoise(*program, fhe::toParameters(parameters),
                                                  fhe::requiredScale(*program, parameters));
    func::FuncOp main = program->main;
    Region lowered;
    Lowering(*program, noise, mergeSwitches, &lowered.emplaceBlock()).run(main.getLoc());
    main.getBody().takeBody(lowered);
    fhe::setOutputs(main, {});
    fhe::eraseDeadOps(main);
    for (Operation &other : llvm::make_early_inc_range(*module.getBody()))
      if (&other != main)
        other.erase();
  }
};

} // namespace
} // namespace ringsmith
