#include "passes/Model/scheduling/Arena.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace ringsmith {
namespace {

constexpr char kFree = '.';
constexpr char kTaken = '#';

/// The start of the first of the shortest runs of free units that are long enough.
std::optional<uint64_t> bestFit(const std::string &units, uint64_t size) {
  std::optional<uint64_t> best;
  uint64_t shortest = UINT64_MAX;
  for (size_t start = units.find(kFree); start != std::string::npos;) {
    const size_t end = std::min(units.find(kTaken, start), units.size());
    if (size <= end - start && end - start < shortest) {
      best = start;
      shortest = end - start;
    }
    start = units.find(kFree, end);
  }
  return best;
}

TEST(Arena, AllocatesAsAMapOfEveryUnitWould) {
  for (uint32_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    std::string units(1 + random() % 200, kFree);
    Arena arena(units.size());
    uint64_t extent = 0;
    for (int step = 0; step < 500; ++step) {
      const uint64_t size = 1 + random() % 12;
      if (random() % 3 == 0) {
        const std::optional<uint64_t> offset = arena.allocate(size);
        ASSERT_EQ(offset, bestFit(units, size)) << units;
        if (offset) {
          units.replace(*offset, size, size, kTaken);
          extent = std::max(extent, *offset + size);
        }
      } else {
        const size_t start = random() % units.size();
        const size_t end = std::min({units.find(kFree, start), units.size(), start + size});
        arena.release(start, end - start);
        units.replace(start, end - start, end - start, kFree);
      }
      ASSERT_EQ(arena.extent(), extent);
    }
  }
}

} // namespace
} // namespace ringsmith
