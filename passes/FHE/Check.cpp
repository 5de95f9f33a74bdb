#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToFormula.h"
#include "passes/FHE/Netlists.h"
#include "passes/FHE/NumberProgram.h"
#include "passes/FHE/OutputPlanner.h"
#include "passes/FHE/Passes.h"
#include "passes/FHE/ScheduleNoise.h"
#include "runtime/common/params/Security.h"
#include "runtime/common/params/Torus.h"
#include "runtime/common/params/Unsafe.h"

#include "mlir/Pass/Pass.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <bit>
#include <cmath>

using namespace mlir;

namespace ringsmith {

#define GEN_PASS_DEF_FHECHECK
#include "passes/FHE/Passes.h.inc"

namespace {

using namespace fhe;
using Kind = Dataflow::Kind;

bool isExchangeable(CiphertextType type) {
  return type.getDegree() == 1 && type.getForm() == Form::Coefficients;
}

LogicalResult checkPorts(const Program &program) {
  for (NodeId node = 0; node < program.graph.size(); ++node)
    if (program.graph.kind(node) == Kind::Input && !isExchangeable(program.type(node)))
      return emitError(program.location(node),
                       "this is an input, so it must have degree 1 and be in coeff form");
  for (const NodeId output : program.graph.outputs)
    if (!isExchangeable(program.type(output)))
      return emitError(program.location(output),
                       "this is an output, so it must have degree 1 and be in coeff form");
  return success();
}

LogicalResult checkFit(const Program &program, const Parameters &parameters) {
  for (const Value value : program.values) {
    const auto limbs = static_cast<uint32_t>(typeOf(value).getLimbs());
    if (limbs > parameters.ciphertextLimbs())
      return emitError(value.getLoc())
             << "this value has " << limbs << " limbs, and the chain only "
             << parameters.ciphertextLimbs() << " primes";
    auto op = value.getDefiningOp<RelinearizeOp>();
    if (!op)
      continue;
    const uint32_t key = op.getKey().value_or(UINT32_MAX);
    if (key >= parameters.circuitKeys().size() || parameters.keys[key].galois != 0)
      return emitError(op.getLoc()) << "a relinearization must name one of the module's "
                                    << parameters.circuitKeys().size() << " keys";
    const Basis has = parameters.keys[key].basis;
    const uint32_t special = op.getSpecial().value_or(0);
    if (limbs > has.chain || special == 0 || special > has.special)
      return emitError(op.getLoc()) << "key " << key << " serves at most " << has.chain
                                    << " limbs, with 1 to " << has.special << " special primes";
  }
  return success();
}

/// Follows the greatest noise back from the outputs to the first place where it should have been
/// removed and was not: that is where an edit went wrong, long before a modulus overflows. Reports
/// that place, if there is one.
bool blameMissingSwitch(const Program &program, const Parameters &parameters, uint64_t rows,
                        const std::string &consequence) {
  constexpr double kExcess = 64; // Far more than any sum of clean values has.
  const Dataflow &graph = program.graph;
  const NoiseScale scale = requiredScale(program, parameters, rows);
  const NoiseAnalysis noise = analyzeNoise(program, parameters, scale);
  const auto noisiest = [&](std::span<const NodeId> nodes) {
    return std::ranges::max(nodes, {}, [&](NodeId node) { return noise.bound(node); });
  };
  const NodeId output = noisiest(graph.outputs);
  std::optional<NodeId> culprit;
  for (NodeId node = output; !graph.operands(node).empty(); node = noisiest(graph.operands(node))) {
    const Kind kind = graph.kind(node);
    if ((kind == Kind::ModSwitch || kind == Kind::ToNtt || kind == Kind::Drop) &&
        program.type(node).getForm() != Form::Product &&
        noise.bound(node) > kExcess * scale.roundingBound())
      culprit = node;
  }
  if (!culprit)
    return false;
  InFlightDiagnostic error = emitError(program.location(*culprit));
  error << llvm::formatv("this value has {0:F1} bits of noise, where a modulus switch leaves "
                         "{1:F1}: a switch is missing, or its primes are too small",
                         std::log2(noise.bound(*culprit)), std::log2(scale.roundingBound()))
               .str();
  error.attachNote(program.location(output)) << "so this output " << consequence;
  return true;
}

double log2LookupsFail(const OutputPlanner &planner, uint64_t rows) {
  return planner.numbers ? log2LookupFailure(*planner.numbers, rows) : -INFINITY;
}

/// The most rows, as a power of two, for which stored parameters keep to the limit on failure and
/// give up nothing but flooding for it.
uint64_t findFailureRows(const OutputPlanner &planner) {
  const OutputModuli moduli = planner.moduli();
  const OutputPlan least = planner.model(planner.tail(1))->plan(moduli, false);
  const auto covers = [&](uint64_t rows) {
    const std::unique_ptr<OutputModel> model = planner.model(planner.tail(rows));
    const OutputPlan plan = model->plan(moduli, false);
    return log2LookupsFail(planner, rows) <= kLog2MostLookupFailure &&
           !model->findFault(moduli, plan.steps) &&
           describeLacks(plan, false) == describeLacks(least, false);
  };
  if (planner.mostRows() != kMostRows || covers(kMostRows))
    return planner.mostRows();
  int holds = 0;
  for (int fails = std::countr_zero(kMostRows); fails - holds > 1;) {
    const int middle = (holds + fails) / 2;
    (covers(uint64_t{1} << middle) ? holds : fails) = middle;
  }
  return uint64_t{1} << holds;
}

struct CheckPass : impl::FHECheckBase<CheckPass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(check(getOperation())))
      signalPassFailure();
  }

  LogicalResult check(ModuleOp module) {
    if (module->hasAttr(kGatesAttrName))
      return emitError(module.getLoc(), "this module is for a scheme of gates; run gates-check");
    const FailureOr<Program> &program = getAnalysis<ScheduleAnalysis>();
    if (failed(program))
      return failure();
    const ParametersAttr attribute = getParametersAttr(module);
    if (!attribute)
      return emitError(module.getLoc()) << "the module lacks the attribute " << kParametersAttrName;
    const Parameters parameters = toParameters(attribute);
    const bool hasNumbers = program->ports == circuit::PortKind::Numbers;
    if (hasNumbers != parameters.holdsNumbers())
      return emitError(module.getLoc(),
                       "bits need an odd ring, and numbers a power of two; a decomposition ring "
                       "holds bits if its plaintext modulus is 2, and otherwise numbers");
    const auto isSecret = [](Value wire) { return typeOf(wire) && isExchangeable(typeOf(wire)); };
    if ((!hasNumbers && failed(checkWires(module, program->main, isSecret,
                                          "one a ciphertext of degree 1 in coeff form"))) ||
        failed(checkPorts(*program)) || failed(checkFit(*program, parameters)))
      return failure();

    const uint32_t dimension = parameters.ring.dimension();
    unsigned reached = securityBits(dimension, parameters.log2QP());
    if (const StringRef reason = whyUnsafe(schemeName(parameters.scheme)); !reason.empty()) {
      if (!insecure)
        return emitError(module.getLoc()) << reason << "; --insecure accepts that, for study";
      reached = 0;
    }
    if (reached < security && !insecure)
      return emitError(module.getLoc())
             << llvm::formatv("the primes have {0:F0} bits in all, and {1}-bit security allows {2} "
                              "at dimension {3}; --insecure accepts that, for tests",
                              std::ceil(parameters.log2QP()), security.getValue(),
                              maxModulusBits(dimension, security), dimension)
                    .str();

    reached = std::min(reached, parameters.securityBits());
    if (reached < security && !insecure)
      return emitError(module.getLoc()) << "the sparse secret of bootstrapping has " << reached
                                        << " bits of security here, not " << security.getValue();
    if (parameters.lookupRing != 0) {
      reached = std::min(reached, findTfheParameters(parameters.lookupRing)->securityBits);
      if (reached < security && !insecure)
        return emitError(module.getLoc())
               << "tables have " << reached << " bits of security, not " << security.getValue()
               << "; leave out 'table', or --security";
    }

    const FailureOr<OutputPlanner> planner = OutputPlanner::read(module, *program);
    if (failed(planner) ||
        (hasNumbers && failed(checkNumbers(module, *program, planner->numbers.value()))))
      return failure();
    const uint64_t rows =
        module->hasAttr(kStoredAttrName) ? findFailureRows(*planner) : planner->mostRows();
    const FailureOr<double> proven = checkNoise(module, *program, *planner, rows);
    if (failed(proven))
      return failure();
    setChecked(module, reached, security, *proven, rows, flood);
    markAllAnalysesPreserved();
    return success();
  }

  /// Returns log2 of the probability that any of so many rows is wrong.
  FailureOr<double> checkNoise(ModuleOp module, const Program &program,
                               const OutputPlanner &planner, uint64_t rows) {
    const double lookups = log2LookupsFail(planner, rows);
    if (lookups > kLog2MostLookupFailure)
      return emitError(module.getLoc(), "so many tables in each row would fail too often");
    if (planner.numbers &&
        failed(checkEstimates(module, program, *planner.numbers, planner.tail(rows))))
      return failure();
    const OutputModuli moduli = planner.moduli();
    const std::unique_ptr<OutputModel> model = planner.model(planner.tail(rows));
    const OutputPlan plan = model->plan(moduli, flood);
    const auto blames = [&](const std::string &consequence) {
      return !planner.numbers && blameMissingSwitch(program, planner.parameters, rows, consequence);
    };
    if (const std::optional<OutputFault> fault = model->findFault(moduli, plan.steps)) {
      if (!blames("would decrypt wrongly with a probability above 2^-64"))
        emitError(program.location(program.graph.outputs[fault->output]), fault->reason);
      return failure();
    }
    if (const std::vector<std::string> lacks = describeLacks(plan, flood);
        !lacks.empty() && !insecure && !module->hasAttr(kStoredAttrName)) {
      const std::string noRoom =
          "has no room for " + llvm::join(lacks, ", or for ") +
          (describeLacks(plan, false).empty() ? "; --disable flooding accepts that"
                                              : "; --insecure accepts that, for tests");
      if (!blames(noRoom))
        emitError(module.getLoc()) << "the outputs' modulus " << noRoom;
      return failure();
    }
    if (program.graph.has(Kind::RealPart) || program.graph.has(Kind::Bootstrap))
      return kLog2FailureLimit; // These were sized for just that tail.
    const double proven = provenLog2Failure(planner.logEvents(rows), [&](double longer) {
      return !planner.model(longer)->findFault(moduli, plan.steps);
    });
    if (program.graph.lookups.empty())
      return proven;
    return std::min(kLog2FailureLimit,
                    std::ceil(10 * std::log2(std::exp2(proven) + std::exp2(lookups))) / 10);
  }
};

} // namespace
} // namespace ringsmith
