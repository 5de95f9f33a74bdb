// From rows in the clear to the slots of one batch.
#pragma once

#include "runtime/common/netlist/Evaluate.h"
#include "runtime/program/levelled/Session.h"

namespace ringsmith {

/// What `Scheme::encrypt` and `Scheme::encode` take, for several polynomials.
class Messages {
public:
  Messages(const Session &session, size_t count);

  const Word *operator[](size_t index) const { return &words[index * messageWords]; }

  /// Makes a message of each wire. Slots past the last row are 0.
  void packBits(const Rows &rows);
  /// `valueAt` is asked for every row of a batch, and every lane.
  void packNumbers(size_t index, const Encoding &encoding,
                   const std::function<const Number *(uint32_t row, uint32_t lane)> &valueAt);
  void packConstant(size_t index, const ConstantPlace &constant);
  /// Makes every slot 0.
  void clear(size_t index) { std::fill_n(&words[index * messageWords], messageWords, 0); }
  void randomize(size_t index, std::span<const SlotRange> slots, SecretRandom &random) {
    session.scheme->randomizeSlots(slots, random, &words[index * messageWords]);
  }

private:
  const Session &session;
  size_t messageWords;
  Buffer words;
};

/// A message for each ciphertext of `ports`, from one batch of their wires.
Messages packInputs(const Session &session, const ClearRows &rows,
                    std::span<const EncryptedPort> ports);

/// The values of `Manifest::plaintexts`, from the rows of the public ports.
class Plaintexts {
public:
  Plaintexts(const Program &program, const RowSource &publicRows);

  /// `rows` is one batch.
  std::shared_ptr<const Messages> pack(const Session &session, const ClearRows &rows, Batch batch);

  const uint64_t allRows;

private:
  struct Kept {
    std::shared_ptr<const Messages> messages;
    size_t rows = 0;
  };

  Messages compute(const Session &session, const ClearRows &rows, Batch batch);
  /// Throws Error if a value leaves a range that is not proved.
  void checkRanges(const NumberRows &rows, Batch batch);

  /// Without public ports, all batches of one size have the same.
  Kept full;
  Kept partial;
  std::optional<FormulaEvaluator> formula;
  std::vector<Number> padding; ///< The values where a slot carries no row.
};

} // namespace ringsmith
