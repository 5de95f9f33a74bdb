// Nearly all of the compiler's numbers are a word or two long, and GMP allocates each on its own.
#pragma once

namespace ringsmith {

/// Has GMP take short numbers from lists of free blocks, which never go back to the system. Longer
/// ones come from `llvm::safe_malloc`. Numbers that exist already stay valid.
void poolLimbs();

} // namespace ringsmith
