#pragma once

#include "passes/Model/gates/Fold.h"
#include <functional>

namespace ringsmith::gates {

struct MappingRequest {
  GateSchemeKind scheme;
  uint32_t ring; ///< 0 for any of `defaultRings`.
  uint64_t rows;
  Folding folding = {};
  State state = {};
  bool handsOver = false; ///< Whether its results may come back as its inputs.

  auto operator<=>(const MappingRequest &) const = default;
};

struct Choice {
  GateParameters parameters;
  GateProgram program;
  double microseconds; ///< For all the rows, on the reference card.
};

/// The mapping of a `SecretPart` that evaluates the rows soonest, if any fails rarely enough.
/// Throws Error if the scheme has no such ring.
std::optional<Choice> chooseMapping(const Netlist &secretPart, const MappingRequest &request);

/// Refreshes each output that is noisier than an input may be. If they are handed over, also each
/// that no bootstrap has made: it would gather noise on every way through the program.
void refreshOutputs(Choice &choice, uint64_t rows, bool handsOver);

/// The device memory that it takes with so many rows in a batch.
uint64_t peakBytes(const Choice &choice, uint32_t batchRows);

/// The size of equal batches, of at most `most` rows each, that hold `rows`.
uint32_t evenBatchRows(uint64_t rows, uint32_t most);
/// The greatest such size for which `bytesOf` is within `limit`, or else 1.
uint32_t batchRowsWithin(uint64_t rows, uint32_t most, uint64_t limit,
                         const std::function<uint64_t(uint32_t)> &bytesOf);

} // namespace ringsmith::gates
