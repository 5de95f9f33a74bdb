#pragma once

#include "runtime/program/Evaluation.h"
#include "runtime/program/InputMatch.h"
#include "runtime/program/Options.h"
#include "runtime/program/files/CiphertextStream.h"

#include <list>
#include <optional>

namespace ringsmith {

/// A ciphertext file that has been read, checked and left with an evaluation.
struct KeptFile {
  /// Reads all of `file`, which must fit the evaluation's program.
  KeptFile(Evaluation &evaluation, RecordReader &file);

  RecordReader head; ///< So that no evaluation parses the header again.
  std::vector<KeptInput> records;
  uint64_t digest;
};

using KeptFiles = std::map<size_t, const KeptFile *>;

/// The files that `eval` reads its ports from, matched to the program's ports. Failures throw
/// Error.
class EvalInputs {
public:
  /// The files must be under `key`, and satisfy `matchInputs`. Each of `renames` is OLD=NEW.
  /// A file that has an entry in `kept`, by its position, is only a name for that.
  EvalInputs(const Program &program, std::vector<InputFile> ciphertexts,
             std::optional<RowSource> publicRows, const std::vector<std::string> &renames,
             const KeyName &key, const KeptFiles &kept = {});

  [[nodiscard]] uint64_t rows() const { return runs.rows(); }
  [[nodiscard]] Header outputHeader(const std::string &fingerprint) const;

  /// A program may `record` and `overlapTransfers`. A library, whose host may use the device too,
  /// does neither.
  enum class Process { Own, Shared };
  /// Evaluates the whole files.
  void evaluate(Evaluation &evaluation, RecordWriter &output, Process process);

  /// For files that come in parts: they end after their uniform ports. Does what is done once.
  /// Refuses joined rows.
  void start(Evaluation &evaluation);
  /// Then evaluates any batch, from each file's records of it.
  void evaluateBatch(Evaluation &evaluation, Batch batch,
                     std::span<const std::span<const std::byte>> parts);

private:
  struct Source {
    explicit Source(InputFile input) : file(std::move(input)) {}
    Source(InputFile input, const KeptFile &kept)
        : file(std::move(input), kept.head), kept(&kept) {}
    RecordReader file;
    FileUse use;
    std::optional<CiphertextStream> stream;
    const KeptFile *kept = nullptr; ///< If there is one, there is no stream.
    size_t nextKept = 0;
  };

  void matchPublicRows(std::optional<RowSource> given, const std::string &rowsFrom);
  void checkBatchLimit(const std::string &rowsFrom) const;
  void evaluateOnce(Evaluation &evaluation);
  /// With `transfers`, the records only reach the device, and not yet their inputs.
  void loadSecrets(Evaluation &evaluation, Batch batch, Transfers *transfers = nullptr);
  void evaluateLoaded(Evaluation &evaluation, Batch batch) const;
  void load(Evaluation &evaluation, Source &source, std::span<const size_t> inputs, uint32_t rows,
            Transfers *transfers = nullptr) const;
  void evaluateOverlapping(Evaluation &evaluation, Transfers &transfers, RecordWriter &output);
  /// Each is for the files whose rows begin, or end, with that batch.
  void openStreams(Batch batch);
  void closeStreams(Batch batch);

  const Program &program;
  std::list<Source> sources;
  RowSource publicRows;
  RowRuns runs;
  std::map<uint64_t, const Source *> digests; ///< Those of the files that have been read.
};

/// The rows of the public ports. Throws Error if the circuit has none.
RowSource openPublicRows(const Program &program, InputFile file, const RowOptions &options);

} // namespace ringsmith
