#include "passes/Pipeline.h"

#include "dialects/Circuit/CircuitOps.h"
#include "dialects/Circuit/ToNetlist.h"
#include "passes/Circuit/Passes.h"
#include "passes/Circuit/Thresholds.h"
#include "passes/Codegen/Describe.h"
#include "passes/Codegen/DescribeResults.h"
#include "passes/Exec/Passes.h"
#include "passes/FHE/Adopt.h"
#include "passes/FHE/Formulas.h"
#include "passes/FHE/Netlists.h"
#include "passes/FHE/Passes.h"
#include "passes/FHE/Program.h"
#include "passes/Select/ChooseFamily.h"
#include "passes/Select/ChooseForms.h"
#include "passes/Select/LaunchTimes.h"
#include "passes/Select/Lowerings.h"
#include "passes/Select/Passes.h"

#include "dialects/Circuit/Imprecision.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassInstrumentation.h"
#include "mlir/Pass/PassManager.h"
#include "passes/Circuit/ApproximateMain.h"
#include "passes/Select/Advice.h"
#include "runtime/common/netlist/RangeCheck.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace ringsmith {
namespace {

void notePasses(OpPassManager &passes, std::vector<std::string> &names) {
  for (Pass &pass : passes.getPasses()) {
    llvm::raw_string_ostream text(names.emplace_back());
    pass.printAsTextualPipeline(text);
  }
}

class PassReporter : public PassInstrumentation {
public:
  explicit PassReporter(std::function<void(StringRef)> report) : report(std::move(report)) {}

  void runBeforePass(Pass *pass, Operation *) override { report(pass->getArgument()); }

private:
  std::function<void(StringRef)> report;
};

ReferenceKind findReferenceKind(ModuleOp module) {
  const auto movesRows = [](Operation *op) {
    return isa<circuit::RowShiftOp, circuit::RowFirstOp, fhe::RotateOp>(op)
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  if (circuit::getStateBits(module) != 0 ||
      (circuit::getMaxRows(module) != 0 && module.walk(movesRows).wasInterrupted()))
    return ReferenceKind::None;
  // A schedule is written out lane by lane.
  constexpr size_t kMostLaneValues = 1 << 22;
  if (auto main = module.lookupSymbol<func::FuncOp>(circuit::kMainName);
      main && fhe::getParametersAttr(module) && fhe::getLanes(module) > 1 &&
      main.front().getOperations().size() * fhe::getLanes(module) > kMostLaneValues)
    return ReferenceKind::None;
  return circuit::hasForms(module) ? ReferenceKind::Parts : ReferenceKind::Written;
}

} // namespace

/// A pass that runs the pipeline's own, so that they share analyses, even across a decision.
class Pipeline::Session : public PassWrapper<Session, OperationPass<ModuleOp>> {
public:
  using Body = function_ref<LogicalResult(Session &)>;

  Session(Pipeline &pipeline, Body body) : pipeline(pipeline), body(body) {}

  static LogicalResult open(Pipeline &pipeline, Body body) {
    PassManager manager(pipeline.module.getContext());
    manager.addPass(std::make_unique<Session>(pipeline, body));
    if (pipeline.onPass)
      manager.addInstrumentation(std::make_unique<PassReporter>(pipeline.onPass));
    std::optional<Diagnostic> imprecision;
    {
      const ScopedDiagnosticHandler holder(manager.getContext(), [&](Diagnostic &diagnostic) {
        if (!circuit::isImprecision(diagnostic) || !pipeline.unapproximated)
          return failure();
        imprecision = std::move(diagnostic);
        return success();
      });
      if (succeeded(manager.run(pipeline.module)))
        return success();
    }
    if (imprecision) {
      const std::string advice = advisePrecisions(*pipeline.unapproximated, pipeline.options);
      emitError(imprecision->getLocation()) << imprecision->str() << advice;
    }
    return failure();
  }

  LogicalResult run(function_ref<void(OpPassManager &)> addPasses) {
    OpPassManager passes(ModuleOp::getOperationName());
    addPasses(passes);
    notePasses(passes, pipeline.passNames);
    return runPipeline(passes, getOperation());
  }

  AnalysisManager analyses() { return getAnalysisManager(); }

private:
  void getDependentDialects(DialectRegistry &registry) const override {
    addLoweringDialects(registry);
  }

  void runOnOperation() override {
    if (failed(body(*this)))
      return signalPassFailure();
    markAllAnalysesPreserved(); // Each pass has verified its own result.
  }

  Pipeline &pipeline;
  Body body;
};

Pipeline::Pipeline(ModuleOp module, PipelineOptions options, Constraints constraints)
    : module(module), options(std::move(options)), constraints(constraints) {
  if (fhe::getGatesAttr(module))
    family = Family::Gates;
  else if (fhe::getParametersAttr(module))
    family = Family::Levelled;
}

bool Pipeline::hasNumbers() const {
  return circuit::getPortKind(module) == circuit::PortKind::Numbers;
}

LogicalResult Pipeline::read() {
  return Session::open(*this, [&](Session &session) { return describeSource(session); });
}

LogicalResult Pipeline::advanceTo(Stage stage) {
  const auto reaches = [&](Stage each) {
    if (next != each || each > stage)
      return false;
    next = static_cast<Stage>(static_cast<int>(each) + 1);
    return true;
  };
  const auto lower = [&](Session &session) {
    const bool isScheduled = family.has_value();
    if (reaches(Stage::Circuit) &&
        ((!isScheduled && failed(chooseCarries(session))) || failed(describeSource(session)) ||
         (!isScheduled && (failed(holdValues(session)) || failed(rewriteCircuit(session))))))
      return failure();
    if (reaches(Stage::Fhe) &&
        ((!isScheduled && failed(schedule(session))) || failed(describeChecked(session))))
      return failure();
    return reaches(Stage::Exec) ? plan(session) : success();
  };
  if (next <= std::min(stage, Stage::Exec) && failed(Session::open(*this, lower)))
    return failure();
  return reaches(Stage::Llvm) ? lowerToLlvm() : success();
}

LogicalResult Pipeline::chooseCarries(Session &session) {
  auto carries = optionsFor<CircuitChooseCarriesOptions>(options);
  if (options.memoryLimit == 0) { // A limit may take away the set whose files are small.
    carries.link = options.traffic.bitsPerSecond;
    carries.minimizeSize = options.traffic.isMinimized;
  }
  const LogicalResult result = session.run([&](OpPassManager &passes) {
    if (!hasNumbers() && options.level >= 2 && !options.minimizeDepth)
      passes.addPass(createCircuitChooseCarries(carries));
  });
  isBuiltForGates =
      module->hasAttr(circuit::kRippleAttrName) || module->hasAttr(circuit::kCountersAttrName);
  return result;
}

LogicalResult Pipeline::describeSource(Session &session) {
  // A schedule is checked first, as only that proves that its wires match its ports.
  if (failed(session.run([&](OpPassManager &passes) {
        family ? addCheck(passes, *family, options) : passes.addPass(createCircuitFlatten());
      })))
    return failure();
  description.uniformPorts = circuit::getUniformPorts(module);
  description.maxRows = circuit::getMaxRows(module);
  description.hasRowResults = module->hasAttr(circuit::kRowResultsAttrName);
  description.inputPorts = circuit::getInputPorts(module);
  description.outputPorts = circuit::getOutputPorts(module);
  description.referenceKind = findReferenceKind(module);
  if (description.referenceKind != ReferenceKind::None && failed(describeReference(session)))
    return failure();
  if (endsInCheck(description.outputPorts) && !description.referenceFormula.outputs.empty())
    description.referenceFormula.outputs.pop_back();
  bindReference(module, description);
  return success();
}

LogicalResult Pipeline::describeReference(Session &session) {
  const auto take = [](auto found, auto &field) {
    if (succeeded(found))
      field = std::move(*found);
    return LogicalResult(found);
  };
  if (!hasNumbers())
    return take(family ? fhe::wholeNetlist(module)
                       : session.analyses().getAnalysis<circuit::NetlistAnalysis>(),
                description.reference);
  if (family)
    return take(fhe::wholeFormula(module), description.referenceFormula);
  FailureOr<circuit::LocatedFormula> located = fhe::mainFormula(module);
  if (succeeded(located))
    description.referenceFormula = std::move(located->formula);
  return located;
}

void Pipeline::constrain() {
  if (constraints.stored != nullptr)
    fhe::adoptParameters(module, *constraints.stored);
  if (constraints.spareDepth != 0)
    fhe::setSpareDepth(module, constraints.spareDepth);
  if (constraints.isResident && hasNumbers())
    module->setAttr(fhe::kResidentAttrName, UnitAttr::get(module.getContext()));
}

LogicalResult Pipeline::holdValues(Session &session) {
  if (hasNumbers() && description.referenceKind == ReferenceKind::Written) {
    const FailureOr<std::optional<ChosenForms>> chosen =
        chooseForms(module, options, options.traffic, constraints.stored, constraints.spareDepth);
    if (failed(chosen) || failed(session.run([&](OpPassManager &passes) {
          if (const std::optional<ChosenForms> &choice = *chosen)
            passes.addPass(createCircuitHold(choice->forms, choice->held.get()));
        })))
      return failure();
    if (const std::optional<ChosenForms> &choice = *chosen)
      isBuiltForGates = choice->forms.kind == Forms::Kind::RippleBits;
  }
  if (circuit::getStateBits(module) == 0)
    return success();
  if (!findCandidates(options, UINT32_MAX).gates)
    return emitError(module.getLoc(), "only TFHE takes totals over the rows in bits; leave out "
                                      "--scheme, --ring and --security");
  aimAtFold(module, options);
  return success();
}

LogicalResult Pipeline::rewriteCircuit(Session &session) {
  if (!hasNumbers())
    return session.run([&](OpPassManager &passes) {
      module->removeAttr(circuit::kSamplesAttrName);
      passes.addPass(createCircuitMeasure());
      auto search = optionsFor<CircuitOptimizeOptions>(options);
      if (isBuiltForGates) // Or a ring, whose bytes the optimizer does not see, would undo that.
        search.scheme = schemeName(options.gateScheme());
      search.minimizeDepth = options.minimizeDepth;
      search.verifySeconds = options.verify ? options.verifySeconds : 0;
      if (options.level >= 2)
        passes.addPass(createCircuitOptimize(search));
    });
  if (options.verify)
    return emitError(module.getLoc(), "--verify proves circuits on bits, and this one has numbers");
  const bool hasFunctions = hasSecretFunctions(module);
  // More rows than it takes would be priced as passes over several batches.
  if (const uint64_t most = circuit::getMaxRows(module); most != 0 && hasFunctions)
    options.batch = std::min<uint64_t>(options.batch, most);
  constrain(); // Whether a function becomes a LUT depends on the parameters that it must fit.
  if (hasFunctions)
    unapproximated = module.clone();
  if (failed(session.run([&](OpPassManager &passes) {
        passes.addPass(createCircuitChooseTables(optionsFor<CircuitChooseTablesOptions>(options)));
        passes.addPass(createCircuitMeasure());
        if (options.level >= 2)
          passes.addPass(createCircuitBalanceProducts());
      })))
    return failure();
  if (constraints.spareDepth != 0 && endsInCheck(circuit::getOutputPorts(module)))
    return emitError(
        module.getLoc(),
        "only 'decrypt' sees whether a checked range was left, so these results cannot be "
        "another program's inputs; leave out --spare-depth, or 'assume' and --calibrate");
  return success();
}

LogicalResult Pipeline::schedule(Session &session) {
  if (!hasNumbers())
    constrain();
  const Family chosen = chooseFamily(module, session.analyses(), options);
  family = chosen;
  if (chosen == Family::Levelled && constraints.stored == nullptr)
    options.isCyclotomic |= needsCyclotomicRing(module, options);
  auto layout = optionsFor<CircuitChooseLayoutOptions>(options);
  layout.savesMemory = options.memoryLimit != 0;
  layout.byteCost = options.traffic.isScarce() ? options.traffic.byteCost() : 0;
  if (hasNumbers() && options.has(Optimization::Packing) &&
      failed(session.run(
          [&](OpPassManager &passes) { passes.addPass(createCircuitChooseLayout(layout)); })))
    return failure();
  if (chosen == Family::Levelled)
    aimAtCheapestRing(module, options);
  else
    aimAtSetThatFits(session.analyses(), options);
  return session.run([&](OpPassManager &passes) {
    addScheduling(passes, chosen, options);
    addCheck(passes, chosen, options);
  });
}

LogicalResult Pipeline::describeChecked(Session &session) {
  if (failed(describeSchedule(module, session.analyses(), description)))
    return failure();
  bindClearPart(module, description);
  FailureOr<std::vector<std::string>> lacks =
      describeResults(module, session.analyses(), description);
  if (failed(lacks))
    return failure();
  lackedProtection = std::move(*lacks);
  description.sanitization.isFrugal = options.memoryLimit != 0;
  return success();
}

LogicalResult Pipeline::plan(Session &session) {
  if (failed(session.run(
          [&](OpPassManager &passes) { addPlanning(passes, family.value(), options); })))
    return failure();
  describeLayout(module, description);
  description.statistics.predictedSeconds = priceLaunches(module).total();
  return success();
}

LogicalResult Pipeline::lowerToLlvm() {
  PassManager passes(module.getContext());
  passes.addPass(createExecToLLVM());
  notePasses(passes, passNames);
  return passes.run(module);
}

std::string Pipeline::passesRun() const {
  return "builtin.module(" + llvm::join(passNames, ",") + ")";
}

} // namespace ringsmith
