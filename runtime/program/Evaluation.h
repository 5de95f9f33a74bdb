#pragma once

#include "runtime/program/Decryption.h"

namespace ringsmith {

/// A ciphertext that stays with an evaluation, which must outlive it. A call is a `loadInput` of
/// it.
using KeptInput = std::function<void(size_t input, uint32_t rows)>;
using NextRecord = std::function<CiphertextRecord()>;

/// Moves the ciphertexts of one batch while another is evaluated.
class Transfers {
public:
  /// Waits for what is being written, so the file must outlive this.
  virtual ~Transfers() = default;

  /// Sets a record of the next batch aside on the device, without waiting for the evaluation.
  virtual void receive(size_t input, CiphertextRecord record) = 0;
  /// A `loadInput` of all that have been received.
  virtual void loadReceived() = 0;
  /// A `writeOutputs` that returns once they have left the device.
  virtual void send(RecordWriter &file) = 0;
  /// Waits until all is written, and throws what writing threw.
  virtual void finish() = 0;
};

/// What a server does on a device. Failures throw Error.
///
/// An evaluation is `start`, the uniform inputs and `evaluateOnce`; and then for each batch its
/// inputs, secret and public, and `evaluate`.
class Evaluation {
public:
  virtual ~Evaluation() = default;

  virtual void readEvalKey(RecordReader &file) = 0;
  /// For `run` and `bench`: makes all three keys and uses them, without a file. The secret goes to
  /// the device's `KeyHolder`.
  virtual void makeKeys() = 0;
  /// After `makeKeys`: for the results, as they lie on the device.
  [[nodiscard]] virtual std::unique_ptr<Decryption> startDecrypting(uint64_t rows) = 0;

  /// Reads the rows of the public ports only if `needsAllPublicRows`.
  virtual void start(const RowSource &publicRows) = 0;
  /// Each of the next two gives secret inputs. `input` indexes `Manifest::inputs`.
  virtual void loadInput(size_t input, const CiphertextRecord &record, uint32_t rows) = 0;
  /// `rows` is one batch, with the written values of `group`.
  virtual void encryptInputs(const ClearRows &rows, const InputGroup &group) = 0;
  virtual void loadPublicInputs(const ClearRows &rows, Batch batch) = 0;
  /// Holds the records of one batch of `ports`, in the form from which they load fastest.
  [[nodiscard]] virtual std::vector<KeptInput> keepInputs(std::span<const EncryptedPort> ports,
                                                          const NextRecord &next);

  /// Makes the launches that depend on uniform inputs alone.
  virtual void evaluateOnce() = 0;
  /// Shows progress. This and the next two may return early.
  virtual void computeOutputs(Batch batch) = 0;
  /// Sanitizes the batch's outputs, if it has any.
  virtual void makeResults(Batch batch) = 0;
  void evaluate(Batch batch) {
    computeOutputs(batch);
    makeResults(batch);
  }
  /// Evaluates, and prints measured and predicted noise on standard error.
  virtual void evaluateTracingNoise(Batch batch) = 0;
  /// Evaluates, and returns seconds by kind of kernel.
  [[nodiscard]] virtual Profile profile(Batch batch) = 0;
  /// The time of each step of the look-ups since the last call.
  [[nodiscard]] virtual Profile takeLookupSeconds() { return {}; }
  /// Prepares for faster evaluations from now on, if the device has a way. Not for a library: while
  /// a CUDA graph is recorded, any thread that synchronizes the device fails, and spoils the graph.
  virtual void record() = 0;
  virtual void writeOutputs(RecordWriter &file) = 0;
  /// Null if the device would gain nothing by them, or has no room.
  [[nodiscard]] virtual std::unique_ptr<Transfers> overlapTransfers() { return nullptr; }

  /// For a circuit over its rows: replaces the totals so far by `totals`, and returns them. They
  /// lie as `Manifest::totalLimbs` says, or are the states of a `RowFold` for runs of rows, in
  /// order.
  virtual std::vector<Word> exchangeTotals(std::span<const Word> totals) = 0;
};

/// Whether the circuit sums something that is public over its rows.
bool needsAllPublicRows(const Program &program);

/// One line of `run --trace-noise`, with both sizes as logarithms.
void printNoise(uint32_t limbs, double measured, double predicted, std::string_view mark);

} // namespace ringsmith
