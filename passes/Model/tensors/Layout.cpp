#include "passes/Model/tensors/Layout.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>
#include <set>

namespace ringsmith::tensors {
namespace {

using Places = std::vector<uint32_t>;

/// A layout may span this many times the lanes that it needs.
constexpr uint64_t kMostSpread = 8;

/// Places, for quick questions.
class PlaceSet {
public:
  explicit PlaceSet(const Places &places) : has(std::ranges::max(places) + 1) {
    for (const uint32_t place : places)
      has[place] = true;
  }

  [[nodiscard]] bool contains(size_t place) const { return place < has.size() && has[place]; }
  [[nodiscard]] size_t size() const { return std::count(has.begin(), has.end(), true); }
  [[nodiscard]] size_t extent() const { return has.size(); }

private:
  std::vector<bool> has;
};

bool areDistinct(const Places &places) { return PlaceSet(places).size() == places.size(); }

/// For each window, the place in the first channel of a tap that is never padding.
std::optional<Places> findAnchors(const LinearMap &map, const Layout &input) {
  for (size_t tap = 0; tap < map.taps; ++tap) {
    Places anchors;
    for (size_t at = tap; at < map.positions.size() && map.positions[at] >= 0; at += map.taps)
      anchors.push_back(input.places[map.positions[at]]);
    if (anchors.size() == map.windows() && areDistinct(anchors))
      return anchors;
  }
  return std::nullopt;
}

/// The distances at which further channels may lie: those to the positions that a stride skips, and
/// those between the input's channels. Diagonals are few if layers agree on them.
std::set<uint32_t> findShifts(const LinearMap &map, const Layout &input, const Places &anchors) {
  const Places channel(input.places.begin(), input.places.begin() + map.area);
  const PlaceSet positions(channel);
  const uint32_t first = std::ranges::min(anchors);
  std::set<uint32_t> shifts;
  for (const uint32_t place : channel)
    if (place > first && std::ranges::all_of(anchors, [&](uint32_t anchor) {
          return positions.contains(anchor + place - first);
        }))
      shifts.insert(place - first);
  for (size_t other = 1; other < map.channels; other *= 2)
    if (input.places[other * map.area] > channel.front())
      shifts.insert(input.places[other * map.area] - channel.front());
  return shifts;
}

/// Doubles the channels until there are enough, each time by the least shift that collides with
/// nothing.
Places tile(Places places, const std::set<uint32_t> &shifts, size_t elements) {
  const uint32_t first = std::ranges::min(places);
  for (uint32_t &place : places)
    place -= first;
  while (places.size() < elements) {
    const PlaceSet taken(places);
    const auto beyond = static_cast<uint32_t>(std::bit_ceil(taken.extent()));
    const auto free = std::ranges::find_if(shifts, [&](uint32_t shift) {
      return shift >= beyond || std::ranges::none_of(places, [&](uint32_t place) {
               return taken.contains(place + shift);
             });
    });
    const uint32_t shift = free == shifts.end() ? beyond : std::min(*free, beyond);
    const size_t before = places.size();
    for (size_t copied = 0; copied < before && places.size() < elements; ++copied)
      places.push_back(places[copied] + shift);
    if (beyond > kMostSpread * elements + (1 << 17))
      return {};
  }
  return places;
}

size_t extentOf(const Places &places) {
  return places.empty() ? SIZE_MAX : size_t{std::ranges::max(places)} + 1;
}

/// Gives up the shifts that are odd, then those that are not multiples of 4, and so on, for as long
/// as one ciphertext holds the tensor.
Places tileLoosely(const Places &anchors, std::set<uint32_t> shifts, size_t elements,
                   uint32_t lanes) {
  Places places = tile(anchors, shifts, elements);
  for (uint32_t grain = 2; !shifts.empty() && extentOf(places) <= lanes; grain *= 2) {
    if (std::erase_if(shifts, [&](uint32_t shift) { return shift % grain != 0; }) == 0)
      continue;
    Places looser = tile(anchors, shifts, elements);
    if (extentOf(looser) > lanes)
      break;
    places = std::move(looser);
  }
  return places;
}

} // namespace

Layout Layout::inOrder(size_t elements, uint32_t period) {
  Layout layout{period, Places(elements)};
  std::iota(layout.places.begin(), layout.places.end(), 0);
  return layout;
}

Layout Layout::after(const LinearMap &map, const Layout &input, uint32_t lanes, Gaps gaps) {
  if (map.area == 1 && map.groups == map.channels && map.outputs() == map.channels &&
      areDistinct(input.places))
    return input;
  const auto periodFor = [&](size_t extent) {
    return static_cast<uint32_t>(std::min<size_t>(std::bit_ceil(extent), lanes));
  };
  if (const std::optional<Places> anchors = findAnchors(map, input);
      anchors && map.windows() > 1 && lanes > 1) {
    const std::set<uint32_t> shifts = findShifts(map, input, *anchors);
    Places places = gaps == Gaps::Filled ? tile(*anchors, shifts, map.outputs())
                                         : tileLoosely(*anchors, shifts, map.outputs(), lanes);
    if (const size_t extent = extentOf(places);
        extent <= std::max<size_t>(lanes, kMostSpread * map.outputs()))
      return {periodFor(extent), std::move(places)};
  }
  return inOrder(map.outputs(), periodFor(map.outputs()));
}

std::vector<uint32_t> Layout::vectors() const {
  std::vector<bool> isUsed(std::ranges::max(places) / period + 1);
  for (const uint32_t place : places)
    isUsed[place / period] = true;
  std::vector<uint32_t> used;
  for (uint32_t vector = 0; vector < isUsed.size(); ++vector)
    if (isUsed[vector])
      used.push_back(vector);
  return used;
}

} // namespace ringsmith::tensors
