// The ways to evaluate a circuit with exact functions. docs/integers.md compares them.
#pragma once

#include "passes/Model/exact/BitArithmetic.h"
#include "passes/Model/exact/Source.h"
#include "passes/Model/words/WordGates.h"

namespace ringsmith::exact {

/// The choices within a ring of numbers.
struct DigitForms {
  /// For each input port, as in `PortForm`. It counts only where digits are needed, and is 1 if it
  /// is missing.
  std::vector<uint32_t> digitBits;
  /// Each round of a tournament among the rows finds the best of 2^this many.
  uint32_t arityBits = 2;
  /// Whether wide outputs stay bits if they were found as bits, and so need no wide modulus.
  bool splitsOutputs = false;
  /// The input ports that come as digits even if words would do, since a file has them so.
  std::vector<uint32_t> keptPorts = {};

  auto operator<=>(const DigitForms &) const = default;
};

template <typename Circuit>
struct Held {
  Circuit circuit;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  size_t size; ///< The operations that were made, those that proved dead included.
};

// Each throws FormulaError if the form cannot hold the circuit, or needs over `mostSize`
// operations.

/// Every value as bits. If the circuit is over its rows, it has the further ports of a `RowFold`.
Held<TracedNetlist> holdInBits(const Source &source, Carries carries, size_t mostSize);
/// What is compared as digits, and all else as words.
Held<numbers::TracedFormula> holdInDigits(const Source &source, const DigitForms &forms,
                                          size_t mostSize);
/// `Max` and `Abs` as functions of reals, for a circuit that has no others and gives only reals of
/// them.
numbers::TracedFormula holdAsReals(const Source &source);

/// Whether `splitsOutputs` makes a difference to an output.
bool maySplit(const Source &source, size_t outputPort);

} // namespace ringsmith::exact
