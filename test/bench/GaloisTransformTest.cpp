#include "bench/galois/Gaussian.h"
#include "runtime/ring/Transfer.h"
#include "test/runtime/support/Devices.h"
#include "test/runtime/support/Reference.h"

#ifdef RINGSMITH_HAS_CUDA
#include "bench/galois/GpuTransform.h"
#include "runtime/device/cuda/Check.h"
#endif

namespace ringsmith::testing {
namespace {

using galois::Gaussian;
using galois::Layout;

constexpr uint32_t kLimbs = 3;

/// Two polynomials, and their product by GMP.
class GaloisTransform : public OnEveryDevice {
protected:
  /// Gaussian integer j of each limb, times `factor(limb, j)`.
  template <typename Factor>
  Poly multiplyEach(const Poly &from, Layout fromLayout, Layout toLayout,
                    const Factor &factor) const {
    Poly to(from.size());
    for (uint32_t limb = 0; limb < kLimbs; ++limb)
      for (uint32_t j = 0; j < n / 2; ++j) {
        const Gaussian result = galois::multiply(at(from, fromLayout, limb, j), factor(limb, j),
                                                 makeModulus(parameters.chain[limb]));
        to[limb * toLayout.limbStride + j] = result.real;
        to[limb * toLayout.limbStride + j + toLayout.imaginaryOffset] = result.imaginary;
      }
    return to;
  }

  static Gaussian at(const Poly &poly, Layout layout, uint32_t limb, uint32_t j) {
    return {poly[limb * layout.limbStride + j],
            poly[limb * layout.limbStride + j + layout.imaginaryOffset]};
  }

  [[nodiscard]] Poly twist(const Poly &poly, bool isInverse) const {
    std::vector<std::vector<Gaussian>> twists(kLimbs);
    for (uint32_t limb = 0; limb < kLimbs; ++limb)
      twists[limb] =
          galois::makeTwists(parameters.ring.logNttSize(), parameters.chain[limb], isInverse, 1);
    return multiplyEach(poly, isInverse ? split : folded, isInverse ? folded : split,
                        [&](uint32_t limb, uint32_t j) { return twists[limb][j]; });
  }

  /// Transforms the two halves of `polys`, each a polynomial of the back end's ring.
  static Poly transformPair(Backend &backend, const Poly &polys, bool isInverse) {
    const Buffer from = upload(backend, polys);
    const Buffer to = backend.allocate(polys.size());
    const Buffer scratch = backend.allocate(polys.size());
    const std::array<PolyMove, 2> moves{
        {{from.get(), to.get()}, {&from[polys.size() / 2], &to[polys.size() / 2]}}};
    if (isInverse)
      backend.inverse(moves, {kLimbs, 0}, scratch.get());
    else
      backend.forward(moves, {kLimbs, 0});
    return download(backend, to.get(), polys.size());
  }

  [[nodiscard]] Poly productByNtt() const {
    const std::unique_ptr<Backend> backend = open(parameters);
    Poly both = lhs;
    both.insert(both.end(), rhs.begin(), rhs.end());
    both = transformPair(*backend, both, false);
    for (size_t i = 0; i < lhs.size(); ++i)
      both[i] = montgomeryReduce(uint64_t{both[i]} * both[lhs.size() + i],
                                 makeModulus(parameters.chain[i / n]));
    both = transformPair(*backend, both, true);
    both.resize(lhs.size());
    return both;
  }

  const Parameters parameters = makeParameters(m, kLimbs, 0);
  const uint32_t n = parameters.ring.dimension();
  const Layout folded = Layout::folded(n);
  const Layout split = Layout::split(n, kLimbs);
  std::mt19937 random{m};
  const Poly lhs = randomPoly(parameters.ring, parameters.chain, random);
  const Poly rhs = randomPoly(parameters.ring, parameters.chain, random);
};

TEST_P(GaloisTransform, MultipliesLikeTheNttAndGmp) {
  const std::unique_ptr<Backend> half = open({Ring(n), parameters.chain, {}, {}});
  const Poly factors = transformPair(*half, twist(rhs, false), false);
  const Poly values =
      multiplyEach(transformPair(*half, twist(lhs, false), false), split, split,
                   [&](uint32_t limb, uint32_t j) { return at(factors, split, limb, j); });
  const Poly result = twist(transformPair(*half, values, true), true);
  EXPECT_TRUE(sameWords(result, productByNtt()));
  EXPECT_TRUE(sameWords(result, multiply(parameters.ring, parameters.chain, lhs, rhs)));
}

#ifdef RINGSMITH_HAS_CUDA
TEST_P(GaloisTransform, ItsKernelsMultiplyLikeGmp) {
  if (device != "cuda")
    GTEST_SKIP() << "the kernels are for a GPU";
  constexpr uint32_t kPolys = 5; // One more than a thread takes.
  Poly left;
  Poly right;
  Poly expected;
  for (uint32_t poly = 0; poly < kPolys; ++poly) {
    const Poly drawn = randomPoly(parameters.ring, parameters.chain, random);
    const Poly &other = poly % 2 == 0 ? lhs : rhs;
    std::ranges::copy(drawn, std::back_inserter(left));
    std::ranges::copy(other, std::back_inserter(right));
    std::ranges::copy(multiply(parameters.ring, parameters.chain, drawn, other),
                      std::back_inserter(expected));
  }
  gpu::Card card;
  const galois::GpuTransform dgt(card, parameters, kPolys);
  const Buffer values = card.allocate(left.size());
  const Buffer factors = card.allocate(left.size());
  dgt.forward(card.keep<Word>(left), values.get());
  dgt.forward(card.keep<Word>(right), factors.get());
  dgt.multiply(values.get(), factors.get());
  dgt.inverse(values.get(), factors.get());
  Poly result(left.size());
  gpu::check(cudaStreamSynchronize(card.queue().stream), "transform");
  gpu::check(
      cudaMemcpy(result.data(), factors.get(), result.size() * sizeof(Word), cudaMemcpyDefault),
      "copy memory");
  EXPECT_TRUE(sameWords(result, expected));
}
#endif

INSTANTIATE_TEST_SUITE_P(Backend, GaloisTransform,
                         OnEveryDevice::withRings({1 << 13, 1 << 14, 1 << 16, 1 << 18}),
                         OnEveryDevice::name);

} // namespace
} // namespace ringsmith::testing
