#include "passes/FHE/Adopt.h"
#include "passes/FHE/ApplySelection.h"
#include "passes/FHE/NumberProgram.h"
#include "passes/FHE/Passes.h"
#include "passes/FHE/TargetedPass.h"
#include "runtime/common/params/Security.h"
#include "runtime/common/params/Unsafe.h"
#include "runtime/common/support/Error.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace ringsmith {

#define GEN_PASS_DEF_FHESELECTPARAMETERS
#include "passes/FHE/Passes.h.inc"

namespace {

using namespace fhe;

/// Throws Error unless the target suits a circuit with such ports.
void checkTarget(const Target &target, bool hasNumbers) {
  const auto refuse = [](const std::string &reason) { throw Error(Status::BadUsage, reason); };
  if (const std::optional<SchemeKind> named = findScheme(target.scheme);
      target.namesScheme() && !(named && (hasNumbers ? computesOnNumbers : computesOnBits)(*named)))
    refuse("the scheme '" + target.scheme + "' does not compute on " +
           (hasNumbers ? "numbers" : "bits; use --scheme bgv, tfhe or auto"));
  if (target.word != 32 && (target.word != 64 || !hasNumbers))
    refuse(hasNumbers ? "a word has 32 or 64 bits"
                      : "a circuit of bits runs on 32-bit words only; leave out --word");
  if (target.ring == 0)
    return;
  const Ring ring(target.ring);
  if (!ring.isDecomposition() && ring.isPowerOfTwo() != hasNumbers)
    refuse("the ring m = " + ring.name() +
           " does not suit this circuit: bits need an odd m such as 257 or --scheme tfhe, and "
           "numbers a power of two such as 4096");
  if (ring.isDecomposition() &&
      (!runsOnDecompositionRings(target.levelledScheme()) || target.word != 32))
    refuse("the decomposition ring " + ring.name() + " serves only BGV on 32-bit words");
}

struct SelectParametersPass : TargetedPass<impl::FHESelectParametersBase<SelectParametersPass>> {
  using TargetedPass::TargetedPass;

  void runOnOperation() override {
    const ModuleOp module = getOperation();
    const FailureOr<Program> program = Program::read(module, Decided::Forms);
    if (failed(program))
      return signalPassFailure();
    const bool hasNumbers = program->ports == circuit::PortKind::Numbers;
    const SearchOptions options{target(), tuneKeys, flood};
    try {
      checkTarget(options, hasNumbers);
    } catch (const Error &error) {
      emitError(getOperation().getLoc(), error.what());
      return signalPassFailure();
    }
    if (failed(hasNumbers ? selectForNumbers(module, *program, options)
                          : selectForBits(module, *program, options)))
      return signalPassFailure();
    forgetReuse(module);
  }

  LogicalResult selectForBits(ModuleOp module, const Program &program,
                              const SearchOptions &options) {
    const Reuse reuse = readReuse(module);
    const std::optional<Selection> selection = searchParameters(program.graph, reuse, options);
    if (!selection) {
      if (reuse.given)
        explainMisfit(program, reuse, "");
      else
        explainRefusal(program, reuse.spareDepth);
      return failure();
    }
    applySelection(program, switchLevels(program.graph), *selection);
    setParameters(module, selection->parameters, batch);
    setKeptLimbs(module, selection->keptLimbs);
    return success();
  }

  void explainRefusal(const Program &program, uint32_t spareDepth) {
    const std::vector<NodeId> path = deepestPath(program.graph);
    const unsigned ring = target().ring;
    const Ring largest = ring == 0 ? Ring::primeRings().back() : Ring(ring);
    InFlightDiagnostic error =
        emitError(path.empty() ? getOperation().getLoc() : program.location(path.back()));
    error << "a circuit of depth " << describeDepth(path.size(), spareDepth) << " is too deep for "
          << (ring == 0 ? "any ring" : Ring::describe(ring));
    if (insecure && ring != 0)
      error << ", which has too few primes for it";
    else if (!whyUnsafe(scheme).empty())
      error << " under " << StringRef(scheme).upper();
    else
      error << " at " << security.getValue()
            << "-bit security: " << (largest.isDecomposition() ? "" : "m = ") << largest.name()
            << " allows a modulus of " << maxModulusBits(largest.dimension(), security)
            << " bits, and each level takes " << (largest.isDecomposition() ? 30 : 20)
            << " or more";
    error << (ring == 0  ? "; "
              : insecure ? "; leave out --ring, or "
                         : "; leave out --ring, or for a test add --insecure, or ")
          << "make the deepest path shallower (balanced trees for chains of AND, a parallel-prefix "
             "adder for a ripple one), or use --scheme tfhe, which takes any depth at 128 bits";
    constexpr size_t kShownProducts = 4;
    for (size_t i = 0; i + 1 < path.size(); i += llvm::divideCeil(path.size(), kShownProducts))
      error.attachNote(program.location(path[i]))
          << "product " << i + 1 << " of " << path.size() << " on the deepest path";
  }
};

} // namespace
} // namespace ringsmith
