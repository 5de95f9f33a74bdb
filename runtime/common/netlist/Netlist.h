#pragma once

#include "runtime/common/netlist/Notation.h"
#include "runtime/common/netlist/PortForm.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ringsmith {

/// A bit vector, a number, or an array of either. Its wires run element by element, last index
/// fastest, and within a bit vector from bit 0 up. A number is one wire.
struct Port {
  std::string name;
  uint32_t width = 1;
  std::vector<uint32_t> shape; ///< Empty unless it is an array.
  bool isPublic = false;
  std::optional<NumberType> number = std::nullopt; ///< With it, `width` is 1.
  Notation notation = {};
  /// With it, the wires are the parts of numbers: the bits of each element, or else the last axis.
  std::optional<PortForm> form = std::nullopt;
  /// Whether it was cut from an array of bits. Other ports such as `a[0]` are bits of one vector.
  bool isBitOfArray = false;

  [[nodiscard]] size_t elements() const {
    size_t count = 1;
    for (const uint32_t extent : shape)
      count *= extent;
    return count;
  }
  [[nodiscard]] size_t wires() const { return elements() * width; }
  /// The column of ROWS that holds an element, such as `a[2][0]`.
  [[nodiscard]] std::string elementName(size_t element) const;
  /// The port as it was declared, and as rows have it.
  [[nodiscard]] Port written() const;
  /// A port of bit vectors as one of unsigned integers, which are written as before.
  [[nodiscard]] Port asNumber() const;
  /// Whether rows hold its values as numbers, and not as bits.
  [[nodiscard]] bool hasNumberRows() const { return number || form; }
  /// Whether its wires are what its form says, if it has one.
  [[nodiscard]] bool hasPartsOfForm() const;
  /// The port that holds this one's numbers in a form, as bits or as numbers.
  [[nodiscard]] Port heldIn(PortForm parts, bool asBits) const;
  bool operator==(const Port &) const = default;
};

std::vector<Port> writtenPorts(std::span<const Port> ports);
size_t countPortWires(std::span<const Port> ports);

/// Gates in the clear. Node 0 is the constant 0, the inputs follow, then the gates in order.
struct Netlist {
  /// Twice a node's number, plus 1 if it is negated: 0 and 1 are the constants.
  using Literal = uint32_t;
  enum class Kind : uint32_t { Xor, And };
  struct Gate {
    Kind kind;
    Literal lhs;
    Literal rhs;
  };

  uint32_t inputs = 0;
  std::vector<Gate> gates;
  std::vector<Literal> outputs;

  static Literal input(uint32_t index) { return 2 * (index + 1); }
  Literal addGate(Kind kind, Literal lhs, Literal rhs) {
    gates.push_back({kind, lhs, rhs});
    return 2 * (inputs + static_cast<uint32_t>(gates.size()));
  }
  /// Evaluates 64 rows at once: each word holds one wire, a row to a bit.
  [[nodiscard]] std::vector<uint64_t> evaluate(std::span<const uint64_t> inputWires) const;
};

} // namespace ringsmith
