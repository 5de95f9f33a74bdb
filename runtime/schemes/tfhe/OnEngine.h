// TFHE on any set and a given engine, for tests and benchmarks. Nothing checks the engine.
#pragma once

#include "runtime/schemes/GateScheme.h"
#include "runtime/schemes/tfhe/Engine.h"
#include "runtime/schemes/tfhe/TableLookup.h"

namespace ringsmith::tfhe {

std::unique_ptr<GateScheme> gatesOn(std::shared_ptr<Engine> engine, const TfheParameters &set,
                                    SecretRandom random);

std::unique_ptr<TableLookup> lookupOn(std::shared_ptr<Engine> engine, const TfheParameters &set,
                                      uint32_t sourceDimension, Gadget gadget, uint32_t mostAtOnce,
                                      SecretRandom random);

} // namespace ringsmith::tfhe
