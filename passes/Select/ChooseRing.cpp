// The search for parameters finds the fastest ring. Only one with smaller files can beat that, so
// the search is repeated on those that may have them.
#include "passes/Select/ChooseRing.h"

#include "passes/FHE/Adopt.h"
#include "passes/FHE/NumberProgram.h"
#include "passes/Model/levelled/BootstrapPlacement.h"
#include "passes/Model/levelled/PlainModulus.h"
#include "passes/Select/FileBytes.h"
#include "passes/Select/Lowerings.h"
#include "passes/Select/Predictor.h"
#include "runtime/common/params/Primes.h"
#include "runtime/common/params/Security.h"

#include <map>

using namespace mlir;

namespace ringsmith {
namespace {

/// The estimates are no better than this, so the fastest ring yields only to a clear gain.
constexpr double kMostShareOfFastest = 0.9;
/// No ring needs less than this share of another's modulus, or than the second if both are padded.
constexpr double kLeastModulusShare = 0.6;
constexpr double kLeastPaddedShare = 0.85;

struct RingTrial {
  Price price;
  Parameters parameters;
};

using RingSearch = function_ref<std::optional<RingTrial>(const SearchOptions &)>;

/// The coefficients of one input for all the rows, to which its bytes are nearly proportional.
double countCoefficients(const Ring &ring, uint32_t slots, uint32_t lanes, uint64_t rows) {
  return static_cast<double>(llvm::divideCeil(rows, std::max(slots / lanes, 1U))) *
         ring.dimension();
}

/// Rings for bits of one transform and as many batches take the same time, so of each such group
/// only the smallest that fits can be best. Each group rises in dimension.
std::vector<std::vector<Ring>> groupBitRings(const Target &target) {
  std::map<std::pair<unsigned, uint64_t>, std::vector<Ring>> padded;
  for (const Ring &ring : Ring::paddedRings())
    padded[{ring.logNttSize(), llvm::divideCeil(target.batch, ring.slots())}].push_back(ring);
  std::vector<std::vector<Ring>> groups;
  for (std::vector<Ring> &group : llvm::make_second_range(padded))
    std::ranges::sort(groups.emplace_back(std::move(group)), {}, &Ring::dimension);
  return groups;
}

class RingChooser {
public:
  RingChooser(const PipelineOptions &options, RingSearch search)
      : options{options, options.has(Optimization::TunedKeys), options.has(Optimization::Flooding)},
        traffic(options.traffic), search(search), fastest(search(this->options)),
        best{options, fastest ? fastest->price : Price()},
        toBeat(best.price.total(traffic.byteCost()) *
               (traffic.isMinimized ? 1 : kMostShareOfFastest)) {}

  [[nodiscard]] bool mayGain() const {
    return fastest && options.ring == 0 && fastest->price.microseconds < toBeat;
  }

  /// Tries the first of `rings` that fits.
  void attempt(std::vector<Ring> rings, SchemeKind scheme, uint32_t lanes) {
    std::erase_if(rings, [&](const Ring &ring) {
      return !options.allowsRing(ring.id()) || !mayWin(ring, lanes) ||
             (ring.isDecomposition() && (!runsOnDecompositionRings(scheme) || options.word != 32));
    });
    // The largest goes first, since most groups are too small altogether.
    if (!rings.empty() && fits(rings.back(), scheme))
      std::ignore = std::partition_point(rings.begin(), rings.end() - 1,
                                         [&](const Ring &ring) { return !fits(ring, scheme); });
  }

  [[nodiscard]] const RingChoice &choice() const { return best; }

private:
  /// By the least modulus and bytes that it could have. A ring for numbers has at most a slot in
  /// each dimension.
  [[nodiscard]] bool mayWin(const Ring &ring, uint32_t lanes) const {
    const auto &[price, known] = fastest.value();
    const double share =
        ring.isPadded() && known.ring.isPadded() ? kLeastPaddedShare : kLeastModulusShare;
    const double leastBits = share * log2Product(known.primes({known.ciphertextLimbs(), 0}));
    const uint32_t slots = known.holdsNumbers() ? ring.dimension() : ring.slots();
    const double leastBytes = share * price.bytes *
                              countCoefficients(ring, slots, lanes, options.batch) /
                              countCoefficients(known.ring, known.slots(), lanes, options.batch);
    return leastBits <= maxModulusBits(ring.dimension(), options.security) &&
           Price{price.microseconds, leastBytes}.total(traffic.byteCost()) < toBeat;
  }

  /// Also keeps it, if it is the best so far.
  bool fits(const Ring &ring, SchemeKind scheme) {
    SearchOptions pinned = options;
    pinned.setRing(Ring::spell(ring.id()));
    pinned.scheme = schemeName(scheme);
    pinned.insecure = false; // That would let a named ring be too small.
    const std::optional<RingTrial> trial = search(pinned);
    if (trial && trial->price.total(traffic.byteCost()) < toBeat) {
      pinned.insecure = options.insecure;
      best = {pinned, trial->price};
      toBeat = trial->price.total(traffic.byteCost());
    }
    return trial.has_value();
  }

  SearchOptions options;
  Traffic traffic;
  RingSearch search;
  std::optional<RingTrial> fastest;
  RingChoice best;
  double toBeat;
};

RingChoice chooseBitRing(ModuleOp placed, const Dataflow &graph, const PipelineOptions &options) {
  const Reuse reuse = fhe::readReuse(placed);
  const auto search = [&](const SearchOptions &each) -> std::optional<RingTrial> {
    const std::optional<Selection> found = searchParameters(graph, reuse, each);
    if (!found)
      return std::nullopt;
    return RingTrial{{found->time(), fileBytes(placed, graph, *found, each.batch)},
                     found->parameters};
  };
  RingChooser chooser(options, search);
  if (!chooser.mayGain())
    return chooser.choice();
  for (const Ring &ring : Ring::decompositionRings())
    chooser.attempt({ring}, options.levelledScheme(), 1);
  for (std::vector<Ring> &group : groupBitRings(options))
    chooser.attempt(std::move(group), options.levelledScheme(), 1);
  return chooser.choice();
}

RingChoice chooseNumberRing(ModuleOp placed, const NumberGraph &numbers,
                            const PipelineOptions &options) {
  // Where bootstraps go depends on the ring, so such a program keeps the fastest.
  if (mayGainByBootstraps(numbers, options))
    return {options, {}};
  const auto search = [&](const SearchOptions &each) -> std::optional<RingTrial> {
    const std::optional<NumberSelection> found = searchParameters(numbers, each);
    if (!found)
      return std::nullopt;
    return RingTrial{{found->cost, fileBytes(placed, numbers, *found, each.batch)},
                     found->parameters};
  };
  RingChooser chooser(options, search);
  if (!chooser.mayGain())
    return chooser.choice();
  std::vector<Ring> rings = Ring::powerOfTwoRings();
  if (suitsDecompositionRing(numbers))
    llvm::append_range(rings, Ring::decompositionRings());
  for (const Ring &ring : rings)
    for (const SchemeKind scheme : options.numberSchemes(numbers.hasReals))
      chooser.attempt({ring}, scheme, numbers.lanes);
  return chooser.choice();
}

} // namespace

RingChoice chooseRing(ModuleOp flat, const PipelineOptions &options) {
  const ScopedDiagnosticHandler silence(flat.getContext(), [](Diagnostic &) { return success(); });
  const Predictor::Copy copy = flat.clone();
  if (failed(runQuietly(
          *copy, [&](OpPassManager &passes) { addPlacement(passes, options, /*isTrial=*/true); })))
    return {options, {}};
  const FailureOr<fhe::Program> program = fhe::Program::read(*copy, fhe::Decided::Forms);
  if (failed(program))
    return {options, {}};
  if (program->ports == circuit::PortKind::Bits)
    return chooseBitRing(*copy, program->graph, options);
  const FailureOr<NumberGraph> numbers = fhe::readNumbers(*copy, *program);
  return failed(numbers) ? RingChoice{options, {}} : chooseNumberRing(*copy, *numbers, options);
}

} // namespace ringsmith
