// What the compiler tells the runtime about a program, apart from its code.
#pragma once

#include "runtime/common/manifest/KernelInfo.h"
#include "runtime/common/manifest/Sanitization.h"
#include "runtime/common/manifest/SlotLayout.h"
#include "runtime/common/netlist/Formula.h"
#include "runtime/common/netlist/Netlist.h"

#include <array>
#include <numeric>
#include <optional>

namespace ringsmith {

/// Where a polynomial or key lies: an offset in units into the arena, or into the host arena.
struct Place {
  uint32_t offset = 0;
  bool onHost = false;
};

/// A ciphertext of degree 1 in coefficient form. Under a scheme of gates it is one wire, which is
/// the first offset, and counts as one limb.
struct CiphertextPlace {
  std::array<Place, 2> polys;
  uint32_t limbs = 0;   ///< 0 for an input that the circuit does not use: it has no place.
  double log2Noise = 0; ///< The model's bound in the canonical embedding, the message included
                        ///< for BGV.
  Number factor = 1;    ///< See `SchemeKind`.
};

/// A slot-encoded public value in coefficient form. Integers are centred modulo the plaintext
/// modulus, and never scaled by Q / T. Reals are multiplied by `factor`, and rounded.
struct PlaintextPlace {
  Place poly;
  uint32_t limbs = 0;
  Number factor = 1;
};

/// A plaintext that depends on no row. It is encoded once, in NTT form, and stays as keys do.
struct ConstantPlace {
  PlaintextPlace plaintext;
  std::vector<Number> lanes; ///< They repeat until they fill a row.
  /// A diagonal of a layer has these instead. Each lane is the weight that its entry in
  /// `Manifest::patterns[pattern]` names, and those entries repeat.
  std::vector<double> weights = {};
  uint32_t pattern = 0;
};

/// A value whose noise `run --trace-noise` measures once `launches` calls have been made.
struct NoiseProbe {
  uint32_t launches = 0;
  CiphertextPlace value;
  bool switched = false;      ///< Whether it comes straight from a modulus switch.
  bool isTransformed = false; ///< Whether it is in NTT form.
};

/// A launch reads a polynomial of an input: to transform it, or in NTT form.
struct InputRead {
  uint32_t launch = 0;
  uint32_t entry = 0; ///< The instance of a transform, or else the entry among a kernel's rows.
  uint32_t poly = 0;  ///< 2 i + k, for polynomial k of `Manifest::inputs[i]`.
};

/// Under a scheme of gates, a circuit over its rows has three runs of launches. The first makes a
/// *state* of each row, the second merges two states, and the third makes the outputs of the state
/// of all rows. Each list has a place for each bit of the state.
struct RowFold {
  uint32_t firstMerging = 0;
  uint32_t firstFinal = 0;
  uint32_t rowBits = 0; ///< The wires of the row's number, which follow those of the public ports.
  std::vector<CiphertextPlace> made;
  std::vector<CiphertextPlace> earlier; ///< This and the next are what is merged.
  std::vector<CiphertextPlace> later;
  std::vector<CiphertextPlace> merged;
  std::vector<CiphertextPlace> total;
};

/// One pass of a circuit over its rows.
struct RowPass {
  uint32_t launches = 0; ///< A batch needs no later ones, unless it gives outputs.
  uint32_t totals = 0;   ///< So many are complete after it.
};

/// What the circuit in the clear takes and gives. A program that was compiled from a later stage
/// has only the parts of numbers, and nothing if it takes values from row to row.
enum class ReferenceKind : uint8_t { Written, Parts, None };

/// The figures of `--report` that do not follow from the parameters and the layout.
struct Statistics {
  uint64_t batchRows = 0;
  uint32_t securityBits = 0; ///< 0 if the parameters reach no level of the security table.
  /// What was asked for, if that is less. Files record it, so that no weaker keys are made.
  uint32_t promisedBits = 0;
  double log2Failure = 0;
  uint64_t failureRows = 0; ///< The rows for which that bound holds.
  /// -log2 of the statistical distance that a batch's results are from depending on their values
  /// alone. Negative under a scheme that protects nothing.
  int32_t circuitPrivacyBits = -1;
  uint64_t sourceDepth = 0;
  uint64_t sourceMultiplications = 0;
  uint64_t depth = 0;
  uint64_t multiplications = 0;
  uint64_t relinearizations = 0;
  uint64_t rotations = 0;
  uint64_t modSwitches = 0;
  uint64_t kernelLaunches = 0;
  uint64_t nttLimbs = 0;       ///< Single-limb transforms for one batch.
  uint64_t bootstraps = 0;     ///< For one row.
  uint64_t ckksBootstraps = 0; ///< For one batch. Each carries one or two ciphertexts.
  bool isMeasured = false; ///< Whether the precision was measured on sample rows, and not proved.
  double predictedSeconds = 0; ///< To evaluate `batchRows` rows on the reference card.
};

/// A batch may overwrite anything in the arenas but keys, constants and what was computed once.
/// Outputs may share places with each other, and with inputs.
struct Manifest {
  Parameters parameters;
  /// With these, `parameters` mean nothing, and a unit of the arena is one wire.
  std::optional<GateParameters> gates;
  uint32_t widestLaunch = 0; ///< In gates.

  std::vector<Port> inputPorts;
  std::vector<Port> outputPorts;
  Netlist reference; ///< The circuit as written, from all input wires to the output wires.
  Netlist clear;     ///< From the wires of the public ports to `plaintexts`.
  /// These two serve instead if the ports are numbers. The second has `lanes` outputs for each of
  /// `plaintexts`.
  Formula referenceFormula;
  Formula clearFormula;
  ReferenceKind referenceKind = ReferenceKind::Written;

  /// The slots that one row takes, a power of two. Polynomial i of a port holds its wires from
  /// i * lanes on, so a batch has slots / lanes rows. With R = N / 2 / lanes for dimension N, lane
  /// l of row r is slot r / R * N / 2 + l * R + r % R: rotating by R moves every lane down by one.
  uint32_t lanes = 1;
  /// If not 0, the circuit sums over at most this many rows. Unless it `hasRowResults`, its outputs
  /// are then one row, which every slot holds, and are ready after the last batch.
  uint64_t maxRows = 0;
  bool hasRowResults = false;
  uint64_t mostBatches = 0; ///< Those that its totals have room for, on a ring.
  /// For such a circuit: its passes, and the limbs of each of the totals of `rs_accumulate`, which
  /// lie outside the arena. Rows that fit one batch need only one pass.
  std::vector<RowPass> passes;
  std::vector<uint32_t> totalLimbs;
  RowFold fold; ///< Serves instead under a scheme of gates.

  /// The secret ports that have one value for all rows, sorted.
  std::vector<std::string> uniformPorts;
  /// So many launches at the start depend on those alone. They are made before the first batch's
  /// inputs are loaded, and never again.
  uint32_t onceLaunches = 0;
  /// Under a scheme of gates they work on one row, and every batch starts with these wires as they
  /// left them, in all its rows.
  std::vector<uint32_t> keptWires;

  uint32_t arenaUnits = 0;
  uint32_t hostUnits = 0;
  /// Whether a GPU keeps the small tables of CompactTwiddles.h. The CPU always keeps full ones.
  bool compactTwiddles = false;
  std::vector<CiphertextPlace> inputs; ///< For each secret port, one for every `lanes` wires.
  /// In order, all reads of the inputs that are only transformed, for generated kernels alone.
  std::vector<InputRead> inputReads;
  std::vector<PlaintextPlace> plaintexts;
  std::vector<CiphertextPlace> outputs;
  Sanitization sanitization;
  std::vector<Place> keys; ///< One for each of `parameters.keys`.
  std::vector<ConstantPlace> constants;
  std::vector<std::vector<int32_t>> patterns;

  std::vector<KernelInfo> kernels;
  std::vector<NoiseProbe> probes; ///< By increasing `launches`.
  Statistics statistics;

  [[nodiscard]] bool givesOneRow() const { return maxRows != 0 && !hasRowResults; }
  /// Whether it sums over rows that take several lanes.
  [[nodiscard]] bool sumsLanes() const { return maxRows != 0 && lanes != 1; }
  /// Whether the slots without a row repeat the batch's first. Any other values might leave a range
  /// that is not proved.
  [[nodiscard]] bool repeatsFirstRow() const;
  [[nodiscard]] uint32_t totalUnits() const {
    return std::reduce(totalLimbs.begin(), totalLimbs.end());
  }
  /// `inputs` as they are encrypted. All of a port's ciphertexts have the same limbs, and none is
  /// left out, since that would show which wires the circuit's constants cancel.
  [[nodiscard]] std::vector<CiphertextPlace> encryptedInputs() const;
  /// The most limbs that an output has before it is sanitized.
  [[nodiscard]] uint32_t outputLimbs() const;
  /// How many outputs share the launches that sanitize them.
  [[nodiscard]] uint32_t sanitizedAtOnce() const;
  /// The units that the results of one batch take.
  [[nodiscard]] uint64_t resultUnits() const;
  /// Whether rows are `NumberRows`, whatever the scheme computes on.
  [[nodiscard]] bool hasNumberRows() const {
    const std::vector<Port> &ports = inputPorts.empty() ? outputPorts : inputPorts;
    return !ports.empty() && ports.front().hasNumberRows();
  }
  [[nodiscard]] bool isUniform(const Port &port) const {
    return std::ranges::binary_search(uniformPorts, port.name);
  }
  /// "secret", "uniform" or "public", as the language has them.
  [[nodiscard]] std::string roleOf(const Port &input) const {
    return input.isPublic ? "public" : isUniform(input) ? "uniform" : "secret";
  }
  [[nodiscard]] std::string_view schemeName() const {
    return gates ? ringsmith::schemeName(gates->scheme) : ringsmith::schemeName(parameters.scheme);
  }
  /// The `RsScheme` that opens it, such as "rs_scheme_bgv".
  [[nodiscard]] std::string schemeSymbol() const;
  [[nodiscard]] SlotLayout layout() const {
    return gates ? SlotLayout(*gates) : SlotLayout(parameters, lanes);
  }
};

/// What a client needs of it: nothing of the gates, the weights or the launches.
Manifest clientPart(const Manifest &manifest);

std::vector<uint8_t> encodeManifest(const Manifest &manifest);
Manifest decodeManifest(std::span<const uint8_t> bytes);

/// What a program needs, in bytes: on its device, and in files for `batchRows` rows.
struct Footprint {
  uint64_t peakBytes = 0;
  uint64_t hostBytes = 0; ///< What an evaluation keeps in host memory beside that.
  uint64_t secretKeyBytes = 0;
  uint64_t publicKeyBytes = 0;
  uint64_t evalKeyBytes = 0;
  uint64_t inputBytes = 0;
  uint64_t outputBytes = 0;
};

Footprint footprint(const Manifest &manifest);

/// Device memory beside the arena: transform tables, and room to make keys and to encrypt.
uint64_t overheadBytes(const Parameters &parameters, bool compactTwiddles = false);

/// "exact", "proved" or "measured".
std::string_view describePrecision(const Manifest &manifest);

/// The JSON object of `--report` and `info --json`.
std::string reportJson(const Manifest &manifest);

} // namespace ringsmith
