// The `main` of every benchmark.
#pragma once

#include "runtime/common/support/Error.h"

#include <benchmark/benchmark.h>
#include <iostream>

namespace ringsmith {

/// Runs the cases that `registerCases` adds, which set `anyWrong` if a result fails its check.
/// Returns the exit status.
template <typename Register>
int runBenchmarks(int argc, char **argv, const bool &anyWrong, const Register &registerCases) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv))
    return static_cast<int>(Status::BadUsage);
  registerCases();
  try {
    benchmark::RunSpecifiedBenchmarks();
  } catch (const Error &failure) {
    std::cerr << "error: " << failure.what() << '\n';
    return static_cast<int>(failure.status());
  }
  return static_cast<int>(anyWrong ? Status::Resource : Status::Success);
}

} // namespace ringsmith
