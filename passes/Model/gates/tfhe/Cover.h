#pragma once

#include "passes/Model/gates/tfhe/Cuts.h"

namespace ringsmith::gates {

/// One blind rotation, which computes its members from the same leaves.
struct Rotation {
  Leaves leaves;
  std::vector<Node> members;
  std::vector<TruthTable> functions;
  Phase phase;
};

/// Chooses a cut for each gate that the outputs need, from the outputs back. A gate joins a
/// rotation that has nearly its leaves where `phases` allows, unless it `isLone`. With
/// `favourDepth`, no output arrives later than the cuts allow. Each rotation's leaves come before
/// all of its members.
std::vector<Rotation> cover(const Netlist &netlist, const Cuts &cuts, const PhaseFinder &phases,
                            const std::vector<bool> &isLone, CutOptions options);

/// A gate's origin is its first member. `nodeOfWire` gets the node that each wire holds.
GateProgram toProgram(const Netlist &netlist, std::vector<Rotation> rotations,
                      std::vector<Node> &nodeOfWire);

} // namespace ringsmith::gates
