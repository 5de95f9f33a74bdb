// Between a limb as files hold it, at the width of its prime, and a word for each coefficient.
#pragma once

#include "runtime/device/Word.h"

#include <cstddef>
#include <span>

namespace ringsmith {

/// Overwrites up to a word's bytes past the limb's end.
void packLimb(std::span<const Word> limb, unsigned width, std::byte *to);

/// `packed` has the bytes of just so many coefficients. Returns the greatest of them.
Word unpackLimb(std::span<const std::byte> packed, unsigned width, std::span<Word> limb);

} // namespace ringsmith
