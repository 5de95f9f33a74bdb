#include "runtime/common/params/GateParameters.h"

#include "runtime/common/params/GentryHalevi.h"
#include "runtime/common/params/TorusPacking.h"
#include "runtime/common/support/Error.h"

#include <algorithm>

namespace ringsmith {
namespace {

/// What `GateParameters` tells of one set of one scheme.
struct Facts {
  const char *title;
  uint32_t dimension;
  double log2Modulus;
  unsigned securityBits;
  uint32_t mostRows;
  uint64_t secretKeyWords;
  uint64_t publicKeyWords;
  uint64_t evalKeyWords;
  uint64_t ciphertextWords;
  std::vector<std::pair<const char *, uint32_t>> fields;
};

const TfheParameters &torusSetOf(uint32_t ring) {
  if (const TfheParameters *set = findTfheParameters(ring))
    return *set;
  std::string known;
  for (const TfheParameters &set : tfheParameterSets())
    known += (known.empty() ? "" : ", ") + std::to_string(set.ring());
  throw Error(Status::BadInput, "TFHE has no parameter set with the ring " + std::to_string(ring) +
                                    "; its rings are " + known);
}

Facts factsOf(const TfheParameters &set) {
  Facts facts{.title = "TFHE",
              .dimension = set.width(),
              .log2Modulus = static_cast<double>(set.modulusBits),
              .securityBits = set.securityBits,
              .mostRows = set.degree,
              .secretKeyWords =
                  set.width() + set.lweDimension + (set.packsResults() ? tfhe::packing::kWidth : 0),
              .publicKeyWords = tfhe::kSeedWords + set.rank * tfhe::bodyWords(set),
              .evalKeyWords = set.lookupKeyWords(set.width(), set.keySwitch) +
                              (set.packsResults() ? tfhe::packing::keyWords(set) : 0),
              .ciphertextWords = set.width() + 1,
              .fields = {{"lwe_dimension", set.lweDimension},
                         {"glwe_rank", set.rank},
                         {"modulus_bits", set.modulusBits},
                         {"bootstrap_base_bits", set.bootstrap.baseBits},
                         {"bootstrap_levels", set.bootstrap.levels},
                         {"key_switch_base_bits", set.keySwitch.baseBits},
                         {"key_switch_levels", set.keySwitch.levels},
                         {"cells", set.cells}}};
  if (set.isMultiBit)
    facts.fields.emplace_back("group_bits", tfhe::kGroupBits);
  return facts;
}

Facts factsOf(const gentry_halevi::Set &set) {
  using namespace gentry_halevi;
  const uint64_t words = set.words();
  return {.title = "Gentry-Halevi",
          .dimension = set.dimension,
          .log2Modulus = set.log2Modulus(),
          .securityBits = 0,
          .mostRows = 1,
          .secretKeyWords = 3 * words,
          .publicKeyWords = 2 * words,
          .evalKeyWords = (1 + kBlocks * (1 + set.selectors())) * words,
          .ciphertextWords = words,
          .fields = {{"coefficient_bits", kCoefficientBits},
                     {"number_words", set.words()},
                     {"blocks", kBlocks},
                     {"block_rows", set.rows},
                     {"block_columns", set.columns}}};
}

Facts factsOf(const GateParameters &parameters) {
  return parameters.scheme == GateSchemeKind::Tfhe
             ? factsOf(torusSetOf(parameters.ring))
             : factsOf(gentry_halevi::findSet(parameters.ring));
}

} // namespace

std::string_view schemeName(GateSchemeKind scheme) {
  return scheme == GateSchemeKind::Tfhe ? "tfhe" : "gentry-halevi";
}

std::optional<GateSchemeKind> findGateScheme(std::string_view name) {
  for (const GateSchemeKind scheme : {GateSchemeKind::Tfhe, GateSchemeKind::GentryHalevi})
    if (name == schemeName(scheme))
      return scheme;
  return std::nullopt;
}

uint32_t GateParameters::dimension() const { return factsOf(*this).dimension; }
double GateParameters::log2Modulus() const { return factsOf(*this).log2Modulus; }
unsigned GateParameters::securityBits() const { return factsOf(*this).securityBits; }
uint32_t GateParameters::mostRows() const { return factsOf(*this).mostRows; }
uint64_t GateParameters::secretKeyWords() const { return factsOf(*this).secretKeyWords; }
uint64_t GateParameters::publicKeyWords() const { return factsOf(*this).publicKeyWords; }
uint64_t GateParameters::evalKeyWords() const { return factsOf(*this).evalKeyWords; }

WireLayout GateParameters::resultLayout() const {
  return scheme == GateSchemeKind::Tfhe && torusSetOf(ring).packsResults() ? WireLayout::Packed
                                                                           : WireLayout::Evaluated;
}

uint64_t GateParameters::batchBytes(WireLayout layout, uint64_t wires, uint32_t usedRows) const {
  return layout == WireLayout::Packed ? tfhe::packing::fileBytes(wires * usedRows)
                                      : wires * recordWords(layout, usedRows) * sizeof(uint32_t);
}

uint64_t GateParameters::recordWords(WireLayout layout, uint32_t usedRows) const {
  if (layout == WireLayout::Packed)
    return uint64_t{usedRows} * (tfhe::packing::kWidth + 1);
  const uint64_t words = factsOf(*this).ciphertextWords;
  const bool sharesMask = scheme == GateSchemeKind::Tfhe && layout == WireLayout::Fresh;
  return sharesMask ? words - 1 + usedRows : usedRows * words;
}

uint64_t GateParameters::peakBytes(uint32_t wires, uint32_t gates) const {
  if (scheme == GateSchemeKind::GentryHalevi)
    return gentry_halevi::findSet(ring).deviceBytes(wires);
  const TfheParameters &set = torusSetOf(ring);
  const auto atOnce = static_cast<uint32_t>(
      std::clamp<uint64_t>(uint64_t{gates} * rows,
                           set.packsResults() ? tfhe::packing::kMostAtOnce : 0, tfhe::kMostAtOnce));
  const uint64_t words =
      wires * recordWords(WireLayout::Evaluated, rows) + recordWords(WireLayout::Fresh, rows);
  return words * sizeof(uint32_t) + set.lookupBytes(set.width(), set.keySwitch, atOnce) +
         (set.packsResults() ? tfhe::packing::deviceBytes(set) : 0);
}

std::vector<std::pair<const char *, uint32_t>> GateParameters::setFields() const {
  return factsOf(*this).fields;
}

void GateParameters::validate() const {
  const Facts facts = factsOf(*this);
  if (rows == 0 || rows > facts.mostRows)
    throw Error(
        Status::BadInput,
        std::string("a batch of ") + facts.title + " on the ring " + std::to_string(ring) +
            " has " +
            (facts.mostRows == 1 ? "1 row" : "1 to " + std::to_string(facts.mostRows) + " rows") +
            ", not " + std::to_string(rows));
}

} // namespace ringsmith
