#pragma once

#include "runtime/schemes/GateScheme.h"

#include <array>
#include <numeric>
#include <random>

namespace ringsmith {

/// Launches of random tables of a - 2 b + 4 c, which go back and forth between two banks of wires,
/// and their results in the clear as the ABI defines them. Offsets go through every cell.
class RandomGates {
public:
  struct Sizes {
    uint32_t gates;
    uint32_t results; ///< The results of each gate.
    uint32_t rows;
  };

  RandomGates(uint32_t cells, Sizes sizes)
      : cells(cells), sizes(sizes), bank(sizes.gates * sizes.results), clear(2 * bank) {
    for (uint32_t from = 0; from < 2; ++from) {
      const size_t start = starts[from] = table.size();
      table.resize(start + sizes.gates);
      for (uint32_t gate = 0; gate < sizes.gates; ++gate) {
        table[start + gate] = table.size() - start;
        addGate(gate, from);
      }
    }
  }

  [[nodiscard]] GateRoom room() const { return {2 * bank, sizes.gates, sizes.rows, table}; }
  [[nodiscard]] uint32_t rows() const { return sizes.rows; }
  [[nodiscard]] const WireBits &bits(uint32_t wire) const { return clear[wire]; }

  /// The wires that the last launch wrote, and the next reads.
  [[nodiscard]] std::vector<uint32_t> results() const {
    std::vector<uint32_t> wires(bank);
    std::iota(wires.begin(), wires.end(), current * bank);
    return wires;
  }

  /// Encrypts random bits into them.
  void load(GateScheme &scheme) {
    for (const uint32_t wire : results()) {
      clear[wire].resize(sizes.rows);
      for (uint8_t &bit : clear[wire])
        bit = random() % 2;
      scheme.load(wire, scheme.encrypt(clear[wire]), WireLayout::Fresh, sizes.rows);
    }
  }

  /// Does the next launch in the clear, and returns it.
  GateLaunch advance() {
    const uint32_t start = starts[current];
    for (uint32_t gate = 0; gate < sizes.gates; ++gate)
      evaluate(&table[start + table[start + gate]]);
    current = 1 - current;
    return {start, sizes.gates, RS_GATE_BOOTSTRAP};
  }

private:
  static constexpr std::array<int32_t, 3> kWeights{1, -2, 4};

  void addGate(uint32_t gate, uint32_t from) {
    const uint32_t offset = 2 * ((gate + from) % cells) + 1 - cells;
    table.insert(table.end(), {kWeights.size(), sizes.results, offset});
    const uint32_t first = random() % bank;
    for (uint32_t term = 0; term < kWeights.size(); ++term)
      table.insert(table.end(),
                   {from * bank + (first + term) % bank, static_cast<uint32_t>(kWeights[term])});
    for (uint32_t result = 0; result < sizes.results; ++result)
      table.insert(table.end(), {(1 - from) * bank + gate * sizes.results + result,
                                 static_cast<uint32_t>(random() % (1U << cells / 2))});
  }

  void evaluate(const uint32_t *gate) {
    const uint32_t *terms = gate + 3;
    const uint32_t *results = terms + 2 * kWeights.size();
    for (uint32_t row = 0; row < sizes.rows; ++row) {
      uint32_t sum = 0;
      for (size_t term = 0; term < kWeights.size(); ++term)
        sum += clear[terms[2 * term]][row] * terms[2 * term + 1];
      const uint32_t cell = (2 * sum + gate[2]) / 2 % cells;
      for (size_t result = 0; result < sizes.results; ++result) {
        WireBits &to = clear[results[2 * result]];
        to.resize(sizes.rows);
        to[row] = (results[2 * result + 1] >> cell % (cells / 2) & 1) ^ cell / (cells / 2);
      }
    }
  }

  uint32_t cells;
  Sizes sizes;
  uint32_t bank;
  std::vector<WireBits> clear;
  std::vector<uint32_t> table;
  std::array<uint32_t, 2> starts{};
  uint32_t current = 0;
  std::mt19937 random{cells};
};

} // namespace ringsmith
