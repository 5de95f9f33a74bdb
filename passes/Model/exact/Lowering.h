#pragma once

#include "passes/Model/exact/Digits.h"
#include "passes/Model/exact/Source.h"

#include <memory>
#include <utility>

namespace ringsmith::exact {

/// Finds the bits of the nodes of a circuit as they are asked for, each once. A subclass has those
/// that its form gives: of inputs and of totals.
class Lowering {
public:
  Lowering(const Source &source, Arithmetic &arithmetic, Carries carries);
  virtual ~Lowering() = default;

protected:
  /// The digits of an index, which is `offset` more than they say.
  struct Index {
    Digits &digits;
    Integer offset;
  };

  /// Nothing if the node's operands give its bits.
  virtual std::optional<Word> findGivenBits(NodeId id) = 0;
  /// Null unless the node is best found as a function of one input.
  [[nodiscard]] virtual const Steps *findTable(NodeId id) const = 0;

  const Word &bits(NodeId id);
  BitSum sumOf(NodeId id, const Integer &factor = 1);
  /// For a node that is 0 or 1.
  Value bit(NodeId id);
  Value isLess(NodeId a, NodeId b);
  Value isNegative(NodeId id);
  Word reduce(const BitSum &sum, const NumberType &type);
  Index indexOf(NodeId id);
  /// The table of an `Entry`, for the digits of its index.
  [[nodiscard]] Steps entriesOf(const Node &entry, const Index &index) const;
  /// For each element that the index of an `Element` may reach: its node, and whether it does.
  std::pair<std::vector<NodeId>, Values> findChosen(const Node &element);

  /// Calls `make` for a node. A circuit may be a chain of millions, so where calls nest too deeply,
  /// `run` starts again with `again`, which asks for that node.
  template <typename Make, typename Again>
  void descend(NodeId id, const Make &make, const Again &again) {
    if (nesting == kMostNesting)
      throw Postponed{again};
    ++nesting;
    const numbers::Origin outer = std::exchange(arithmetic.origin, source.formula.origins[id]);
    make();
    arithmetic.origin = outer;
    --nesting;
  }
  /// `work` may be begun several times.
  void run(const std::function<void()> &work);

  const Source &source;
  Arithmetic &arithmetic;
  Words words;
  std::vector<std::unique_ptr<Digits>> digits; ///< For each input that has them.

private:
  static constexpr unsigned kMostNesting = 400;
  struct Postponed {
    std::function<void()> work;
  };
  /// A sum of nodes, as two sides with positive weights.
  struct Sides {
    BitSum left;
    BitSum right;
    bool mayBeEqual;
  };

  Word computeBits(NodeId id);
  Word applyFunction(NodeId id);
  Value isAmong(NodeId id, std::span<const Number> members);
  Word divide(const Node &node);
  Sides takeSides(const std::map<NodeId, Integer> &terms, Integer constant);
  /// The sides of the node itself, or of its terms if it is a sum.
  Sides takeSides(NodeId id);

  std::vector<std::unique_ptr<Word>> known;
  std::map<NodeId, Values> twosComplements;
  std::map<NodeId, Digits> indices;
  unsigned nesting = 0;
};

} // namespace ringsmith::exact
