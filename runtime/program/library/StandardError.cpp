// GMP's archive may be built for executables, so that its `stderr` must be within the same file. A
// library is linked with --wrap=stderr, which gives it this copy.
#include <cstdio>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names.
extern "C" {
extern std::FILE *__real_stderr;
std::FILE *__wrap_stderr = nullptr;
}

/// Before the streams of C++ are made from it.
[[gnu::constructor(101)]] static void copyStandardError() { __wrap_stderr = __real_stderr; }
// NOLINTEND(bugprone-reserved-identifier)
