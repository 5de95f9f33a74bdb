#pragma once

#include "runtime/common/params/Primes.h"
#include "runtime/common/support/Error.h"
#include "runtime/ring/cpu/CpuBackend.h"
#include "runtime/ring/cuda/CudaBackend.h"
#include "runtime/ring/word64/OnCpu.h"

#include <gtest/gtest.h>

namespace ringsmith::testing {

/// The largest primes, where sums come closest to overflow, mixed with the smallest.
inline Parameters makeParameters(uint32_t m, size_t chain, size_t special) {
  Parameters parameters{Ring(m), {}, {}, {}};
  parameters.wordBits = kWordBits;
  const std::vector<Prime> primes = ringPrimes(parameters.ring, kWordBits);
  for (size_t i = 0; i < chain + special; ++i)
    (i < chain ? parameters.chain : parameters.special)
        .push_back(i % 4 == 2 ? primes[i / 4] : primes[primes.size() - 1 - i]);
  return parameters;
}

/// A device's name and a ring's m.
using DeviceAndRing = std::tuple<std::string, uint32_t>;

/// One test body for every back end. A device that this machine lacks is reported as skipped,
/// except that RINGSMITH_REQUIRE_GPU makes a missing GPU a failure.
class OnEveryDevice : public ::testing::TestWithParam<DeviceAndRing> {
public:
  /// 64-bit words have neither vector code nor odd rings.
  static auto withRings(std::vector<uint32_t> rings) {
    std::vector<std::string> devices{"portable", "AVX2", "AVX-512", "cuda"};
    if (kWordBits == 64) {
      devices = {"portable", "cuda"};
      std::erase_if(rings, [](uint32_t m) { return !Ring(m).isPowerOfTwo(); });
    }
    return ::testing::Combine(::testing::ValuesIn(devices), ::testing::ValuesIn(rings));
  }

  static std::string name(const ::testing::TestParamInfo<DeviceAndRing> &info) {
    std::string device = std::get<0>(info.param);
    std::erase(device, '-');
    return device + "_m" + Ring::spell(std::get<1>(info.param));
  }

protected:
  void SetUp() override {
    try {
      open(makeParameters(m, 1, 0));
    } catch (const Error &reason) {
      if (device == "cuda" && std::getenv("RINGSMITH_REQUIRE_GPU") != nullptr)
        FAIL() << reason.what();
      GTEST_SKIP() << reason.what();
    }
  }

  std::unique_ptr<Backend> open(const Parameters &parameters, bool compactTwiddles = false) const {
    if (device == "cuda")
      return openCudaBackend(parameters, compactTwiddles);
#if RINGSMITH_WORD_BITS == 64
    return wide::openOnCpu(parameters, 3, compactTwiddles);
#else
    for (const cpu::Kernels *kernels : cpu::supportedKernels())
      if (device == kernels->name)
        return openCpuBackend(parameters, *kernels, 3);
    throw Error(Status::Resource, "this processor has no " + device);
#endif
  }

  /// What every back end must agree with, word for word.
  static std::unique_ptr<Backend> openBaseline(const Parameters &parameters) {
#if RINGSMITH_WORD_BITS == 64
    return wide::openOnCpu(parameters, 1);
#else
    return openCpuBackend(parameters, cpu::kPortableKernels, 1);
#endif
  }

  const std::string device = std::get<0>(GetParam());
  const uint32_t m = std::get<1>(GetParam());
};

/// Names the first difference, where EXPECT_EQ would print megabytes.
inline ::testing::AssertionResult sameWords(std::span<const Word> actual,
                                            std::span<const Word> expected) {
  const auto [left, right] = std::ranges::mismatch(actual, expected);
  if (actual.size() != expected.size())
    return ::testing::AssertionFailure() << actual.size() << " words, not " << expected.size();
  if (left == actual.end())
    return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "word " << left - actual.begin() << " of "
                                       << actual.size() << " is " << *left << ", not " << *right;
}

} // namespace ringsmith::testing
