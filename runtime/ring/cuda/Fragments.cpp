#include "runtime/ring/cuda/Fragments.h"

namespace ringsmith::gpu {
namespace {

constexpr uint32_t kLanes = 32;

/// Byte `byte` of 2^8j times the matrix's entry, for j = 0 to 3.
Word factorBytes(const Conversion &conversion, size_t target, size_t source, bool isOverflow,
                 uint32_t byte) {
  const size_t sources = conversion.sources.size();
  if (target >= conversion.targets.size() || (source >= sources && !isOverflow))
    return 0;
  const ConversionTarget &row = conversion.targets[target];
  Word factor = isOverflow ? row.overflow : conversion.matrix[target * sources + source];
  Word packed = 0;
  for (uint32_t j = 0; j < 4; ++j, factor = mulModSlow(factor, 256, row.prime.value))
    packed |= (factor >> 8 * byte & 0xff) << 8 * j;
  return packed;
}

} // namespace

std::vector<Word> makeFragments(const Conversion &conversion, uint32_t steps) {
  const uint32_t slots = steps * kStepSources;
  std::vector<Word> fragments;
  for (size_t firstTarget = 0; firstTarget < conversion.targets.size(); firstTarget += kStepTargets)
    for (uint32_t firstSource = 0; firstSource < slots; firstSource += kStepSources)
      for (uint32_t lane = 0; lane < kLanes; ++lane)
        for (uint32_t word = 0; word < 4; ++word) {
          const uint32_t column = lane / 4;
          const uint32_t source = firstSource + word % 2 * 4 + lane % 4;
          fragments.push_back(factorBytes(conversion, firstTarget + column / 2, source,
                                          source + 1 == slots, word / 2 * 2 + column % 2));
        }
  return fragments;
}

} // namespace ringsmith::gpu
