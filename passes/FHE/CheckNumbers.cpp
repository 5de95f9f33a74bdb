#include "passes/FHE/Model/Noise.h"
#include "passes/FHE/Model/PlainModulus.h"
#include "passes/FHE/NumberProgram.h"
#include "runtime/params/Lookup.h"
#include "runtime/params/Security.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace ringsmith::fhe {
namespace {

using Kind = Dataflow::Kind;

LogicalResult checkPlaintextSpace(Location location, const NumberGraph &numbers,
                                  const Parameters &parameters) {
  if (rowsPerBatch(numbers, parameters) == 0)
    return emitError(location) << "a row's " << numbers.lanes << " lanes do not fit the slots";
  if (parameters.scheme == SchemeKind::Ckks)
    return success();
  if (numbers.hasReals)
    return emitError(location, "this circuit has reals, which only CKKS computes on");
  const Integer modulus = plainModulusOf(parameters);
  if (commonModulus(numbers) != modulus && !(toReal(modulus) > widestRange(numbers)))
    return emitError(location) << "values would wrap at the plaintext modulus "
                               << modulus.get_str();
  return success();
}

LogicalResult checkKeys(const Program &program, const NumberGraph &numbers,
                        const Parameters &parameters) {
  for (NodeId node = 0; node < program.graph.size(); ++node)
    for (const uint32_t galois : automorphisms(numbers, parameters, node)) {
      const std::optional<uint32_t> index = parameters.findKey(galois);
      if (!index ||
          std::cmp_less(parameters.keys[*index].basis.chain, program.type(node).getLimbs()))
        return emitError(program.location(node))
               << "this needs a key with galois = " << galois << " and "
               << program.type(node).getLimbs() << " limbs";
    }
  return success();
}

LogicalResult checkFactors(const Program &program, const Parameters &parameters,
                           const NumberScheme &scheme) {
  for (NodeId node = 0; node < program.graph.size(); ++node) {
    const CiphertextType type = program.type(node);
    const Kind kind = program.graph.kind(node);
    const bool mustBeOne = kind == Kind::Input && parameters.scheme != SchemeKind::Ckks;
    if (!scheme.allows(type.messageFactor()) || (mustBeOne && type.getFactor()))
      return emitError(program.location(node))
             << "this value cannot have that factor under " << schemeName(parameters.scheme);
    if (kind == Kind::Drop && type.getDegree() != 0 && scheme.widensProducts())
      return emitError(program.location(node), "BFV cannot drop limbs: switch the modulus instead");
  }
  return success();
}

/// Returns log2 of the probability that a look-up goes wrong.
FailureOr<double> checkLookups(ModuleOp module, const Program &program, const NumberGraph &numbers,
                               const Parameters &parameters, uint64_t rows) {
  constexpr double kLeastBitsToSpare = 10;
  if (parameters.lookupRing != numbers.lookupRing)
    return emitError(module.getLoc()) << "the parameters need lookup = " << numbers.lookupRing;
  const std::vector<bool> isTotal = findTotals(program.graph);
  const lookup::RepackScales scales(parameters.ring);
  double count = 0;
  for (const NodeId node : program.graph.lookups) {
    count += isTotal[node] ? 1 : static_cast<double>(std::max(rows, numbers.maxRows));
    std::set<std::pair<Basis, uint32_t>> shapes;
    for (const uint32_t galois : automorphisms(numbers, parameters, node)) {
      const KeyShape &key = parameters.keys[parameters.findKey(galois).value_or(0)];
      shapes.emplace(key.basis, key.digitLimbs);
    }
    if (shapes.size() != 1 || program.type(node).messageFactor() != scales.factor())
      return emitError(program.location(node))
             << "repacking needs rotation keys of one shape, and gives the factor 2^"
             << scales.result();
  }
  const double log2Failure = lookup::log2Failure(count);
  if (log2Failure > kLog2FailureLimit - kLeastBitsToSpare)
    return emitError(module.getLoc())
           << "so many look-ups would fail too often; "
           << (numbers.maxRows > rows ? "declare fewer rows after 'over'" : "lower --batch");
  return log2Failure;
}

/// Why an output may be wrong, or nothing.
std::optional<std::pair<NodeId, std::string>> findFault(const Program &program,
                                                        const NumberGraph &numbers,
                                                        const Parameters &parameters, double tail) {
  NumberAnalysis analysis(numbers, parameters, tail);
  analyzeNumbers(program, numbers, parameters, analysis);
  for (const auto [index, node] : llvm::enumerate(program.graph.outputs)) {
    const Real has =
        toReal(product(std::span(parameters.chain).first(program.type(node).getLimbs())));
    if (const Real needs = analysis.leastModulus(analysis[node], index); !(needs <= has))
      return {{node, llvm::formatv("this output needs a modulus of {0:F1} bits for its bits of "
                                   "noise, and has {1:F1}: a switch is missing, or its primes are "
                                   "too small",
                                   static_cast<double>(std::log2(needs)),
                                   static_cast<double>(std::log2(has)))}};
    const Real allowed = allowedError(numbers, index);
    if (const Real error = analysis.scheme->error(analysis[node]); !(error <= allowed))
      return {{node, llvm::formatv("this output's bits of noise may move it by {0:E1}, and its "
                                   "precision allows {1:E1}: a scale is too small",
                                   static_cast<double>(error), static_cast<double>(allowed))}};
  }
  return std::nullopt;
}

} // namespace

FailureOr<double> checkNumbers(ModuleOp module, const Program &program) {
  const FailureOr<NumberGraph> numbers = readNumbers(module, program);
  const ParametersAttr attribute = getParametersAttr(module);
  const Parameters parameters = toParameters(attribute);
  if (failed(numbers) || failed(checkPlaintextSpace(module.getLoc(), *numbers, parameters)) ||
      failed(checkKeys(program, *numbers, parameters)))
    return failure();
  const FailureOr<double> lookups =
      checkLookups(module, program, *numbers, parameters, attribute.getBatch());
  if (failed(lookups))
    return failure();
  const double logEvents = logTailEvents(*numbers, parameters, attribute.getBatch());
  const double tail = tailFor(logEvents, kLog2FailureLimit);
  NumberAnalysis analysis(*numbers, parameters, tail);
  if (failed(checkFactors(program, parameters, *analysis.scheme)))
    return failure();
  analyzeNumbers(program, *numbers, parameters, analysis);
  if (productLimbs(program, parameters, analysis).empty())
    return emitError(module.getLoc(), "the chain has too few auxiliary primes for BFV's products");
  if (const auto fault = findFault(program, *numbers, parameters, tail))
    return emitError(program.location(fault->first), fault->second);
  const double proven = provenLog2Failure(
      logEvents, [&](double longer) { return !findFault(program, *numbers, parameters, longer); });
  if (program.graph.lookups.empty())
    return proven;
  return std::min(kLog2FailureLimit,
                  std::ceil(10 * std::log2(std::exp2(proven) + std::exp2(*lookups))) / 10);
}

} // namespace ringsmith::fhe
