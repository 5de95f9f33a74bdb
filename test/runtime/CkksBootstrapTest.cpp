#include "runtime/common/params/bootstrap/Precision.h"
#include "test/runtime/support/BootstrapRig.h"
#include "test/runtime/support/Devices.h"

namespace ringsmith::testing {
namespace {

constexpr uint32_t kSecureRing = 1 << 17;

bool isFullRun() { return std::getenv("RINGSMITH_TEST_FULL") != nullptr; }

Parameters secureBootstrap() {
  return bootstrapParameters(kSecureRing, 16, 500, maxModulusBits(kSecureRing / 2, 128));
}

class CkksBootstrap : public OnEveryDevice {};

TEST_P(CkksBootstrap, KeepsItsPrecision) {
  for (const auto [bits, count, parts] : {std::array{bootstrap::kLeastPrecisionBits, 2U, 2U},
                                          {20, 1, 1},
                                          {bootstrap::kMostPrecisionBits, 1, 2}}) {
    const Parameters parameters = bootstrapParameters(m, bits, 60);
    BootstrapRig rig(open(parameters), parameters, count, parts);
    const std::vector<double> values = rig.encryptRandom();
    rig.run();
    EXPECT_LE(rig.measureError(values), bootstrap::boundError(parameters, kBootstrapTail)) << bits;
  }
}

TEST_P(CkksBootstrap, KeepsItsPrecisionOnSlotsThatRepeat) {
  for (const auto [ring, period, bits] :
       {std::array{m, 32U, bootstrap::kMostPrecisionBits}, {4 * m, 16, 16}, {4 * m, 128, 20}}) {
    const Parameters parameters = bootstrapParameters(ring, bits, 60, INFINITY, period);
    ASSERT_EQ(parameters.bootstrap->period, period);
    BootstrapRig rig(open(parameters), parameters, 1, 2);
    const std::vector<double> values = rig.encryptRandom();
    rig.run();
    EXPECT_LE(rig.measureError(values), bootstrap::boundError(parameters, kBootstrapTail))
        << period;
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
  const std::vector<double> values = rig.encryptRandom();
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
  const std::vector<double> values = rig.encryptRandom();
  rig.run();
  EXPECT_LE(rig.measureError(values), 0x1p-16);
}

INSTANTIATE_TEST_SUITE_P(Backend, CkksBootstrap, OnEveryDevice::withRings({4096}),
                         OnEveryDevice::name);

TEST(CkksBootstrapParameters, MeetEveryPrecision) {
  for (const uint32_t m : {4096U, kSecureRing, 2 * kSecureRing})
    for (uint32_t bits = bootstrap::kLeastPrecisionBits; bits <= bootstrap::kMostPrecisionBits;
         ++bits)
      for (uint32_t period = 16; period <= m / 4; period *= 2)
        EXPECT_LE(bootstrap::boundError(bootstrapParameters(m, bits, 300, INFINITY, period),
                                        kBootstrapTail),
                  std::ldexp(1, -static_cast<int>(bits)))
            << m << " " << bits << " " << period;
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
