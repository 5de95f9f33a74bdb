#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace ringsmith {

/// A boolean function of up to 6 inputs: bit p is its value at the point p.
using Truth = uint64_t;
/// A sum of generators: bit i is set if generator i takes part.
using Recipe = uint64_t;

/// A linear space of functions. Its generators are the independent functions added, in order.
class Span {
public:
  struct Reduced {
    Truth rest;    ///< A remainder, equal for functions that differ by a member; 0 for a member.
    Recipe recipe; ///< Sums to the function plus `rest`.
  };

  [[nodiscard]] size_t dimension() const { return rows.size(); }

  [[nodiscard]] Reduced reduce(Truth function) const {
    Reduced reduced{function, 0};
    for (const Reduced &row : rows)
      if ((reduced.rest ^ row.rest) < reduced.rest) // The row's highest bit is set.
        reduced = {reduced.rest ^ row.rest, reduced.recipe ^ row.recipe};
    return reduced;
  }

  [[nodiscard]] bool containsAll(std::span<const Truth> functions) const {
    return std::ranges::all_of(functions, [&](Truth each) { return reduce(each).rest == 0; });
  }

  void add(Truth function) {
    const Reduced reduced = reduce(function);
    if (reduced.rest != 0)
      rows.push_back({reduced.rest, reduced.recipe | Recipe{1} << rows.size()});
  }

  void addAll(std::span<const Truth> functions) {
    for (const Truth function : functions)
      add(function);
  }

private:
  std::vector<Reduced> rows;
};

/// The sum of the generators that `recipe` names.
inline Truth sumOf(std::span<const Truth> generators, Recipe recipe) {
  Truth sum = 0;
  for (size_t index = 0; index < generators.size(); ++index)
    sum ^= (recipe >> index & 1) != 0 ? generators[index] : 0;
  return sum;
}

} // namespace ringsmith
