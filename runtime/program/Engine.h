#pragma once

#include "runtime/program/Options.h"
#include "runtime/program/RowSource.h"
#include "runtime/program/files/Records.h"
#include "runtime/rlwe/SecretKey.h"

namespace ringsmith {

/// A client needs no memory for evaluation.
enum class Role { Client, Evaluator };

/// Decrypts ciphertext after ciphertext and batch after batch into rows. Any call throws Error if a
/// decryption cannot be trusted.
class Decryption {
public:
  virtual ~Decryption() = default;

  /// The ports as their values are to be printed.
  [[nodiscard]] virtual const std::vector<Port> &ports() const = 0;
  /// Takes the next record of a `CiphertextStream`.
  virtual void add(const CiphertextRecord &record) = 0;
  /// Takes the results of the batch just evaluated.
  virtual void addOutputs() = 0;
  /// After the last ciphertext of a batch: its rows.
  [[nodiscard]] virtual ClearRows takeBatch() = 0;
};

/// A ciphertext that stays with an engine, which must outlive it. A call is a `loadInput` of it.
using KeptInput = std::function<void(size_t input, uint32_t rows)>;

/// A program on an open device: all that the commands know of its scheme. Failures throw Error.
///
/// An evaluation is `start`, the uniform inputs and `evaluateOnce`; and then for each batch its
/// inputs, secret and public, and `evaluate`.
class Engine {
public:
  virtual ~Engine() = default;

  /// The processor or card, in words.
  [[nodiscard]] virtual std::string description() const = 0;
  [[nodiscard]] virtual size_t peakBytes() const = 0;
  virtual void synchronize() = 0;

  [[nodiscard]] virtual SecretKey drawSecretKey() = 0;
  /// Needed to make other keys and to decrypt.
  virtual void useSecretKey(const SecretKey &key) = 0;
  virtual void writePublicKey(RecordWriter &file) = 0;
  virtual void writeEvalKey(RecordWriter &file) = 0;
  /// From now on, encryption takes this key rather than the secret one.
  virtual void readPublicKey(RecordReader &file) = 0;

  /// Whether encryption under the key in use gives ciphertexts with seeds.
  [[nodiscard]] virtual bool makesSeeds() const { return false; }
  /// `rows` is one batch, with the written values of `ports`.
  virtual void encrypt(const ClearRows &rows, std::span<const EncryptedPort> ports,
                       RecordWriter &file) = 0;
  /// For the ciphertexts that `header` describes, which `source` names in an error.
  [[nodiscard]] virtual std::unique_ptr<Decryption> startDecrypting(const Header &header,
                                                                    std::string source) = 0;

  // The rest is for the role `Evaluator`.

  virtual void readEvalKey(RecordReader &file) = 0;
  /// Makes all three keys and uses them, without a file.
  virtual void makeKeys() = 0;

  /// Reads the rows of the public ports only if `needsAllPublicRows`.
  virtual void start(const RowSource &publicRows) = 0;
  /// Each of the next two gives secret inputs. `input` indexes `Manifest::inputs`.
  virtual void loadInput(size_t input, const CiphertextRecord &record, uint32_t rows) = 0;
  /// `rows` is one batch, with the written values of `group`.
  virtual void encryptInputs(const ClearRows &rows, const InputGroup &group) = 0;
  virtual void loadPublicInputs(const ClearRows &rows, Batch batch) = 0;
  /// Holds a record in the form from which it loads fastest.
  [[nodiscard]] virtual KeptInput keepInput(CiphertextRecord record) {
    return [this, kept = std::move(record)](size_t input, uint32_t rows) {
      loadInput(input, kept, rows);
    };
  }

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
  virtual void writeOutputs(Batch batch, RecordWriter &file) = 0;

  /// For a circuit over its rows: replaces the totals so far by `totals`, and returns them. They
  /// lie as `Manifest::totalLimbs` says, or are the states of a `RowFold` for runs of rows, in
  /// order.
  virtual std::vector<Word> exchangeTotals(std::span<const Word> totals) = 0;
};

/// Whether the circuit sums something that is public over its rows.
bool needsAllPublicRows(const Program &program);

/// `program` must outlive the result.
std::unique_ptr<Engine> openEngine(const Program &program, DeviceChoice device, Role role);

/// Gives the written values of what `wires` decrypts, if any port has a form.
std::unique_ptr<Decryption> joiningParts(std::unique_ptr<Decryption> wires);

/// Throws the Error of a port whose values in `batch` cannot be trusted.
[[noreturn]] void refuseDecryption(const std::string &source, const Port &port, Batch batch,
                                   const std::string &reason);

/// Throws the Error of a batch in which a value left a range that is not proved.
[[noreturn]] void refuseBreach(const std::string &source, Batch batch, bool isOfAllRows);

/// One line of `run --trace-noise`, with both sizes as logarithms.
void printNoise(uint32_t limbs, double measured, double predicted, std::string_view mark);

} // namespace ringsmith
