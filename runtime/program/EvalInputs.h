#pragma once

#include "runtime/program/Engine.h"
#include "runtime/program/Fit.h"
#include "runtime/program/files/CiphertextStream.h"

#include <list>
#include <optional>

namespace ringsmith {

/// The files that `eval` reads its ports from, matched to the program's ports. Failures throw
/// Error.
class EvalInputs {
public:
  /// Every port must arrive exactly once, under `key`, with the same number of rows. Each of
  /// `renames` is OLD=NEW.
  EvalInputs(const Program &program, std::vector<InputFile> ciphertexts,
             std::optional<RowSource> publicRows, const std::vector<std::string> &renames,
             const KeyName &key);

  [[nodiscard]] uint64_t rows() const { return rowCount; }

  /// Evaluates the whole files. `mayRecord` allows `Engine::record`.
  void evaluate(Engine &engine, RecordWriter &output, bool mayRecord);

  /// For files that come in parts: they end after their uniform ports. Does what is done once.
  void start(Engine &engine);
  /// Then evaluates any batch, from each file's records of it.
  void evaluateBatch(Engine &engine, Batch batch,
                     std::span<const std::span<const std::byte>> parts);

private:
  struct Source {
    explicit Source(InputFile input) : file(std::move(input)) {}
    RecordReader file;
    /// For each record, its index in `Manifest::inputs`.
    std::vector<size_t> uniformInputs;
    std::vector<size_t> rowInputs;
    std::optional<CiphertextStream> stream;
  };

  void matchPorts();
  void matchRows(uint64_t count, const std::string &name);
  void matchPublicRows(std::optional<RowSource> given);
  void evaluateOnce(Engine &engine);
  void evaluateLoading(Engine &engine, Batch batch);
  void load(Engine &engine, Source &source, std::span<const size_t> inputs, uint32_t rows) const;
  void finishStreams();
  void rewindStreams();

  const Program &program;
  std::map<std::string, std::string> newNames;
  std::list<Source> sources;
  RowSource publicRows;
  uint64_t rowCount = 0;
  std::string rowsFrom;
};

/// The rows of the public ports. Throws Error if the circuit has none.
RowSource openPublicRows(const Program &program, InputFile file, const RowOptions &options);

} // namespace ringsmith
