#include "runtime/program/files/PackedLimbs.h"

#include <algorithm>
#include <gtest/gtest.h>
#include <random>
#include <vector>

namespace ringsmith {
namespace {

std::vector<std::byte> packBitByBit(std::span<const Word> limb, unsigned width) {
  std::vector<std::byte> packed((limb.size() * width + 7) / 8);
  for (size_t bit = 0; bit < limb.size() * width; ++bit)
    packed[bit / 8] |= static_cast<std::byte>((limb[bit / width] >> bit % width & 1) << bit % 8);
  return packed;
}

TEST(PackedLimbs, HoldEachCoefficientAtItsWidthLowestBitFirst) {
  std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed): it must repeat.
  for (unsigned width = 2; width <= kWordBits - 2; ++width)
    for (const size_t count : {1, 7, 8, 9, 130, 256}) {
      SCOPED_TRACE(std::to_string(count) + " of width " + std::to_string(width));
      std::vector<Word> limb(count);
      std::ranges::generate(limb, [&] { return static_cast<Word>(random() >> (64 - width)); });
      const std::vector<std::byte> expected = packBitByBit(limb, width);

      std::vector<std::byte> packed(expected.size() + sizeof(Word));
      packLimb(limb, width, packed.data());
      packed.resize(expected.size());
      EXPECT_EQ(packed, expected);
      std::vector<Word> unpacked(count);
      EXPECT_EQ(unpackLimb(expected, width, unpacked), std::ranges::max(limb));
      EXPECT_EQ(unpacked, limb);
    }
}

} // namespace
} // namespace ringsmith
