#include "passes/Model/tensors/Diagonals.h"

#include "llvm/ADT/DenseSet.h"

#include <algorithm>
#include <bit>

namespace ringsmith::tensors {

/// The most words in either of the two tables.
constexpr size_t kMostWords = 1 << 27;

Diagonals::Diagonals(const LinearMap &map, const Layout &from, const Layout &to)
    : offsets(std::min(from.period, to.period)), period(std::max(from.period, to.period)),
      isFolded(to.period < from.period), weights{0} {
  weights.insert(weights.end(), map.weights.begin(), map.weights.end());
}

std::optional<Diagonals> Diagonals::find(const LinearMap &map, const Layout &from,
                                         const Layout &to) {
  Diagonals found(map, from, to);
  if (!found.collect(map, from, to))
    return std::nullopt;
  double fewest = found.offsets == 1 ? 0 : found.countRotations(1);
  for (uint32_t babies = 2; babies <= found.offsets; babies *= 2)
    if (const double rotations = found.countRotations(babies); rotations < fewest)
      std::tie(fewest, found.babySteps) = std::pair(rotations, babies);
  for (Diagonal &diagonal : found.all)
    diagonal = found.split(diagonal, found.babySteps);
  std::ranges::sort(found.all);
  found.renumbered.assign(found.weights.size(), -1);
  return found;
}

size_t Diagonals::estimate(const LinearMap &map, const Layout &from, const Layout &to) {
  constexpr size_t kMostWindows = 16;
  const uint32_t offsets = std::min(from.period, to.period);
  llvm::DenseSet<std::tuple<uint32_t, uint32_t, uint32_t>> found;
  // An odd stride meets every column of an image.
  for (size_t window = 0; window < map.windows(); window += map.windows() / kMostWindows | 1)
    for (size_t filter = 0; filter < map.filters; ++filter)
      for (size_t output = filter * map.windows() + window, term = 0; term < map.fanIn(); ++term)
        if (const std::optional<size_t> input = map.inputOf(output, term))
          found.insert({to.vectorOf(output), from.vectorOf(*input),
                        (from.places[*input] - to.places[output]) & (offsets - 1)});
  return found.size();
}

/// Leaves the whole rotation of each diagonal in `giant`.
bool Diagonals::collect(const LinearMap &map, const Layout &from, const Layout &to) {
  const size_t sources = from.vectors().back() + 1;
  const size_t targets = to.vectors().back() + 1;
  if (targets * sources * offsets > kMostWords)
    return false;
  std::vector<int32_t> indices(targets * sources * offsets, -1);
  const int sourceShift = std::countr_zero(from.period);
  const auto addTerm = [&](uint32_t target, uint32_t lane, uint32_t place, uint32_t weight) {
    const uint32_t source = place >> sourceShift;
    const uint32_t offset = (place - lane) & (offsets - 1);
    int32_t &index = indices[(target * sources + source) * offsets + offset];
    if (index < 0) {
      index = static_cast<int32_t>(all.size());
      all.push_back({target, offset, source, 0, static_cast<uint32_t>(index)});
      entries.resize(entries.size() + period);
    }
    uint32_t &entry = entries[static_cast<size_t>(index) * period +
                              (isFolded ? (place - offset) & (period - 1) : lane)];
    if (entry != 0) // A window may hold one element twice.
      weights.push_back(weights[entry] + weights[weight]);
    entry = entry != 0 ? weights.size() - 1 : weight;
  };
  for (size_t output = 0; output < map.outputs(); ++output) {
    const size_t filter = output / map.windows();
    const auto window =
        std::span(map.positions).subspan(output % map.windows() * map.taps, map.taps);
    const uint32_t target = to.vectorOf(output);
    const uint32_t lane = to.laneOf(output);
    size_t weight = 1 + filter * map.fanIn();
    for (size_t channel = map.firstChannel(filter), end = channel + map.channels / map.groups;
         channel < end; ++channel) {
      for (const int32_t at : window) {
        if (at != LinearMap::kPadding && weights[weight] != 0)
          addTerm(target, lane, from.places[channel * map.area + at], weight);
        ++weight;
      }
      if (entries.size() > kMostWords)
        return false;
    }
  }
  return true;
}

Diagonals::Diagonal Diagonals::split(Diagonal whole, uint32_t babies) const {
  const uint32_t centred = (whole.giant + babies / 2) % offsets;
  whole.giant = centred / babies;
  whole.baby = static_cast<int32_t>(centred % babies) - static_cast<int32_t>(babies / 2);
  return whole;
}

/// Baby steps share a decomposition, but each has a key of its own.
double Diagonals::countRotations(uint32_t babies) const {
  llvm::DenseSet<std::pair<uint32_t, int32_t>> small;
  llvm::DenseSet<std::pair<uint32_t, uint32_t>> large;
  for (const Diagonal &whole : all) {
    const Diagonal diagonal = split(whole, babies);
    if (diagonal.baby != 0)
      small.insert({diagonal.source, diagonal.baby});
    if (diagonal.giant != 0)
      large.insert({diagonal.target, diagonal.giant});
  }
  return 1.5 * small.size() + large.size();
}

void Diagonals::read(const Diagonal &diagonal, Lanes &lanes) {
  const auto own = std::span(entries).subspan(size_t{diagonal.index} * period, period);
  // Entries that are folded lie by their sources, as if no rotation were negative.
  const bool wraps = isFolded && diagonal.giant == 0 && diagonal.baby < 0;
  const uint32_t turn = wraps ? offsets : diagonal.giant * babySteps;
  lanes.weights.clear();
  lanes.pattern.resize(period);
  for (uint32_t lane = 0; lane < period; ++lane) {
    const uint32_t entry = own[(lane - turn) & (period - 1)];
    if (renumbered[entry] < 0) {
      renumbered[entry] = static_cast<int32_t>(lanes.weights.size());
      lanes.weights.push_back(weights[entry]);
    }
    lanes.pattern[lane] = renumbered[entry];
  }
  for (const uint32_t entry : own)
    renumbered[entry] = -1;
}

} // namespace ringsmith::tensors
