#pragma once

#include "runtime/common/manifest/Sanitization.h"
#include "runtime/ring/Transfer.h"
#include "runtime/rlwe/Sampler.h"
#include "runtime/rlwe/SanitizerKernels.h"
#include "runtime/rlwe/Scheme.h"

namespace ringsmith {

/// Carries out a `Sanitization` on a back end, for several outputs in each launch.
/// `sanitizerBytes` counts on its buffers.
class Sanitizer {
public:
  /// What a slot without a value is to hold under a mask. See `OutputFactors`.
  struct Padding {
    Integer own;
    Integer scaled;
  };
  /// One output, and the place of its result, which with `isFrugal` may be host memory.
  struct Item {
    Ciphertext from;
    Ciphertext to;
  };
  /// Adds messages to the c0 of each item, which follow each other in coefficient form, before the
  /// switch.
  using AddMessages = std::function<void(Word *c0s)>;

  /// `plan` must outlive it. `paddings` has one for each of its outputs.
  Sanitizer(Backend &backend, const Parameters &parameters, const Sanitization &plan,
            std::span<const Padding> paddings, uint32_t mostLimbs, uint32_t atOnce,
            SecretRandom random);

  /// The first `mostLimbs` limbs of b and of a, in coefficient form.
  void usePublicKey(const Ciphertext &key);
  /// Under CKKS: the mask of that item in the runs to come, from a plaintext in coefficient form.
  void setMask(size_t item, const Word *plaintext, uint32_t limbs);
  /// For the outputs from `first` on: at most `atOnce`, which have the same limbs and keep the
  /// same.
  void run(size_t first, std::span<const Item> items, const AddMessages &addMessages);

private:
  [[nodiscard]] const OutputFactors *factorsOf(size_t output) const;
  /// Takes `lift.small` to coefficient form in `to`.
  void liftSmall(LiftNoise lift, uint32_t polys, Word *to);
  /// Leaves the public key times a ternary polynomial in `sums`, with any masked output.
  void multiply(size_t first, SanitizerRows rows, std::span<const Item> items);
  /// Returns the errors, with the flood.
  const Word *drawNoise(size_t first, SanitizerRows rows);
  void switchDown(SanitizerRows rows, std::span<const Item> items);

  Backend &backend;
  const Parameters &parameters;
  const Ring &ring;
  const Sanitization &plan;
  const uint32_t mostLimbs;
  const uint32_t unit;
  const uint32_t nttSize;
  const bool isMasking;
  const PrimeTable primes;
  Sampler sampler;
  Buffer noiseFactors;
  Buffer outputFactors;
  Buffer publicKey; ///< In NTT form, as are the next two.
  Buffer masks;
  Buffer values;
  Buffer small;
  Buffer flood;
  Buffer products;
  Buffer work;
  Buffer sums;
};

} // namespace ringsmith
