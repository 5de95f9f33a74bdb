#pragma once

#include "runtime/common/support/Error.h"
#include "runtime/schemes/gentry_halevi/bigint/Processor.h"

#include <gmock/gmock.h>

namespace ringsmith::testing {

/// One test body for "cpu" and "cuda". The GPU is skipped or required as by `OnEveryDevice`.
class OnBigIntDevices : public ::testing::TestWithParam<std::string> {
public:
  static std::string name(const ::testing::TestParamInfo<std::string> &info) { return info.param; }

protected:
  void SetUp() override {
    try {
      processor = onGpu ? bigint::openGpu() : bigint::openCpu();
    } catch (const Error &reason) {
      if (std::getenv("RINGSMITH_REQUIRE_GPU") != nullptr)
        FAIL() << reason.what();
      GTEST_SKIP() << reason.what();
    }
  }

  static auto refuses(const std::string &reason) {
    return ::testing::ThrowsMessage<Error>(::testing::HasSubstr(reason));
  }

  const bool onGpu = GetParam() == "cuda";
  std::unique_ptr<bigint::Processor> processor;
};

} // namespace ringsmith::testing
