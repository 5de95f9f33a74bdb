#pragma once

#include "runtime/common/netlist/Netlist.h"

namespace ringsmith::gates {

/// The gates of a circuit that depend on a secret input and reach an output. None has a constant
/// operand, or one node twice.
struct SecretPart {
  /// Its inputs are the circuit's secret inputs, then the public nodes that it reads.
  Netlist netlist;
  /// For each of its nodes, the circuit's own. The constant 0 may be one of the public ones.
  std::vector<uint32_t> origins;
  uint32_t secretInputs = 0;
  /// The circuit, node for node, without reads of gates such as a ^ a. Only its gates show that a
  /// node is public.
  Netlist circuit;
  std::vector<bool> isSecret;
};

SecretPart findSecretPart(const Netlist &circuit, const std::vector<bool> &isPublic);

/// The most ANDs on any path to an output.
uint32_t andDepth(const Netlist &netlist);

} // namespace ringsmith::gates
