// The keys of a bootstrap, as records. Each is a seed for its masks, then its bodies.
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

/// GGSW encryptions under `glweKey`: of each bit of `shortKey`, or on a multi-bit set, for each
/// group and pattern, of whether the group has that pattern.
void writeRotationKey(const TfheParameters &set, std::span<const uint32_t> shortKey,
                      std::span<const uint32_t> glweKey, SecretRandom &random,
                      const RecordSink &sink);
/// `to` has room for `ggswDoubles` for each of them.
void readRotationKey(const TfheParameters &set, const RecordSource &source, Engine &engine,
                     double *to);

/// As `writeSwitchKey`, but each row is a GLWE ciphertext under `packingKey`, with its message in
/// the last coefficient.
void writePackingKey(std::span<const uint32_t> from, std::span<const uint32_t> packingKey,
                     SecretRandom &random, const RecordSink &sink);
/// `rows` are whole tiles.
void readPackingKey(uint32_t rows, const RecordSource &source, Engine &engine, uint32_t *to);

PublicSeed writeFreshSeed(const RecordSink &sink);
PublicSeed readSeed(const RecordSource &source);

} // namespace ringsmith::tfhe
