#include "passes/Model/Target.h"

#include "runtime/common/support/Error.h"

namespace ringsmith {

void Target::validate() const {
  if (batch == 0 || batch > UINT32_MAX || (security != 128 && security != 192 && security != 256))
    throw Error(Status::BadUsage,
                "the batch must be 1 to 2^32 - 1 rows, and security 128, 192 or 256 bits");
  if (namesScheme() && !findScheme(scheme) && !findGateScheme(scheme))
    throw Error(Status::BadUsage, "there is no scheme '" + scheme + "'");
}

constexpr std::string_view kCyclotomic = "cyclotomic";

void Target::setRing(std::string_view text) {
  isCyclotomic = text == kCyclotomic;
  ring = isCyclotomic || text == "0" ? 0 : Ring::parseId(text);
}

std::string Target::ringOption() const {
  return isCyclotomic ? std::string(kCyclotomic) : Ring::spell(ring);
}

SchemeKind Target::levelledScheme() const { return findScheme(scheme).value_or(SchemeKind::Bgv); }

GateSchemeKind Target::gateScheme() const {
  return findGateScheme(scheme).value_or(GateSchemeKind::Tfhe);
}

std::vector<SchemeKind> Target::numberSchemes(bool hasReals) const {
  if (!namesScheme())
    return hasReals ? std::vector{SchemeKind::Ckks} : std::vector{SchemeKind::Bgv, SchemeKind::Bfv};
  const std::optional<SchemeKind> named = findScheme(scheme);
  if (named && computesOnNumbers(*named) && (!hasReals || isApproximate(*named)))
    return {*named};
  return {};
}

CandidateSchemes findCandidates(const Target &target, uint32_t multiplicativeDepth) {
  // At this depth BGV fits a ring, and takes under 1 ms for an AND of a whole batch. So many rows
  // take TFHE 15 ms for each bootstrap.
  constexpr uint32_t kShallow = 64;
  constexpr uint64_t kManyRows = 1024;
  constexpr unsigned kTfheSecurity = 128;
  if (findGateScheme(target.scheme))
    return {.levelled = false, .gates = true};
  return {.levelled = true,
          .gates = !target.namesScheme() && target.ring == 0 && target.security == kTfheSecurity &&
                   (multiplicativeDepth > kShallow || target.batch < kManyRows)};
}

} // namespace ringsmith
