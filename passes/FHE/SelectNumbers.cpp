#include "dialects/Circuit/Imprecision.h"
#include "dialects/Circuit/Ports.h"
#include "passes/FHE/ApplySelection.h"
#include "passes/FHE/NumberProgram.h"
#include "passes/Model/levelled/NumberAnalysis.h"
#include "passes/Model/levelled/PlainModulus.h"
#include "runtime/common/netlist/NumberText.h"
#include "runtime/common/netlist/RangeCheck.h"
#include "runtime/common/params/bootstrap/Plan.h"

using namespace mlir;

namespace ringsmith::fhe {
namespace {

/// The least easing that lets the program fit, if any does.
std::optional<unsigned> leastEasing(const NumberGraph &numbers, const SearchOptions &options) {
  constexpr unsigned kMostPrecisionBits = 256;
  constexpr Real kMostRangeBits = 1 << 14;
  unsigned fits =
      isApproximate(options.numberSchemes(numbers.hasReals).front())
          ? kMostPrecisionBits
          : static_cast<unsigned>(std::min(std::log2(widestRange(numbers)), kMostRangeBits));
  if (!searchParameters(numbers, options, fits))
    return std::nullopt;
  for (unsigned fails = 0; fits - fails > 1;) {
    const unsigned middle = (fails + fits) / 2;
    (searchParameters(numbers, options, middle) ? fits : fails) = middle;
  }
  return fits;
}

Port portOfOutput(ModuleOp module, size_t output) {
  for (const Port &port : circuit::getOutputPorts(module)) {
    const size_t count = llvm::divideCeil(port.wires(), getLanes(module));
    if (output < count)
      return port;
    output -= count;
  }
  return {};
}

void explainRefusal(ModuleOp module, const Program &program, const NumberGraph &numbers,
                    const SearchOptions &options) {
  const std::vector<NodeId> path = deepestPath(program.graph);
  const std::string limits = (options.ring == 0 ? "any ring" : Ring::describe(options.ring)) +
                             (options.insecure && options.ring != 0
                                  ? ""
                                  : " at " + std::to_string(options.security) + "-bit security");
  // Looser precisions would change the polynomials, so no easing of this schedule tells what fits.
  if (numbers.isApproximated && numbers.hasReals && !numbers.reuse.given && options.ring == 0 &&
      !circuit::hasForms(module)) {
    circuit::emitImprecision(path.empty() ? module.getLoc() : program.location(path.back()))
        << "the outputs cannot be as precise as they ask on " << limits
        << ", as their functions take " << path.size() << " levels"
        << (program.graph.has(Dataflow::Kind::Bootstrap)
                ? ", and a bootstrap keeps at most " +
                      std::to_string(bootstrap::kMostPrecisionBits) + " bits"
                : "");
    return;
  }
  const std::optional<Parameters> &given = numbers.reuse.given;
  if (given && given->bootstrap)
    if (const uint32_t period = bootstrapPeriod(numbers, given->ring);
        given->bootstrap->period < period)
      return explainMisfit(program, numbers.reuse,
                           "their keys bootstrap " + std::to_string(given->bootstrap->period) +
                               " slots, but its values repeat only after " +
                               std::to_string(period) +
                               "; give it the first circuit's --batch, or make new keys");
  const std::optional<unsigned> eased = leastEasing(numbers, options);
  const std::optional<NumberSelection> nearest =
      eased ? searchParameters(numbers, options, *eased) : std::nullopt;
  if (given) {
    const std::string lacking = std::to_string(eased.value_or(0));
    return explainMisfit(program, numbers.reuse,
                         !nearest ? ""
                         : isApproximate(given->scheme)
                             ? "its results would be " + lacking + " bits less precise than it asks"
                             : "its values are " + lacking +
                                   " bits wider than the plaintext modulus, " +
                                   plainModulusOf(*given).get_str());
  }
  if (nearest && nearest->leastPreciseOutput >= program.graph.results()) {
    emitError(program.location(program.graph.outputs[nearest->leastPreciseOutput]))
        << "this value cannot be precise enough for a table on " << limits
        << "; narrow the ranges, or chain fewer products before it";
    return;
  }
  if (nearest && isApproximate(nearest->parameters.scheme)) {
    const size_t output = nearest->leastPreciseOutput;
    const Port port = portOfOutput(module, output);
    const NumberType &type = numbers.outputs[output];
    InFlightDiagnostic error = emitError(program.location(program.graph.outputs[output]));
    const Number looser = roundToDigits(type.precision << *eased, 1, Rounding::Up);
    if (type.kind == NumberType::Kind::Real)
      error << (isCheckPort(port)
                    ? "the ranges cannot be checked"
                    : "the output '" + port.name + "' cannot be within " + describe(type.precision))
            << " on " << limits << "; "
            << (numbers.isApproximated || 2 * looser > type.range.high - type.range.low
                    ? (options.ring != 0 ? "leave out --ring, " : "") +
                          std::string("narrow the ranges, or chain fewer products")
                    : "it can be within " + describe(looser) +
                          ", or closer with narrower ranges or fewer products in a row");
    else if (numbers.hasReals && circuit::hasForms(module))
      error << "the integer '" << port.name << "' cannot be exact beside reals on " << limits
            << "; use decimals instead, and for a mean return the sum and the count";
    else
      error << "CKKS cannot keep the integer '" << port.name << "' exact on " << limits
            << ": its values would have to be " << *eased << " bits shorter";
    return;
  }
  InFlightDiagnostic error =
      emitError(path.empty() ? module.getLoc() : program.location(path.back()));
  if (nearest) {
    const Real bits = std::ceil(std::log2(widestRange(numbers)));
    error << "exact results need ";
    if (std::isfinite(bits))
      error << static_cast<uint64_t>(bits) << " bits";
    else
      error << "thousands of bits";
    error << ", and at depth " << path.size() << " no more than "
          << mpz_sizeinbase(plainModulusOf(nearest->parameters).get_mpz_t(), 2) - 1 << " fit "
          << limits << "; narrow the ranges or the modulus, "
          << (numbers.reuse.spareDepth != 0 ? "lower --spare-depth, " : "")
          << "or chain fewer products";
    return;
  }
  error << "a circuit of depth " << describeDepth(path.size(), numbers.reuse.spareDepth)
        << " is too deep for " << limits << "; "
        << (options.ring == 0  ? ""
            : options.insecure ? "leave out --ring, "
                               : "leave out --ring, for a test add --insecure, ")
        << "chain fewer products, or split the circuit and encrypt afresh between the parts";
}

} // namespace

LogicalResult selectForNumbers(ModuleOp module, const Program &program,
                               const SearchOptions &options) {
  const FailureOr<NumberGraph> numbers = readNumbers(module, program);
  if (failed(numbers))
    return failure();
  if (options.numberSchemes(numbers->hasReals).empty())
    return emitError(module.getLoc()) << "this circuit has reals, and " << options.scheme
                                      << " computes on integers; use --scheme ckks or auto";
  if (options.ring != 0 && Ring(options.ring).isDecomposition() && !numbers->reuse.given &&
      powerOfTwoModulus(*numbers, Ring(options.ring)).empty())
    return emitError(module.getLoc())
           << Ring::describe(options.ring)
           << " holds bits, residues modulo 2^k and integers of up to "
              "64 bits, and this circuit has "
           << (numbers->hasReals
                   ? "reals"
                   : "wider values, counting the mask that hides a residue's quotient")
           << "; leave out --ring";
  if (numbers->lookupRing != 0 && options.word != 32)
    return emitError(program.location(program.graph.lookups.front()),
                     "tables run on 32-bit words only; leave out --word");
  const std::optional<NumberSelection> selection = searchParameters(*numbers, options);
  if (!selection) {
    explainRefusal(module, program, *numbers, options);
    return failure();
  }
  for (NodeId node = 0; node < program.graph.size(); ++node)
    Value(program.values[node]).setType(program.type(node).withFactor(selection->factors[node]));
  applySelection(program, selection->levels, *selection);
  setParameters(module, selection->parameters, options.batch);
  setKeptLimbs(module, selection->keptLimbs);
  return success();
}

} // namespace ringsmith::fhe
