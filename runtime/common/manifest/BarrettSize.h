#pragma once

#include <cstdint>

namespace ringsmith {

/// A GPU reduces this many limbs modulo Phi_m at once, and keeps a spare unit for each.
inline constexpr uint32_t kBarrettBlocks = 128;

} // namespace ringsmith
