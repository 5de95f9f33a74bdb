#include "passes/Model/levelled/TargetSearch.h"

#include "passes/Model/levelled/PlainModulus.h"
#include "runtime/common/params/Unsafe.h"
#include "runtime/common/support/Error.h"

namespace ringsmith {
namespace {

/// `mayDecompose` is whether the program could gain from a decomposition ring that is not named.
std::vector<Ring> allowedRings(const Target &target, bool forNumbers, bool mayDecompose) try {
  const bool canDecompose = runsOnDecompositionRings(target.levelledScheme()) && target.word == 32;
  if (target.ring != 0) {
    const Ring named(target.ring);
    const bool suits = named.isDecomposition() ? canDecompose : named.isPowerOfTwo() == forNumbers;
    return suits ? std::vector{named} : std::vector<Ring>();
  }
  std::vector<Ring> rings = forNumbers ? Ring::powerOfTwoRings() : Ring::paddedRings();
  if (canDecompose && mayDecompose && !target.isCyclotomic)
    rings.insert(rings.end(), Ring::decompositionRings().begin(), Ring::decompositionRings().end());
  return rings;
} catch (const Error &) {
  return {}; // There is no such ring, as fhe-select-parameters will say.
}

/// A ring that is named under `--insecure` is made secure if it can be.
template <typename Request>
auto searchSecureFirst(Request request, const SearchOptions &options) {
  request.protection.privacyBits = options.flood ? kCircuitPrivacyBits : 0;
  auto selection = selectParameters(request);
  if (!selection && options.insecure && options.ring != 0) {
    request.securityBits = 0;
    selection = selectParameters(request);
  }
  return selection;
}

} // namespace

std::optional<Selection> searchParameters(const Dataflow &graph, const Reuse &reuse,
                                          const SearchOptions &options) {
  const std::vector<Ring> rings = allowedRings(options, false, true);
  if (rings.empty() || !computesOnBits(options.levelledScheme()))
    return std::nullopt;
  const std::vector<uint32_t> levels = switchLevels(graph);
  // No limit on the modulus would make an unsafe scheme secure.
  const bool isUnlimited = options.ring != 0 && !whyUnsafe(options.scheme).empty();
  return searchSecureFirst(SelectionRequest{options.levelledScheme(), graph, levels, rings,
                                            options.batch, isUnlimited ? 0 : options.security,
                                            options.tuneKeys, reuse},
                           options);
}

std::optional<NumberSelection> searchParameters(const NumberGraph &numbers,
                                                const SearchOptions &options, unsigned easedBits) {
  NumberRequest request{numbers,
                        options.numberSchemes(numbers.hasReals),
                        allowedRings(options, true, suitsDecompositionRing(numbers)),
                        options.batch,
                        options.security,
                        options.tuneKeys,
                        easedBits,
                        options.word};
  if (request.schemes.empty() || request.rings.empty())
    return std::nullopt;
  return searchSecureFirst(std::move(request), options);
}

} // namespace ringsmith
