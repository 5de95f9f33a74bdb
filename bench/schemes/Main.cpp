// Times the schemes at the sizes of other work. docs/papers.md says where each list comes from.
#include "bench/Run.h"
#include "bench/schemes/Cases.h"
#include "runtime/common/params/Primes.h"
#include "runtime/common/support/Error.h"
#include "runtime/ring/cuda/CudaBackend.h"

#include <iostream>

namespace ringsmith::bench {
namespace {

using Sizes = std::vector<Size>;
using enum SchemeKind;
using enum bfv::Method;

bool anyWrong = false;

/// Registers cases as DEVICE/SUITE/NAME/log_n:A/log_q:B.
struct Suite {
  bool onGpu;
  std::string name;

  template <typename Case, typename... Arguments>
  void time(const std::string &operation, const Sizes &sizes, Case run,
            Arguments... arguments) const {
    for (const Size size : sizes) {
      const std::string full = (onGpu ? "cuda/" : "cpu/") + name + "/" + operation +
                               "/log_n:" + std::to_string(size.logDimension) +
                               "/log_q:" + std::to_string(size.log2Q);
      auto body = [=, onGpu = onGpu](benchmark::State &state) {
        Trial trial(state, onGpu, size);
        if (!run(trial, arguments...)) {
          anyWrong = true;
          state.SkipWithError("the result is wrong");
        }
      };
      // A fixed count spares the long setup from being run for each guess at it.
      benchmark::RegisterBenchmark(full.c_str(), body)
          ->Iterations(onGpu ? 100 : 10)
          ->UseManualTime()
          ->Unit(benchmark::kMicrosecond);
    }
  }
};

void addFvPaper(const Suite &suite) {
  const Sizes sizes{{11, 62}, {12, 186}, {13, 372}, {14, 744}};
  suite.time("keys", sizes, makeKeys, KeySteps{true, true, true});
  suite.time("encrypt", sizes, encrypt);
  suite.time("decrypt", sizes, decrypt);
  suite.time("add", sizes, add);
  suite.time("multiply", sizes, multiplyAndRelinearize, Bfv, Behz);
  suite.time("decompose", sizes, decompose);
  suite.time("reconstruct", sizes, reconstruct);
  suite.time("forward", sizes, transform, Direction::Forward);
  suite.time("inverse", sizes, transform, Direction::Inverse);
  suite.time("extend", sizes, extendBase);
  suite.time("floor", sizes, divideAndFloor);
  suite.time("reduce", {{11, 62}, {12, 62}, {13, 62}, {14, 62}}, reduceToOnePrime);
  suite.time("reconstruct", {{13, 62}, {13, 186}, {13, 744}}, reconstruct);
}

/// The paper counts primes. Each is taken at the 60 bits that its words allow.
void addCarm(const Suite &suite) {
  const Sizes transforms{{11, 60},   {12, 60},   {13, 60},  {14, 60},  {15, 60},
                         {16, 60},   {17, 60},   {12, 120}, {13, 240}, {14, 1260},
                         {15, 1260}, {16, 1260}, {17, 1260}};
  suite.time("forward", transforms, transform, Direction::Forward);
  suite.time("inverse", transforms, transform, Direction::Inverse);
  const Sizes products{{12, 120}, {13, 240}, {14, 480}, {15, 960}, {16, 1920}, {17, 1920}};
  suite.time("bgv", products, multiply, Bgv, Hps);
  suite.time("bfv", products, multiply, Bfv, Behz);
  suite.time("ckks", products, multiply, Ckks, Hps);
}

void addMethods(const Suite &suite) {
  const Sizes sizes{{12, 72}, {13, 172}, {14, 344}, {15, 688}, {16, 1376}};
  suite.time("hps", sizes, multiply, Bfv, Hps);
  suite.time("behz", sizes, multiply, Bfv, Behz);
}

void addPhantom(const Suite &suite) {
  const Sizes sizes{{14, 742}};
  suite.time("secret_key", sizes, makeKeys, KeySteps{.secret = true});
  suite.time("public_key", sizes, makeKeys, KeySteps{.publicKey = true});
  suite.time("relinearization_key", sizes, makeKeys, KeySteps{.relinearization = true});
  suite.time("encrypt", sizes, encrypt);
  suite.time("decrypt", sizes, decrypt);
  suite.time("multiply", sizes, multiplyAndRelinearize, Bfv, Hps);
}

/// against_seal.py gives SEAL the like parameters.
void addSeal(const Suite &suite) {
  const Sizes sizes{{13, 147, 2}, {14, 354, 2}, {15, 767, 2}};
  suite.time("bfv", sizes, multiplyAndRelinearize, Bfv, Hps);
  suite.time("ckks", sizes, multiplyAndRelinearize, Ckks, Hps);
  const Sizes levels{{13, 149, 2}};
  suite.time("precision_secret", levels, measurePrecision, Encryption::SecretKey);
  suite.time("precision_public", levels, measurePrecision, Encryption::PublicKey);
}

void addDevice(bool onGpu) {
  addFvPaper({onGpu, "fv"});
  addCarm({onGpu, "carm"});
  addMethods({onGpu, "methods"});
  addPhantom({onGpu, "phantom"});
  addSeal({onGpu, "seal"});
}

} // namespace
} // namespace ringsmith::bench

int main(int argc, char **argv) {
  using namespace ringsmith;
  return runBenchmarks(argc, argv, bench::anyWrong, [] {
    try {
      const Ring ring(257);
      openCudaBackend({ring, {nttPrimes(ring.logRootOrder()).back()}, {}, {}});
      bench::addDevice(true);
    } catch (const Error &reason) {
      std::cerr << "note: skipping the GPU: " << reason.what() << '\n';
    }
    bench::addDevice(false);
  });
}
