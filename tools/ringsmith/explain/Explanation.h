// What `ringsmith explain` says beyond the manifest, gathered at the stages that show it.
#pragma once

#include "passes/Select/Traffic.h"
#include "runtime/common/manifest/Manifest.h"

#include <map>

namespace llvm {
class SourceMgr;
} // namespace llvm
namespace mlir {
class ModuleOp;
template <typename>
class OwningOpRef;
} // namespace mlir

namespace ringsmith {

struct PipelineOptions;

struct Explanation {
  struct RingOption {
    Ring ring;
    double log2QP = 0;
    double cost = 0; ///< 0 if the circuit does not fit the ring securely.
    SchemeKind scheme = SchemeKind::Bgv;
    uint32_t slots = 0; ///< The rows of a batch.
    double bytes = 0;   ///< Of the inputs and outputs.
  };
  struct PathStep {
    std::string place; ///< FILE:LINE, then those of the calls that lead there.
    std::string line;
  };

  /// For a circuit of bits, the scheme of the family that was not chosen.
  struct CandidateScheme {
    std::string scheme;
    double seconds; ///< Infinite if the circuit does not fit.
    double bytes;
  };

  /// The values that are bootstrapped at one place of the source, after as many others in a row.
  struct BootstrapPlace {
    uint32_t round;
    PathStep source;
    uint32_t values;
    uint32_t limbs; ///< The most that one of them is used with.
  };

  /// A node of a model.
  struct Layer {
    std::string name;
    uint32_t ciphertexts = 0; ///< Those of its values that later nodes read.
    uint32_t diagonals = 0;
    uint32_t rotations = 0;
    uint32_t levels = 0;
    uint32_t bootstraps = 0; ///< In values.
    double bound = 0;        ///< On the size of its results.
    double error = 0;        ///< On what noise adds to them.
    double seconds = 0;
  };

  Traffic traffic;
  std::vector<Layer> layers;
  std::vector<BootstrapPlace> bootstraps;
  std::optional<CandidateScheme> otherFamily;
  std::vector<RingOption> rings;
  uint64_t sums = 0; ///< The sums of two values each, after scheduling.
  std::vector<PathStep> deepestPath;
  std::map<std::string, double> seconds;  ///< For all rows, by step.
  std::map<uint32_t, uint64_t> liveBytes; ///< The most during any launch, by its limbs.
};

/// At the stage `fhe`.
void explainSchedule(mlir::ModuleOp module, llvm::SourceMgr &sources,
                     const PipelineOptions &options, Explanation &explanation);
/// `flat` is the circuit at the stage `circuit`, and `chosen` what it became.
void explainOtherFamily(mlir::OwningOpRef<mlir::ModuleOp> flat, const Manifest &chosen,
                        const PipelineOptions &options, Explanation &explanation);
/// At the stage `exec`.
void explainLaunches(mlir::ModuleOp module, const Manifest &manifest, Explanation &explanation);

/// One HTML page that needs no other file, and has no script.
std::string renderPage(const std::string &title, const Manifest &manifest,
                       const Explanation &explanation);

/// A module at the stage `fhe` in Graphviz's language. Throws Error if it is too large to draw.
std::string renderDot(mlir::ModuleOp module);

} // namespace ringsmith
