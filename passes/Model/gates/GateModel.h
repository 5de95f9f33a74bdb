// All that the passes know of a scheme of gates: its mapping, its noise and its costs.
#pragma once

#include "passes/Model/gates/GateProgram.h"
#include "runtime/common/netlist/Netlist.h"
#include "runtime/common/params/GateParameters.h"

#include <memory>
#include <string>

namespace ringsmith::gates {

struct Noise {
  double log2Failure; ///< That any gate or output of any row is wrong.
  /// The wire that adds most to that: the result of a gate, or an output that decrypts badly.
  Wire weakest;
  std::vector<double> log2Bounds; ///< For each wire, in the units of `GateScheme::measureNoise`.
};

/// How the outputs become results. See `Sanitization`.
struct GateResults {
  bool addsZero = false;
  double flood = 0;
  std::vector<double> log2Bounds; ///< That each result publishes.
  double rowDistance = 1;         ///< The statistical distance that one row of all results leaves.
};

/// Which gates may share a refresh.
struct Folding {
  bool isOn = true;
  /// For the first inputs. A gate on uniform ones alone is done once, so it stays apart from
  /// others.
  std::vector<bool> isUniform = {};

  auto operator<=>(const Folding &) const = default;
};

class GateModel {
public:
  virtual ~GateModel() = default;

  /// Programs for `netlist`, whose gates have no constant operands, that fail rarely enough for any
  /// file and suit so many rows. Their sources are its inputs.
  [[nodiscard]] virtual std::vector<GateProgram> map(const Netlist &netlist, uint64_t rows,
                                                     const Folding &folding) const = 0;
  /// Why the scheme cannot evaluate the gate; empty if it can.
  [[nodiscard]] virtual std::string findFault(const Gate &gate) const = 0;
  /// A gate that gives the same bit with the least noise.
  [[nodiscard]] virtual Gate refresh(Wire wire) const { return {Gate::Kind::Recrypt, {wire}}; }
  [[nodiscard]] virtual Noise analyze(const GateProgram &program, uint64_t rows) const = 0;
  /// Results that are handed over must pass for inputs.
  [[nodiscard]] virtual GateResults planResults(const GateProgram &program, bool floods,
                                                bool handsOver) const;

  /// The time of one launch of so many gates, counted over all rows, on the reference card.
  [[nodiscard]] virtual double launchMicroseconds(Gate::Kind kind, uint64_t count) const = 0;
  /// How many gates that refresh take about the time of one.
  [[nodiscard]] virtual uint32_t wave() const = 0;
};

/// `parameters` must be valid. The sources from `firstRelated` on are outputs that come back, and
/// so may share their noise.
std::unique_ptr<GateModel> makeGateModel(const GateParameters &parameters,
                                         Wire firstRelated = kNoWire);

/// The rings that the compiler tries when none is named, best first. It takes the first that
/// serves.
std::vector<uint32_t> defaultRings(GateSchemeKind scheme);

} // namespace ringsmith::gates
