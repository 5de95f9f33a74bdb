// Which ciphertexts of which files are the inputs of an evaluation.
#pragma once

#include "runtime/program/Fit.h"

#include <map>

namespace ringsmith {

/// What is taken from one file.
struct FileUse {
  static constexpr size_t kIgnored = SIZE_MAX;

  /// For each record, its index in `Manifest::inputs`, or `kIgnored`.
  std::vector<size_t> uniformInputs;
  std::vector<size_t> rowInputs;
  /// The batches of the evaluation that it gives. There are none if it gives only uniform ports.
  uint64_t firstBatch = 0;
  uint64_t endBatch = 0;

  [[nodiscard]] bool hasBatch(uint64_t index) const {
    return firstBatch <= index && index < endBatch;
  }
};

struct InputMatch {
  std::vector<FileUse> uses;   ///< For each file.
  std::optional<RowRuns> runs; ///< Nothing if every port is uniform or public.
  std::string rowsFrom;        ///< The files that have those rows, for a message.
};

/// Files that give the same ports are joined: their rows follow each other. Files that give other
/// ports stand beside them, and must have the same rows. `newNames` are those of `--rename`. Throws
/// Error unless that gives every secret port exactly once.
InputMatch matchInputs(const Program &program, std::span<const RecordReader *const> files,
                       const std::map<std::string, std::string> &newNames);

} // namespace ringsmith
