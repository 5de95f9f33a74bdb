// A circuit as the operations of a scheme that gives each bit a ciphertext.
#pragma once

#include "runtime/common/abi/ringsmith_runtime.h"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace ringsmith::gates {

/// The sources come first, then the results of the gates in order.
using Wire = uint32_t;
inline constexpr Wire kNoWire = UINT32_MAX;

struct Gate {
  enum class Kind : uint8_t {
    Not = RS_GATE_NOT,
    Bootstrap = RS_GATE_BOOTSTRAP,
    Xor = RS_GATE_XOR,
    And = RS_GATE_AND,
    Recrypt = RS_GATE_RECRYPT
  };

  Kind kind = Kind::Not;
  std::vector<Wire> operands;
  uint32_t origin = 0; ///< The node of the netlist that it stands for.
  /// These three are a bootstrap's, as `rs_gates` takes them.
  std::vector<int32_t> weights = {};
  int32_t offset = 0;
  std::vector<int32_t> tables = {};
  Wire firstResult = 0;

  [[nodiscard]] uint32_t results() const { return std::max<uint32_t>(tables.size(), 1); }
  /// Whether it resets noise, which takes far longer than anything else.
  [[nodiscard]] bool refreshes() const { return kind == Kind::Bootstrap || kind == Kind::Recrypt; }
};

struct GateProgram {
  explicit GateProgram(uint32_t sources) : sources(sources), wires(sources) {}

  /// Returns its first result.
  Wire add(Gate gate) {
    gate.firstResult = wires;
    wires += gate.results();
    return gates.emplace_back(std::move(gate)).firstResult;
  }

  [[nodiscard]] uint64_t refreshes() const {
    return std::ranges::count_if(gates, &Gate::refreshes);
  }

  /// Results of the most gates that refresh on any path, in order.
  [[nodiscard]] std::vector<Wire> deepestPath() const;

  uint32_t sources;
  uint32_t wires;
  std::vector<Gate> gates;
  std::vector<Wire> outputs;
};

} // namespace ringsmith::gates
