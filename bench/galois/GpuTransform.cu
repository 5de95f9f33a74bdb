#include "bench/galois/GpuTransform.h"
#include "runtime/device/cuda/Check.h"

namespace ringsmith::galois {
namespace {

constexpr uint32_t kThreads = 128;
/// A thread takes four adjacent Gaussian integers of this many polynomials, which share twists.
constexpr uint32_t kThreadPolys = 4;

struct Quad {
  Gaussian values[4];

  __device__ static Quad load(const Word *real, Layout layout) {
    const uint4 re = *reinterpret_cast<const uint4 *>(real);
    const uint4 im = *reinterpret_cast<const uint4 *>(real + layout.imaginaryOffset);
    return {{{re.x, im.x}, {re.y, im.y}, {re.z, im.z}, {re.w, im.w}}};
  }
  __device__ void storeProduct(const Quad &factors, Modulus q, Word *real, Layout layout) const {
    Gaussian p[4];
#pragma unroll
    for (int k = 0; k < 4; ++k)
      p[k] = multiply(values[k], factors.values[k], q);
    *reinterpret_cast<uint4 *>(real) = {p[0].real, p[1].real, p[2].real, p[3].real};
    *reinterpret_cast<uint4 *>(real + layout.imaginaryOffset) = {p[0].imaginary, p[1].imaginary,
                                                                 p[2].imaginary, p[3].imaginary};
  }
};

/// The grid is quads, by groups of polynomials, by limbs.
__global__ void __launch_bounds__(kThreads)
    twistKernel(const Word *__restrict__ from, Layout fromLayout, Word *__restrict__ to,
                Layout toLayout, const Gaussian *__restrict__ twists, const Modulus *primes,
                uint32_t polys) {
  const uint32_t limb = blockIdx.z;
  const uint32_t j = 4 * (blockIdx.x * kThreads + threadIdx.x);
  const uint32_t half = 4 * kThreads * gridDim.x;
  const size_t polyWords = size_t{2} * half * gridDim.z;
  const uint4 *pairs = reinterpret_cast<const uint4 *>(twists + limb * half + j);
  const uint4 low = pairs[0];
  const uint4 high = pairs[1];
  const Quad factors{{{low.x, low.y}, {low.z, low.w}, {high.x, high.y}, {high.z, high.w}}};
  const Modulus q = primes[limb];
  const uint32_t first = blockIdx.y * kThreadPolys;
  Quad quads[kThreadPolys];
#pragma unroll
  for (uint32_t p = 0; p < kThreadPolys; ++p)
    if (first + p < polys)
      quads[p] =
          Quad::load(from + (first + p) * polyWords + limb * fromLayout.limbStride + j, fromLayout);
#pragma unroll
  for (uint32_t p = 0; p < kThreadPolys; ++p)
    if (first + p < polys)
      quads[p].storeProduct(
          factors, q, to + (first + p) * polyWords + limb * toLayout.limbStride + j, toLayout);
}

/// The grid is quads, by polynomials, by limbs.
__global__ void __launch_bounds__(kThreads)
    multiplyKernel(Word *values, const Word *factors, Layout layout, const Modulus *primes) {
  const size_t at = size_t{2} * blockIdx.y * layout.imaginaryOffset +
                    blockIdx.z * layout.limbStride + 4 * (blockIdx.x * kThreads + threadIdx.x);
  Quad::load(values + at, layout)
      .storeProduct(Quad::load(factors + at, layout), primes[blockIdx.z], values + at, layout);
}

dim3 gridOf(uint32_t size, uint32_t rows, uint32_t limbs) {
  return {size / 8 / kThreads, rows, limbs};
}

const Gaussian *keepTwists(gpu::Card &device, const Parameters &parameters, bool isInverse) {
  std::vector<Gaussian> all;
  for (const Word q : parameters.chain) {
    // The inverse also undoes the 2^-32 of the products, and the size of the unscaled NTT.
    const Word scale =
        isInverse ? toMontgomery(inverseMod(parameters.ring.dimension() / 2, q), q) : 1;
    const std::vector<Gaussian> twists =
        makeTwists(parameters.ring.logNttSize(), q, isInverse, scale);
    all.insert(all.end(), twists.begin(), twists.end());
  }
  return device.keep<Gaussian>(all);
}

} // namespace

GpuTransform::GpuTransform(gpu::Card &device, const Parameters &parameters, uint32_t polys)
    : queue(device.queue()), size(parameters.ring.dimension()), limbs(parameters.chain.size()),
      polys(polys), halfRing(device, {Ring(size), parameters.chain, {}, {}}),
      twists(keepTwists(device, parameters, false)), untwists(keepTwists(device, parameters, true)),
      scratch(device.allocate(size_t{polys} * limbs * size)) {}

std::vector<PolyMove> GpuTransform::parts(const Word *from, Word *to) const {
  std::vector<PolyMove> moves(2 * polys);
  for (size_t part = 0; part < moves.size(); ++part)
    moves[part] = {from + part * limbs * size / 2, to + part * limbs * size / 2};
  return moves;
}

void GpuTransform::twist(const Word *from) const {
  twistKernel<<<gridOf(size, (polys + kThreadPolys - 1) / kThreadPolys, limbs), kThreads, 0,
                queue.stream>>>(from, Layout::folded(size), scratch.get(),
                                Layout::split(size, limbs), twists, halfRing.ring().primes, polys);
  gpu::check(cudaGetLastError(), "start a twist");
}

void GpuTransform::transformParts(Word *to) const {
  gpu::forwardNtt(queue, halfRing.ring(), parts(scratch.get(), to), {limbs, 0});
}

void GpuTransform::forward(const Word *from, Word *to) const {
  twist(from);
  transformParts(to);
}

void GpuTransform::multiply(Word *values, const Word *factors) const {
  multiplyKernel<<<gridOf(size, polys, limbs), kThreads, 0, queue.stream>>>(
      values, factors, Layout::split(size, limbs), halfRing.ring().primes);
  gpu::check(cudaGetLastError(), "start a product");
}

void GpuTransform::inverse(const Word *from, Word *to) const {
  gpu::inverseNtt(queue, halfRing.ring(), parts(from, scratch.get()), {limbs, 0});
  twistKernel<<<gridOf(size, (polys + kThreadPolys - 1) / kThreadPolys, limbs), kThreads, 0,
                queue.stream>>>(scratch.get(), Layout::split(size, limbs), to, Layout::folded(size),
                                untwists, halfRing.ring().primes, polys);
  gpu::check(cudaGetLastError(), "start a twist");
}

} // namespace ringsmith::galois
