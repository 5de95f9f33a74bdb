#include "frontend/verilog/Cut.h"

using namespace mlir;

namespace ringsmith::verilog {
namespace {

/// The flow runs from the sinks to the inputs. It enters node n at the half 2n, and leaves at 2n
/// + 1.
class Flow {
public:
  Flow(const Draft &draft, const Cut &sinks) : draft(draft), sinks(sinks) {}

  /// Adds a unit of flow if there is a path for it, by depth-first search.
  bool augment() {
    reachedFrom.clear();
    pending.clear();
    for (const uint32_t sink : sinks)
      reach(2 * sink, kStart);
    while (!pending.empty()) {
      const Half half = pending.pop_back_val();
      const uint32_t node = half / 2;
      const auto carried = enteredFrom.find(node);
      if (half % 2 == 0) {
        reach(carried == enteredFrom.end() ? half + 1 : carried->second, half);
        continue;
      }
      if (const Draft::Kind kind = draft.nodes[node].kind;
          kind == Draft::Kind::Input || kind == Draft::Kind::Undriven) {
        carry(half);
        return true;
      }
      if (carried != enteredFrom.end())
        reach(half - 1, half);
      for (const Draft::Literal operand : draft.operandsOf(node))
        reach(operand & ~1U, half);
    }
    return false;
  }

  /// After `augment` has failed: the nodes that it entered and could not leave.
  [[nodiscard]] Cut cut() const {
    Cut nodes;
    for (const Half half : llvm::make_first_range(reachedFrom))
      if (half % 2 == 0 && !reachedFrom.contains(half + 1))
        nodes.push_back(half / 2);
    llvm::sort(nodes);
    return nodes;
  }

private:
  using Half = uint32_t;
  static constexpr Half kStart = 2 * kMaxDraftNodes + 1;

  void reach(Half half, Half from) {
    if (half != kStart && reachedFrom.try_emplace(half, from).second)
      pending.push_back(half);
  }

  void carry(Half end) {
    for (Half half = end; half != kStart; half = reachedFrom.at(half))
      if (half % 2 == 0 && reachedFrom.at(half) == half + 1)
        enteredFrom.erase(half / 2);
      else if (half % 2 == 0)
        enteredFrom[half / 2] = reachedFrom.at(half);
  }

  const Draft &draft;
  const Cut &sinks;
  DenseMap<uint32_t, Half> enteredFrom; ///< For each node that carries a unit.
  DenseMap<Half, Half> reachedFrom;
  SmallVector<Half> pending;
};

} // namespace

std::optional<Cut> findSmallestCut(const Draft &draft, const Cut &sinks, unsigned most) {
  if (sinks.size() == 1)
    return sinks;
  Flow flow(draft, sinks);
  for (unsigned units = 0; units <= most; ++units)
    if (!flow.augment())
      return flow.cut();
  return std::nullopt;
}

} // namespace ringsmith::verilog
