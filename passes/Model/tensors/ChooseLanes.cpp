#include "passes/Model/tensors/ChooseLanes.h"

#include "passes/Model/tensors/Diagonals.h"
#include "passes/Model/tensors/Layouts.h"

#include <algorithm>
#include <bit>

namespace ringsmith::tensors {
namespace {

/// So many plaintexts take about 10 GB in a deep program.
constexpr size_t kFewDiagonals = 4096;
/// Past that, there may be this many times those of the layout with the most lanes.
constexpr double kMostGrowth = 1.6;
/// These two bound the time of the search for parameters.
constexpr size_t kMostCiphertexts = 1 << 15;
constexpr size_t kMostCoefficients = 1 << 23;

class LaneCounter {
public:
  LaneCounter(const Formula &formula, std::span<const Port> inputs, size_t widestNumbers)
      : formula(formula), inputs(inputs), widestNumbers(widestNumbers) {}

  /// Those with which each tensor is one ciphertext.
  [[nodiscard]] uint32_t countWidest(uint32_t slots) const {
    const Layouts layouts(formula, inputs, slots, widestNumbers, Gaps::Filled);
    size_t widest = widestNumbers;
    for (const Port &port : inputs)
      widest = std::max(widest, port.wires());
    for (Formula::NodeId id = 0; id < formula.nodes.size(); ++id)
      if (formula.nodes[id].kind == Formula::Kind::Linear)
        widest = std::max<size_t>(widest, std::ranges::max(layouts.of(id).places) + 1);
    return std::min<size_t>(std::bit_ceil(widest), slots);
  }

  /// Nothing if there are over `most`, or too many ciphertexts.
  [[nodiscard]] std::optional<size_t> countDiagonals(uint32_t lanes, size_t most) const {
    const Layouts layouts(formula, inputs, lanes, widestNumbers);
    size_t ciphertexts = 0;
    size_t leastDiagonals = 0;
    for (Formula::NodeId id = 0; id < formula.nodes.size(); ++id) {
      ciphertexts += (layouts.widths[id] + lanes - 1) / lanes;
      if (const auto &map = formula.nodes[id].map)
        leastDiagonals += map->outputs() * map->fanIn() / lanes / 2;
    }
    if (most != SIZE_MAX && (ciphertexts > kMostCiphertexts || leastDiagonals > most))
      return std::nullopt;
    size_t count = 0;
    for (Formula::NodeId id = 0; id < formula.nodes.size(); ++id) {
      if (!formula.nodes[id].map)
        continue;
      const std::optional<Diagonals> diagonals =
          Diagonals::find(*formula.nodes[id].map, layouts.ofOperands(id), layouts.of(id));
      count += diagonals ? diagonals->all.size() : 0;
      if (!diagonals || count > most)
        return std::nullopt;
    }
    return count;
  }

private:
  const Formula &formula;
  std::span<const Port> inputs;
  size_t widestNumbers;
};

} // namespace

bool gainsByDoubling(const Formula &formula, std::span<const Port> inputs, size_t widestNumbers,
                     uint32_t lanes) {
  const auto estimate = [&](uint32_t each) {
    return Layouts(formula, inputs, each, widestNumbers).size.diagonals;
  };
  return 20 * estimate(2 * lanes) < 19 * estimate(lanes);
}

std::set<size_t> findLaneChoices(const Formula &formula, std::span<const Port> inputs,
                                 size_t widestNumbers, uint64_t rows, uint32_t slots) {
  const LaneCounter counter(formula, inputs, widestNumbers);
  uint32_t lanes = counter.countWidest(slots);
  const uint64_t wanted = std::max<uint64_t>(slots / std::bit_ceil(rows), 1);
  if (lanes <= wanted)
    return {lanes};
  // With one lane a diagonal is a coefficient, and takes no plaintext.
  const bool maySpread = counter.countDiagonals(1, kMostCoefficients).has_value();
  if (maySpread && wanted == 1)
    return {1};
  const auto most = std::max(
      kFewDiagonals,
      static_cast<size_t>(
          kMostGrowth * static_cast<double>(counter.countDiagonals(lanes, SIZE_MAX).value_or(0))));
  while (lanes > wanted && counter.countDiagonals(lanes / 2, most))
    lanes /= 2;
  return maySpread && lanes > wanted ? std::set<size_t>{1, lanes} : std::set<size_t>{lanes};
}

} // namespace ringsmith::tensors
