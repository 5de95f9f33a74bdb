#include "runtime/common/params/bootstrap/Precision.h"
#include "test/runtime/support/BootstrapRig.h"
#include "test/runtime/support/Devices.h"

#include <random>

namespace ringsmith::testing {
namespace {

constexpr uint32_t kSecureRing = 1 << 17;

bool isFullRun() { return std::getenv("RINGSMITH_TEST_FULL") != nullptr; }

Parameters secureBootstrap() {
  return bootstrapParameters(kSecureRing, 16, 500, maxModulusBits(kSecureRing / 2, 128));
}

class CkksBootstrap : public OnEveryDevice {
protected:
  static std::vector<double> encryptRandom(BootstrapRig &rig) {
    std::mt19937 random(rig.valueCount());
    std::vector<double> values(rig.valueCount());
    std::ranges::generate(values,
                          [&] { return std::uniform_real_distribution(-1.0, 1.0)(random); });
    values[0] = 1;
    values[1] = -1;
    rig.encrypt(values);
    return values;
  }
};

TEST_P(CkksBootstrap, KeepsItsPrecision) {
  for (const auto [bits, count, parts] : {std::array{bootstrap::kLeastPrecisionBits, 2U, 2U},
                                          {20, 1, 1},
                                          {bootstrap::kMostPrecisionBits, 1, 2}}) {
    const Parameters parameters = bootstrapParameters(m, bits, 60);
    BootstrapRig rig(open(parameters), parameters, count, parts);
    const std::vector<double> values = encryptRandom(rig);
    rig.run();
    EXPECT_LE(rig.measureError(values), bootstrap::boundError(parameters, kBootstrapTail)) << bits;
  }
}

// All of such a message lies in two coefficients, where the sine is least straight.
TEST_P(CkksBootstrap, TakesTheSameExtremeInEverySlot) {
  const Parameters parameters = bootstrapParameters(m, 16, 60);
  BootstrapRig rig(open(parameters), parameters, 1, 2);
  const std::vector<double> values(rig.valueCount(), -1);
  rig.encrypt(values);
  rig.run();
  EXPECT_LE(rig.measureError(values), 0x1p-16);
}

TEST_P(CkksBootstrap, ErrorsOnlyAddUpInARow) {
  const bool isFastest = device == "AVX2" || device == "cuda";
  const int length = isFullRun() && isFastest ? 1000 : 4;
  const Parameters parameters = bootstrapParameters(m, 20, 60);
  BootstrapRig rig(open(parameters), parameters, 1, 2);
  const std::vector<double> values = encryptRandom(rig);
  for (int round = 0; round < length; ++round) {
    rig.run();
    rig.feedBack();
  }
  EXPECT_LE(rig.measureError(values), length * 0x1p-20);
}

TEST_P(CkksBootstrap, WorksAtRealSize) {
  if (device != "cuda" && !(isFullRun() && device == "AVX2"))
    GTEST_SKIP() << "make test-full runs this on a CPU";
  const Parameters parameters = secureBootstrap();
  BootstrapRig rig(open(parameters), parameters, 1, 2);
  const std::vector<double> values = encryptRandom(rig);
  rig.run();
  EXPECT_LE(rig.measureError(values), 0x1p-16);
}

INSTANTIATE_TEST_SUITE_P(Backend, CkksBootstrap, OnEveryDevice::withRings({4096}),
                         OnEveryDevice::name);

TEST(CkksBootstrapParameters, MeetEveryPrecision) {
  for (const uint32_t m : {4096U, kSecureRing, 2 * kSecureRing})
    for (uint32_t bits = bootstrap::kLeastPrecisionBits; bits <= bootstrap::kMostPrecisionBits;
         ++bits)
      EXPECT_LE(bootstrap::boundError(bootstrapParameters(m, bits, 300), kBootstrapTail),
                std::ldexp(1, -static_cast<int>(bits)))
          << m << " " << bits;
}

TEST(CkksBootstrapParameters, KeepTheSparseSecretAtTheLowestModulus) {
  Parameters parameters = secureBootstrap();
  EXPECT_EQ(parameters.securityBits(), 128);
  ASSERT_EQ(std::ranges::count(parameters.keys, KeyShape::Sparse::To, &KeyShape::sparse), 1);
  KeyShape &key = *std::ranges::find(parameters.keys, KeyShape::Sparse::To, &KeyShape::sparse);
  EXPECT_LE(log2Product(std::span(parameters.chain).first(key.basis.chain)) +
                log2Product(std::span(parameters.special).first(key.basis.special)),
            120);
  key.basis.chain = key.digitLimbs = parameters.chain.size();
  EXPECT_EQ(parameters.securityBits(), 0);
  EXPECT_THROW(parameters.validate(), Error);
}

} // namespace
} // namespace ringsmith::testing
