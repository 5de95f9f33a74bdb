#include "passes/FHE/NumberProgram.h"
#include "passes/Model/levelled/PlainModulus.h"
#include "runtime/common/params/Lookup.h"
#include "runtime/common/params/bootstrap/Precision.h"

using namespace mlir;

namespace ringsmith::fhe {
namespace {

using Kind = Dataflow::Kind;

LogicalResult checkPlaintextSpace(Location location, const NumberGraph &numbers,
                                  const Parameters &parameters) {
  if (rowsPerBatch(numbers, parameters) == 0 && numbers.shiftsRows)
    return emitError(location) << "the " << numbers.maxRows << " rows do not fit half of the slots";
  if (rowsPerBatch(numbers, parameters) == 0)
    return emitError(location) << "a row's " << numbers.lanes << " lanes do not fit the slots";
  if (isApproximate(parameters.scheme))
    return success();
  if (numbers.hasReals)
    return emitError(location, "this circuit has reals, which only CKKS computes on");
  const Integer modulus = plainModulusOf(parameters);
  if (!mayWrapAt(numbers, modulus) && !(toReal(modulus) > widestRange(numbers)))
    return emitError(location) << "values would wrap at the plaintext modulus "
                               << modulus.get_str();
  return success();
}

LogicalResult checkKeys(const Program &program, const NumberGraph &numbers,
                        const Parameters &parameters) {
  for (NodeId node = 0; node < program.graph.size(); ++node) {
    std::set<std::pair<Basis, uint32_t>> shapes;
    for (const uint32_t galois : automorphisms(numbers, parameters, node)) {
      const std::optional<uint32_t> index = parameters.findKey(galois);
      if (!index ||
          std::cmp_less(parameters.keys[*index].basis.chain, program.type(node).getLimbs()))
        return emitError(program.location(node))
               << "this needs a key with galois = " << galois << " and "
               << program.type(node).getLimbs() << " limbs";
      shapes.emplace(parameters.keys[*index].basis, parameters.keys[*index].digitLimbs);
    }
    if (shapes.size() > 1 &&
        (program.graph.kind(node) == Kind::Repack || numbers.summedLanes(node) != 1))
      return emitError(program.location(node), "this needs rotation keys of one shape");
  }
  return success();
}

LogicalResult checkFactors(const Program &program, const Parameters &parameters,
                           const NumberScheme &scheme) {
  for (NodeId node = 0; node < program.graph.size(); ++node) {
    const CiphertextType type = program.type(node);
    const Kind kind = program.graph.kind(node);
    const bool mustBeOne = kind == Kind::Input && !isApproximate(parameters.scheme);
    if (!scheme.allows(type.scalingFactor()) || (mustBeOne && type.getFactor()))
      return emitError(program.location(node))
             << "this value cannot have that factor under " << schemeName(parameters.scheme);
    if (kind == Kind::Drop && type.getDegree() != 0 && !dropsLimbs(parameters.scheme))
      return emitError(program.location(node), "BFV cannot drop limbs: switch the modulus instead");
  }
  return success();
}

LogicalResult checkLookups(ModuleOp module, const Program &program, const NumberGraph &numbers,
                           const Parameters &parameters) {
  if (parameters.lookupRing != numbers.lookupRing)
    return emitError(module.getLoc()) << "the parameters need lookup = " << numbers.lookupRing;
  const lookup::RepackScales scales(parameters.ring);
  for (const NodeId node : program.graph.lookups)
    if (program.type(node).scalingFactor() != scales.factor())
      return emitError(program.location(node))
             << "repacking gives the factor 2^" << scales.result();
  return success();
}

LogicalResult checkBootstraps(const Program &program, const NumberGraph &numbers,
                              const Parameters &parameters) {
  const uint32_t period = bootstrapPeriod(numbers, parameters.ring);
  for (NodeId node = 0; node < program.graph.size(); ++node) {
    if (program.graph.kind(node) != Kind::Bootstrap)
      continue;
    if (!parameters.bootstrap)
      return emitError(program.location(node), "the parameters have no bootstrapping");
    if (parameters.bootstrap->period < period)
      return emitError(program.location(node))
             << "the parameters bootstrap " << parameters.bootstrap->period
             << " slots, but the program's values repeat only after " << period;
    const uint32_t least = parameters.bootstrap->lower.back();
    const uint32_t most = parameters.bootstrap->upper.front();
    if (std::cmp_less(program.type(program.graph.operands(node)[0]).getLimbs(), least) ||
        std::cmp_greater(program.type(node).getLimbs(), most))
      return emitError(program.location(node))
             << "a bootstrap takes at least " << least << " limbs, and gives at most " << most;
  }
  return success();
}

} // namespace

LogicalResult checkNumbers(ModuleOp module, const Program &program, const NumberGraph &numbers) {
  const Parameters parameters = toParameters(getParametersAttr(module));
  if (failed(checkPlaintextSpace(module.getLoc(), numbers, parameters)) ||
      failed(checkKeys(program, numbers, parameters)) ||
      failed(checkBootstraps(program, numbers, parameters)) ||
      failed(checkLookups(module, program, numbers, parameters)))
    return failure();
  return checkFactors(program, parameters, *NumberAnalysis(numbers, parameters, 1).scheme);
}

LogicalResult checkEstimates(ModuleOp module, const Program &program, const NumberGraph &numbers,
                             double tail) {
  const Parameters parameters = toParameters(getParametersAttr(module));
  NumberAnalysis analysis(numbers, parameters, tail);
  analyzeNumbers(program, numbers, parameters, analysis);
  if (productLimbs(program, parameters, analysis).empty())
    return emitError(module.getLoc(), "the chain has too few auxiliary primes for BFV's products");
  if (parameters.bootstrap &&
      !(bootstrap::boundError(parameters, tail) <= analysis.bootstrapScales.error))
    return emitError(module.getLoc())
           << "the primes and the keys of bootstrapping do not give its "
           << parameters.bootstrap->precisionBits << " bits of precision";
  for (NodeId node = 0; node < program.graph.size(); ++node)
    if (program.graph.operands(node).size() == 1 &&
        analysis.strain(node, analysis[program.graph.operands(node)[0]]) > 1)
      return emitError(program.location(node),
                       program.graph.kind(node) == Kind::RealPart
                           ? "this operand has more noise than its tolerance"
                           : "this operand is too large for a bootstrap with that factor");
  return success();
}

} // namespace ringsmith::fhe
