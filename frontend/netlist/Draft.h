// A netlist while it is being read: a wire may be used before anything drives it.
#pragma once

#include "frontend/Source.h"

#include "llvm/ADT/DenseMap.h"

#include <vector>

namespace ringsmith {

/// A piece of the source's text, which thereby knows its own place.
using Token = llvm::StringRef;

/// Turns tokens into locations.
class Places {
public:
  explicit Places(const Source &source);
  [[nodiscard]] mlir::Location operator()(Token token) const;

private:
  Source source;
  std::vector<const char *> lineStarts;
};

class Draft {
public:
  /// Twice a node's number, plus 1 if it is negated: 0 and 1 are the constants.
  using Literal = uint32_t;
  enum class Kind : uint8_t { Zero, Undriven, Input, Copy, And, Xor };
  struct Node {
    Kind kind = Kind::Zero;
    Literal lhs = 0;
    Literal rhs = 0;
    Token token; ///< A wire's name, or where a gate was written.
  };
  struct Pin {
    std::string name;
    Literal wire;
    Token token;
  };

  explicit Draft(const Places &places) : places(&places), nodes(1) {}

  /// The wire of this name, which is made at its first mention.
  Literal wire(Token name);
  Literal newWire(Token token) { return add({Kind::Undriven, 0, 0, token}); }
  /// Fails at `token` if the wire already has a driver.
  void drive(Literal wire, Literal value, Token token);
  Literal gate(Kind kind, Literal lhs, Literal rhs, Token token) {
    return add({kind, lhs, rhs, token});
  }
  /// A balanced tree of ANDs.
  Literal allOf(llvm::SmallVector<Literal> factors, Token token);
  Literal anyOf(llvm::SmallVector<Literal> terms, Token token);
  void addInput(Pin pin);
  void addOutput(Pin pin);
  /// Copies the nodes of `part`. Returns what to add to its wires to name the copies.
  Literal append(const Draft &part);

  /// The nodes, each after its operands. Fails at a cycle or at a wire that has no driver.
  [[nodiscard]] std::vector<uint32_t> order() const;

  const Places *places;
  std::vector<Node> nodes;
  std::vector<Pin> inputs;
  std::vector<Pin> outputs;

private:
  Literal add(Node node);
  void define(Literal wire, Node node);

  llvm::DenseMap<Token, Literal> wiresByName;
};

/// The limits of the circuit dialect, for readers that do not include it.
inline constexpr uint64_t kMaxPins = uint64_t{1} << 22;
inline constexpr uint64_t kMaxGates = uint64_t{1} << 25;
/// Each gate of a netlist comes with a named wire.
inline constexpr uint64_t kMaxDraftNodes = 2 * kMaxGates;

Draft parseAiger(const Source &source, const Places &places);
Draft parseBlif(const Source &source, const Places &places);
Draft parseEqn(const Source &source, const Places &places);
Draft parseSlp(const Source &source, const Places &places);
/// `top` names the module; if it is empty, the one that no other uses. Adds included files to
/// `sources`.
Draft parseVerilog(llvm::SourceMgr &sources, const Source &source, const Places &places,
                   llvm::StringRef top);

} // namespace ringsmith
