#include "runtime/schemes/gentry_halevi/Addition.h"

#include <algorithm>

namespace ringsmith::gentry_halevi {
namespace {

constexpr uint32_t kOne = 0;
/// The values that are its coefficients. The first is `kOne`.
using Factor = std::vector<uint32_t>;
using Pairs = std::vector<uint32_t>;

struct Sums {
  /// Every `step`th coefficient of the product, up to `degree`.
  Factor multiply(const Factor &lhs, const Factor &rhs, size_t degree, size_t step) {
    Factor product{kOne};
    for (size_t power = step; power <= std::min(degree, lhs.size() + rhs.size() - 2);
         power += step) {
      product.push_back(firstValue + all.size());
      Pairs &pairs = all.emplace_back();
      for (size_t i = 0; i < lhs.size() && i <= power; ++i)
        if (power - i < rhs.size())
          pairs.insert(pairs.end(), {lhs[i], rhs[power - i]});
    }
    return product;
  }

  std::vector<Factor> multiplyNeighbours(const std::vector<Factor> &factors, size_t degree) {
    std::vector<Factor> products;
    for (size_t i = 0; i < factors.size(); i += 2)
      products.push_back(i + 1 == factors.size() ? factors[i]
                                                 : multiply(factors[i], factors[i + 1], degree, 1));
    return products;
  }

  uint32_t firstValue;
  std::vector<Pairs> all;
};

} // namespace

Addition::Addition(uint32_t numbers, uint32_t bits) : firstSumValue(1 + numbers * bits) {
  const uint32_t top = bits - 1;
  std::vector<std::vector<Factor>> columns(bits);
  for (uint32_t value = 1; value < firstSumValue; ++value)
    columns[(value - 1) % bits].push_back({kOne, value});

  // In a round, every column multiplies its factors in pairs. The lowest may finish, and carry.
  Sums sums{firstSumValue, {}};
  for (uint32_t lowest = 0; lowest < top;) {
    const uint32_t first = sums.all.size();
    const bool carries = columns[lowest].size() == 2;
    for (uint32_t column = carries ? lowest + 1 : lowest; column < top; ++column)
      columns[column] = sums.multiplyNeighbours(columns[column], 1U << (top - column));
    if (carries) {
      columns[lowest + 1].push_back(
          sums.multiply(columns[lowest][0], columns[lowest][1], 1U << (top - lowest), 2));
      ++lowest;
    }
    rounds.push_back({first, static_cast<uint32_t>(sums.all.size()) - first});
  }
  // The last sum is the carry into the top column, which has only to be added up.
  for (uint32_t number = 0; number < numbers; ++number)
    sums.all.back().insert(sums.all.back().end(), {kOne, columns[top][number][1]});

  table.push_back(sums.all.size() + 1);
  for (const Pairs &pairs : sums.all)
    table.push_back(table.back() + pairs.size());
  for (const Pairs &pairs : sums.all)
    table.insert(table.end(), pairs.begin(), pairs.end());
}

} // namespace ringsmith::gentry_halevi
