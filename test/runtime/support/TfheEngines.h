#pragma once

#include "runtime/rlwe/Random.h"
#include "runtime/schemes/tfhe/Engine.h"

#include <gtest/gtest.h>

namespace ringsmith::testing {

/// The sets for circuits, and the one for benchmarks.
std::vector<const TfheParameters *> allTfheParameters();
/// The set with a short key of so few bits that a schoolbook or an emulation can follow it.
TfheParameters withSteps(TfheParameters set, uint32_t steps);
SecretRandom fixedRandom();

/// A device's name and a set.
using DeviceAndSet = std::tuple<std::string, const TfheParameters *>;

/// One test body for every engine. "cpu" is the fastest of this processor, and "emulated" runs the
/// GPU's kernels on it. Devices are skipped or required as by `OnEveryDevice`.
class OnTfheEngines : public ::testing::TestWithParam<DeviceAndSet> {
public:
  static std::string name(const ::testing::TestParamInfo<DeviceAndSet> &info);

protected:
  void SetUp() override;

  /// Calls `body` with each launch shape forced in turn, or once if the engine has none.
  void inEachShape(const std::function<void()> &body) const;

  template <typename T>
  [[nodiscard]] tfhe::DeviceArray<T> upload(const std::vector<T> &values) const {
    tfhe::DeviceArray<T> array = engine->allocateArray<T>(values.size());
    engine->copyBytes(values.data(), array.get(), values.size() * sizeof(T));
    return array;
  }
  [[nodiscard]] std::vector<uint32_t> download(const uint32_t *from, size_t words) const;

  const std::string device = std::get<0>(GetParam());
  const TfheParameters &set = *std::get<1>(GetParam());
  std::shared_ptr<tfhe::Engine> engine;
};

} // namespace ringsmith::testing
