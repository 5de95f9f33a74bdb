// A netlist while it is being read: a wire may be used before anything drives it.
#pragma once

#include "frontend/Source.h"

#include "llvm/ADT/DenseMap.h"

#include <map>
#include <vector>

namespace ringsmith {

/// A piece of the source's text, which thereby knows its own place.
using Token = llvm::StringRef;

/// Turns tokens into locations.
class Places {
public:
  explicit Places(const Source &source) { add(source); }
  void add(const Source &source);
  [[nodiscard]] mlir::Location operator()(Token token) const;

private:
  struct File {
    Source source;
    std::vector<const char *> lineStarts;
  };
  std::map<const char *, File, std::greater<>> files; ///< By the start of their text.
};

class Draft {
public:
  /// Twice a node's number, plus 1 if it is negated: 0 and 1 are the constants.
  using Literal = uint32_t;
  enum class Kind : uint8_t { Zero, Undriven, Input, Copy, And, Xor, Lookup };
  struct Node {
    Kind kind = Kind::Zero;
    Literal lhs = 0;
    Literal rhs = 0;
    Token token; ///< A wire's name, or where a gate was written.
  };
  /// A node of the kind Lookup is the bit `rhs` of the entry of the table `lhs`.
  struct Table {
    llvm::SmallVector<Literal> index; ///< The lowest bit first.
    std::vector<llvm::APInt> entries;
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
  /// A multiplexer of one AND.
  Literal select(Literal condition, Literal ifZero, Literal ifOne, Token token);
  /// As `gate`, but makes none where an operand is constant, or both are the same.
  Literal foldedGate(Kind kind, Literal lhs, Literal rhs, Token token);
  void addInput(Pin pin);
  void addOutput(Pin pin);
  /// Copies the nodes of `part`. Returns what to add to its wires to name the copies.
  Literal append(const Draft &part);

  [[nodiscard]] llvm::SmallVector<Literal> operandsOf(uint32_t node) const;
  /// The nodes, each after its operands. Fails at a cycle or at a wire that has no driver.
  [[nodiscard]] std::vector<uint32_t> order() const;

  const Places *places;
  std::vector<Node> nodes;
  std::vector<Pin> inputs;
  std::vector<Pin> outputs;
  std::vector<Table> tables;
  llvm::StringRef cycleAdvice; ///< Ends the error for a cycle.
  bool keepsDeadGates = true;  ///< Whether `order` lists the nodes that no output needs.

private:
  Literal add(Node node);
  void define(Literal wire, Node node);

  llvm::DenseMap<Token, Literal> wiresByName;
};

/// The limits of the circuit dialect, for readers that do not include it.
inline constexpr uint64_t kMaxPins = uint64_t{1} << 22;
inline constexpr uint64_t kMaxGates = uint64_t{1} << 25;
inline constexpr unsigned kMaxIndexBits = 12;
/// Each gate of a netlist comes with a named wire.
inline constexpr uint64_t kMaxDraftNodes = 2 * kMaxGates;

/// Refuses a latch or a flip-flop.
[[noreturn]] void failAtState(mlir::Location loc, llvm::StringRef keyword);

Draft parseAiger(const Source &source, const Places &places);
Draft parseBench(const Source &source, const Places &places);
Draft parseBlif(const Source &source, const Places &places);
Draft parseEqn(const Source &source, const Places &places);
Draft parsePla(const Source &source, const Places &places);
Draft parseSlp(const Source &source, const Places &places);

} // namespace ringsmith
