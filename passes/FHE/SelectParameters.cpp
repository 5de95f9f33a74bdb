#include "dialects/Circuit/ToFormula.h"
#include "passes/FHE/Adopt.h"
#include "passes/FHE/ApplySelection.h"
#include "passes/FHE/Checked.h"
#include "passes/FHE/NumberProgram.h"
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

struct SelectParametersPass : impl::FHESelectParametersBase<SelectParametersPass> {
  using Base::Base;

  void runOnOperation() override {
    if (fhe::getGatesAttr(getOperation()))
      return;
    const Reuse reuse = readReuse(getOperation());
    const FailureOr<Program> program = Program::read(getOperation(), Decided::Forms);
    const FailureOr<std::vector<Ring>> rings = candidateRings();
    if (failed(program) || failed(rings))
      return signalPassFailure();
    if (circuit::hasNumbers(getOperation())) {
      if (failed(
              selectForNumbers(getOperation(), *program,
                               {batch, security, ring, insecure, scheme, tuneKeys, word, flood})))
        signalPassFailure();
      return forgetReuse(getOperation());
    }
    const std::vector<uint32_t> levels = switchLevels(program->graph);
    SelectionRequest request{bitScheme(scheme), program->graph, levels, *rings, batch,
                             security,          tuneKeys,       reuse};
    request.protection.privacyBits = flood ? kCircuitPrivacyBits : 0;
    if (ring != 0 && !whyUnsafe(scheme).empty()) // No limit would make it secure.
      request.securityBits = 0;
    std::optional<Selection> selection = selectParameters(request);
    if (!selection && insecure && ring != 0) {
      request.securityBits = 0;
      selection = selectParameters(request);
    }
    if (!selection) {
      if (reuse.given)
        explainMisfit(*program, reuse, "");
      else
        explainRefusal(*program, reuse.spareDepth);
      return signalPassFailure();
    }
    applySelection(*program, levels, *selection);
    setParameters(getOperation(), selection->parameters, batch);
    setKeptLimbs(getOperation(), selection->keptLimbs);
    forgetReuse(getOperation());
  }

  FailureOr<std::vector<Ring>> candidateRings() {
    if (batch == 0 || batch > UINT32_MAX || !llvm::is_contained({128U, 192U, 256U}, security))
      return emitError(getOperation().getLoc(),
                       "the batch must be 1 to 2^32 - 1 rows, and security 128, 192 or 256 bits");
    const bool hasNumbers = circuit::hasNumbers(getOperation());
    const std::optional<SchemeKind> named = findScheme(scheme);
    if (scheme != "auto" && (named ? !(hasNumbers ? computesOnNumbers : computesOnBits)(*named)
                                   : hasNumbers || !findGateScheme(scheme)))
      return emitError(getOperation().getLoc())
             << "the scheme '" << scheme.getValue() << "' does not compute on "
             << (hasNumbers ? "numbers" : "bits; use --scheme bgv, tfhe or auto");
    if (word != 32 && (word != 64 || !hasNumbers))
      return emitError(getOperation().getLoc(),
                       hasNumbers
                           ? "a word has 32 or 64 bits"
                           : "a circuit of bits runs on 32-bit words only; leave out --word");
    try {
      if (ring != 0 && Ring(ring).isPowerOfTwo() != hasNumbers)
        return emitError(getOperation().getLoc()) << "the ring m = " << ring.getValue()
                                                  << " does not suit this circuit: bits need an "
                                                     "odd m such as 257 or --scheme tfhe, and "
                                                     "numbers a power of two such as 4096";
      return ring == 0 ? Ring::bitRings() : std::vector{Ring(ring)};
    } catch (const Error &error) {
      return emitError(getOperation().getLoc(), error.what());
    }
  }

  void explainRefusal(const Program &program, uint32_t spareDepth) {
    const std::vector<NodeId> path = deepestPath(program.graph);
    const Ring largest = ring == 0 ? Ring::primeRings().back() : Ring(ring);
    InFlightDiagnostic error =
        emitError(path.empty() ? getOperation().getLoc() : program.location(path.back()));
    error << "a circuit of depth " << describeDepth(path.size(), spareDepth) << " is too deep for "
          << (ring == 0 ? "any ring" : "the ring m = " + std::to_string(ring));
    if (insecure && ring != 0)
      error << ", which has too few primes for it";
    else if (scheme == "ntru")
      error << " under NTRU";
    else
      error << " at " << security.getValue() << "-bit security: m = " << largest.index()
            << " allows a modulus of " << maxModulusBits(largest.dimension(), security)
            << " bits, and each level takes 20 or more";
    error << (ring != 0 ? "; leave out --ring, or " : "; ")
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
