// The answers that a step gives to the passes. Steps.td has the questions.
#pragma once

#include "runtime/common/params/Parameters.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace ringsmith::exec {

enum class Form : uint32_t;

/// What is left out may be anything. A step without results works on memory, and never on values.
struct Signature {
  std::optional<size_t> operands = {};
  std::optional<Form> from = {};
  std::optional<size_t> results = {};
  std::optional<Form> to = {};
  std::optional<size_t> weights = {};
};

struct StepTraits {
  /// Where it comes among the work of one level, which is how `exec-fuse` lines up its kernels.
  enum class Turn : uint8_t { Pointwise, Transform, KeySwitch, ModSwitch };

  Turn turn = Turn::KeySwitch;
  bool sharesTwiddles = true; ///< Whether the GPU takes its instances in groups.
  bool followsRows = false;   ///< Whether it differs between batches, even on the same operands.
  bool addsToTotal = false;
  bool restoresLimbs = false; ///< Whether its results start a new chain of levels.
  bool hasRaggedRows = false; ///< Whether its instances have rows of several lengths.
};

/// The counts that `RingModel` and `lookupTime` put a price on.
struct Work {
  uint32_t transforms = 0;  ///< NTTs of one limb, outside its key switches.
  double moves = 0;         ///< Units read or written, outside those and the NTTs.
  uint32_t transfers = 0;   ///< Units between host and device.
  uint32_t keySwitches = 0; ///< They share one ModUp.
  Basis keyBasis = {};      ///< The basis of those key switches.
  bool startsInNtt = false; ///< Whether an inverse NTT comes before that ModUp.
  uint32_t rotations = 0;
  uint32_t luts = 0;    ///< That each row is looked up in.
  uint32_t kernels = 1; ///< For the whole launch, unless it has key switches.
};

struct RuntimeCall {
  llvm::StringRef function;
  llvm::SmallVector<uint32_t> arguments = {}; ///< After the evaluation, the table and the count.
  llvm::SmallVector<int32_t> preamble = {};   ///< What the operand table has before the rows.
};

} // namespace ringsmith::exec
