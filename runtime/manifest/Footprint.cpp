#include "runtime/manifest/Manifest.h"

namespace ringsmith {

uint64_t overheadBytes(const Parameters &parameters) {
  const uint64_t unitBytes = parameters.ring.unitWords() * sizeof(Word);
  return (18 * parameters.fullBasis().limbs() + 20) * unitBytes;
}

Footprint footprint(const Manifest &manifest) {
  const Parameters &parameters = manifest.parameters;
  const uint64_t limbBytes = parameters.ring.dimension() * sizeof(Word);
  const uint64_t slots = parameters.ring.slots();
  const uint64_t batches = (manifest.statistics.batchRows + slots - 1) / slots;
  Footprint sizes;
  sizes.peakBytes = uint64_t{manifest.arenaUnits} * parameters.ring.unitWords() * sizeof(Word) +
                    overheadBytes(parameters);
  sizes.secretKeyBytes = limbBytes;
  sizes.publicKeyBytes = parameters.chain.size() * limbBytes;
  for (const KeyShape &key : parameters.keys)
    sizes.evalKeyBytes += key.digits(key.basis.chain) * key.basis.limbs() * limbBytes;
  for (const CiphertextPlace &input : manifest.inputs)
    sizes.inputBytes += batches * 2 * input.limbs * limbBytes;
  for (const CiphertextPlace &output : manifest.outputs)
    sizes.outputBytes += batches * 2 * output.limbs * limbBytes;
  return sizes;
}

} // namespace ringsmith
