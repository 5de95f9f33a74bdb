#pragma once

#include "bench/galois/Gaussian.h"
#include "runtime/ring/cuda/Tables.h"

namespace ringsmith::galois {

/// The DGT on a GPU, of `polys` consecutive polynomials with all the primes of the chain. The
/// ring's dimension is at least 2^12, as the NTT of half the size is the runtime's own.
class GpuTransform {
public:
  GpuTransform(gpu::Card &device, const Parameters &parameters, uint32_t polys);

  void forward(const Word *from, Word *to) const;
  /// Replaces `values` by their products with `factors`, over 2^32.
  void multiply(Word *values, const Word *factors) const;
  /// From such products to coefficients in [0, q).
  void inverse(const Word *from, Word *to) const;

  /// The two halves of `forward`, the first into a scratch and the second out of it.
  void twist(const Word *from) const;
  void transformParts(Word *to) const;

private:
  [[nodiscard]] std::vector<PolyMove> parts(const Word *from, Word *to) const;

  const gpu::Queue &queue;
  uint32_t size;
  uint32_t limbs;
  uint32_t polys;
  gpu::Tables halfRing;
  const Gaussian *twists;
  const Gaussian *untwists;
  Buffer scratch;
};

} // namespace ringsmith::galois
