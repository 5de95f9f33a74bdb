#include "passes/Model/gates/tfhe/Phase.h"

#include <algorithm>
#include <numeric>

namespace ringsmith::gates {
namespace {

constexpr int kMostSums = 16;

/// What is left of each function once some variables are fixed.
using Rest = std::array<TruthTable, kMaxResults>;

/// What is left at each value of the weighted sum of the variables so far, from the least up.
struct Sums {
  std::array<Rest, kMostSums> rests{};
  uint32_t reached = 1; ///< A bit for each.
  int count = 1;
  int least = 0;

  [[nodiscard]] bool has(int index) const {
    return index >= 0 && index < count && (reached >> index & 1) != 0;
  }
};

class Search {
public:
  Search(std::span<const TruthTable> functions, int mostSums)
      : functions(functions.size()), mostSums(mostSums) {
    std::ranges::copy(functions, sums.rests[0].begin());
  }

  /// Returns the least weight that keeps apart whatever must differ, if one fits.
  std::optional<int> add(unsigned variable) {
    std::array<std::array<Rest, kMostSums>, 2> halves{};
    for (int index = 0; index < sums.count; ++index)
      for (size_t function = 0; sums.has(index) && function < functions; ++function)
        for (const bool value : {false, true})
          halves[value ? 1 : 0][index][function] =
              cofactor(sums.rests[index][function], variable, value);
    for (int size = 0; sums.count + size <= mostSums; ++size)
      for (const int weight : {size, -size})
        if (agree(halves, weight)) {
          merge(halves, weight);
          return weight;
        }
    return std::nullopt;
  }

  Sums sums;

private:
  using Halves = std::array<std::array<Rest, kMostSums>, 2>;

  [[nodiscard]] bool agree(const Halves &halves, int weight) const {
    for (int index = 0; index < sums.count; ++index)
      if (sums.has(index) && sums.has(index + weight) &&
          halves[1][index] != halves[0][index + weight])
        return false;
    return true;
  }

  void merge(const Halves &halves, int weight) {
    const Sums before = sums;
    const std::array<int, 2> shifts{std::max(-weight, 0), std::max(weight, 0)};
    sums.reached = before.reached << shifts[0] | before.reached << shifts[1];
    sums.count += std::abs(weight);
    sums.least -= shifts[0];
    for (int index = 0; index < before.count; ++index)
      for (size_t value = 0; before.has(index) && value < 2; ++value)
        sums.rests[index + shifts[value]] = halves[value][index];
  }

  size_t functions;
  int mostSums;
};

/// Gives each sum `scale` cells with itself in the middle. Cells without a sum repeat their
/// neighbour, as each change in a table costs noise.
void fillTables(const Sums &sums, size_t functions, int half, int scale, Phase &phase) {
  int index = 0;
  for (int cell = 0; cell < half; ++cell) {
    index = sums.has(cell / scale) ? cell / scale : index;
    for (size_t function = 0; function < functions; ++function)
      phase.tables[function] |= static_cast<int32_t>(sums.rests[index][function] & 1) << cell;
  }
  phase.offset = scale - 2 * scale * sums.least;
  phase.marginHalfCells = scale;
}

} // namespace

double Phase::norm2() const {
  return std::inner_product(weights.begin(), weights.end(), weights.begin(), 0);
}

std::optional<Phase> findPhase(std::span<const TruthTable> functions, unsigned variables,
                               uint32_t cells, bool flipByHalves) {
  const auto half = static_cast<int>(cells / 2);
  // Variables that matter least get the smallest weights, as the low bits of a sum do.
  std::array<std::pair<int, unsigned>, kMaxLeaves> byInfluence{};
  for (unsigned variable = 0; variable < variables; ++variable) {
    byInfluence[variable].second = variable;
    for (const TruthTable function : functions)
      byInfluence[variable].first += countOnes(derivative(function, variable));
  }
  const std::span order = std::span(byInfluence).first(variables);
  std::ranges::stable_sort(order);

  const auto flipsAll = static_cast<int>(functions.size() << kMaxLeaves);
  const auto isHalfTurn = [&](int influence) { return flipByHalves && influence == flipsAll; };
  Phase phase;
  Search search(functions, half);
  for (const auto &[influence, variable] : order) {
    if (isHalfTurn(influence))
      continue; // It stays at 0 in what is left, and bit 0 of that is read.
    const std::optional<int> weight = search.add(variable);
    if (!weight)
      return std::nullopt;
    phase.weights[variable] = *weight;
  }
  const int scale = half / search.sums.count;
  for (const auto &[influence, variable] : order)
    phase.weights[variable] = isHalfTurn(influence) ? half : scale * phase.weights[variable];
  fillTables(search.sums, functions.size(), half, scale, phase);
  return phase;
}

} // namespace ringsmith::gates
