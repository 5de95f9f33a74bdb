// The keys of a bootstrap, as records. Each of the two is a seed for its masks, then its bodies.
#pragma once

#include "runtime/rlwe/KeyRecords.h"
#include "runtime/rlwe/Random.h"
#include "runtime/schemes/tfhe/Engine.h"

namespace ringsmith::tfhe {

/// Row level * dimension + i encrypts word i of `from`, times that level's power of the gadget,
/// under `shortKey`.
void writeSwitchKey(const TfheParameters &set, std::span<const uint32_t> from, Gadget gadget,
                    std::span<const uint32_t> shortKey, SecretRandom &random,
                    const RecordSink &sink);
/// `to` has room for whole tiles of `switchColumns`.
void readSwitchKey(const TfheParameters &set, uint32_t rows, const RecordSource &source,
                   Engine &engine, uint32_t *to);

/// Step i is a GGSW encryption of bit i of `shortKey` under `glweKey`.
void writeRotationKey(const TfheParameters &set, std::span<const uint32_t> shortKey,
                      std::span<const uint32_t> glweKey, SecretRandom &random,
                      const RecordSink &sink);
/// `to` has room for `stepDoubles` for each step.
void readRotationKey(const TfheParameters &set, const RecordSource &source, Engine &engine,
                     double *to);

PublicSeed writeFreshSeed(const RecordSink &sink);
PublicSeed readSeed(const RecordSource &source);

} // namespace ringsmith::tfhe
