// Functions between these two may use the given instructions. A flag for the whole file would also
// apply to inline functions of other headers, and the linker might keep that copy for everyone.
#pragma once

#define RINGSMITH_PRAGMA(text) _Pragma(#text)
#ifdef __clang__
#define RINGSMITH_BEGIN_TARGET(features)                                                           \
  RINGSMITH_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define RINGSMITH_END_TARGET RINGSMITH_PRAGMA(clang attribute pop)
#else
#define RINGSMITH_BEGIN_TARGET(features)                                                           \
  RINGSMITH_PRAGMA(GCC push_options) RINGSMITH_PRAGMA(GCC target(features))
#define RINGSMITH_END_TARGET RINGSMITH_PRAGMA(GCC pop_options)
#endif
