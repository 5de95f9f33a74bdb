#include "runtime/common/manifest/BarrettSize.h"
#include "runtime/common/manifest/CompactTwiddleSize.h"
#include "runtime/common/manifest/Manifest.h"
#include "runtime/common/manifest/PackedSize.h"
#include "runtime/common/manifest/PublicKeyBasis.h"
#include "runtime/common/params/Lookup.h"
#include "runtime/common/params/Unsafe.h"
#include "runtime/common/params/bootstrap/Resources.h"

namespace ringsmith {
namespace {

/// The bytes of so many rows of one ciphertext of a port.
uint64_t recordBytes(const Manifest &manifest, uint32_t limbs, WireLayout layout, uint64_t rows) {
  if (!manifest.gates)
    return manifest.layout().batches(rows) * manifest.parameters.polys() *
           packedPolyBytes(manifest.parameters, {limbs, 0});
  return wireBytes<uint64_t>(*manifest.gates, layout, limbs, rows);
}

uint64_t inputBytes(const Manifest &manifest) {
  uint64_t bytes = 0;
  const std::vector<CiphertextPlace> inputs = manifest.encryptedInputs();
  auto place = inputs.begin();
  for (const Port &port : manifest.inputPorts)
    for (size_t i = 0;
         !port.isPublic && i < manifest.layout().ciphertexts(port.wires()) && place != inputs.end();
         ++i)
      bytes += recordBytes(manifest, place++->limbs, WireLayout::Fresh,
                           manifest.isUniform(port) ? 1 : manifest.statistics.batchRows);
  return bytes;
}

uint64_t outputBytes(const Manifest &manifest, uint64_t rows) {
  if (const std::optional<GateParameters> &gates = manifest.gates)
    return wireBytes<uint64_t>(*gates, gates->resultLayout(), manifest.sanitization.outputs.size(),
                               manifest.givesOneRow() ? 1 : rows);
  uint64_t bytes = 0;
  for (const SanitizedOutput &output : manifest.sanitization.outputs)
    bytes += recordBytes(manifest, output.limbs, WireLayout::Evaluated,
                         manifest.givesOneRow() ? 1 : rows);
  return bytes;
}

Footprint gateFootprint(const Manifest &manifest, const GateParameters &gates) {
  const uint64_t zeroKeyWords =
      evalKeyHasPublicKey(manifest.schemeName()) ? gates.publicKeyWords() : 0;
  return {gates.peakBytes(manifest.arenaUnits, manifest.widestLaunch),
          wireBytes<uint64_t>(gates, WireLayout::Evaluated, manifest.sanitization.outputs.size(),
                              manifest.givesOneRow() ? 1 : gates.rows),
          gates.secretKeyWords() * sizeof(uint32_t),
          gates.publicKeyWords() * sizeof(uint32_t),
          (zeroKeyWords + gates.evalKeyWords()) * sizeof(uint32_t),
          inputBytes(manifest),
          outputBytes(manifest, manifest.statistics.batchRows)};
}

/// What a composite ring and NTRU take beyond BGV on a prime ring.
uint64_t furtherBitBytes(const Parameters &parameters) {
  const Ring &ring = parameters.ring;
  const bool inverts = parameters.scheme == SchemeKind::Ntru;
  uint64_t units = inverts || ring.isComposite() ? kBarrettBlocks : 0;
  if (inverts)
    units += 4 * parameters.fullBasis().limbs();
  if (!ring.isComposite())
    return units * parameters.unitBytes();
  // Samples have up to twice the words, and each matrix of the slots about m / d columns of bits.
  return (units + 20) * parameters.unitBytes() +
         uint64_t{ring.slots()} * ring.index() / ring.slotDegree() / 3;
}

} // namespace

uint64_t overheadBytes(const Parameters &parameters, bool compactTwiddles) {
  const uint64_t unit = parameters.ring.unitWords();
  const uint64_t unitBytes = parameters.unitBytes();
  // Beside its twiddles, a limb has 2 units of staging, and those of `RingLwe`. On a power-of-two
  // ring, one more covers the tables of base conversion.
  const uint64_t limbs = parameters.fullBasis().limbs();
  constexpr uint64_t kCounterWords = 64 << 10; // Those of `gpu::Counters`.
  if (parameters.ring.isDecomposition()) {
    // A prime's tables, and its share of those of base conversion.
    constexpr uint64_t kPrimeTableWords = 48 << 10;
    return (kCounterWords + limbs * kPrimeTableWords) * parameters.wordBytes() +
           (11 * limbs + 40) * unitBytes;
  }
  const uint64_t twiddles = 2 * limbs * (compactTwiddles ? compactTwiddleEntries(unit) : unit);
  const uint64_t tableBytes = (kCounterWords + 2 * twiddles) * parameters.wordBytes();
  if (!parameters.ring.isPowerOfTwo())
    return tableBytes + (14 * limbs + 20) * unitBytes + furtherBitBytes(parameters);
  const uint64_t slotPrimes = parameters.slots() == 1 ? 0 : parameters.plain.size();
  return tableBytes + (11 * limbs + 6 * slotPrimes + 20) * unitBytes;
}

uint64_t sanitizerBytes(const Parameters &parameters, uint32_t limbs, size_t outputs,
                        uint32_t atOnce) {
  const Ring &ring = parameters.ring;
  const uint64_t nttUnits = uint64_t{limbs} * ring.nttUnits();
  // For each output: its keystream and small polynomials, its sums, and its values in NTT form.
  const uint64_t smallWords = (ring.isPowerOfTwo() ? 13 : ring.isPadded() ? 21 : 27) + limbs;
  const uint64_t units = 2 * limbs + (isApproximate(parameters.scheme) ? 8 : 5) * nttUnits;
  const uint64_t eachWords =
      smallWords * (ring.isPadded() ? ring.index() : ring.unitWords()) + units * ring.unitWords();
  constexpr uint64_t kTableWords = 2048;
  return (atOnce * eachWords + 2 * nttUnits * ring.unitWords() + 4 * (outputs + 2) * limbs +
          kTableWords) *
         parameters.wordBytes();
}

uint32_t Manifest::outputLimbs() const {
  return outputs.empty() ? 1 : std::ranges::max(outputs, {}, &CiphertextPlace::limbs).limbs;
}

uint32_t Manifest::sanitizedAtOnce() const {
  constexpr uint64_t kMostBytes = 64 << 20; // Enough work to hide the cost of a launch.
  const uint64_t fitting = kMostBytes / sanitizerBytes(parameters, outputLimbs(), 0, 1);
  return sanitization.isFrugal ? 1
                               : std::clamp<uint64_t>(std::min<uint64_t>(fitting, outputs.size()),
                                                      1, kMostSanitizedAtOnce);
}

uint64_t Manifest::resultUnits() const {
  uint64_t units = 0;
  for (const SanitizedOutput &output : sanitization.outputs)
    units += uint64_t{parameters.polys()} * output.limbs;
  return units;
}

Footprint footprint(const Manifest &manifest) {
  if (manifest.gates)
    return gateFootprint(manifest, *manifest.gates);
  const Parameters &parameters = manifest.parameters;
  Footprint sizes;
  sizes.peakBytes =
      (uint64_t{manifest.arenaUnits} + manifest.totalUnits()) * parameters.unitBytes() +
      overheadBytes(parameters, manifest.compactTwiddles);
  sizes.peakBytes += lookup::deviceBytes(parameters) + bootstrap::deviceBytes(parameters) +
                     sanitizerBytes(parameters, manifest.outputLimbs(), manifest.outputs.size(),
                                    manifest.sanitizedAtOnce());
  if (manifest.sumsLanes()) // The order in which each rotation takes the words of a limb.
    sizes.peakBytes += parameters.circuitKeys().size() * parameters.unitBytes();
  sizes.hostBytes = manifest.hostUnits * parameters.unitBytes();
  (manifest.sanitization.isFrugal ? sizes.hostBytes : sizes.peakBytes) +=
      manifest.resultUnits() * parameters.unitBytes();
  sizes.evalKeyBytes = lookup::keyBytes(parameters);
  sizes.secretKeyBytes = parameters.ring.dimension() * parameters.wordBytes();
  sizes.publicKeyBytes = packedPolyBytes(parameters, publicKeyBasis(parameters));
  if (evalKeyHasPublicKey(manifest.schemeName()))
    sizes.evalKeyBytes += sizes.publicKeyBytes;
  for (const KeyShape &key : parameters.keys)
    sizes.evalKeyBytes += key.digits(key.basis.chain) * packedPolyBytes(parameters, key.basis);
  sizes.inputBytes = inputBytes(manifest);
  sizes.outputBytes = outputBytes(manifest, manifest.statistics.batchRows);
  return sizes;
}

} // namespace ringsmith
