// The hand-written kernels, as host code launches them.
#pragma once

#include "runtime/ring/Backend.h"

#include <cuda_runtime_api.h>

namespace ringsmith::gpu {

/// Addresses travel in a kernel's parameters, which bounds the polynomials of one launch.
inline constexpr uint32_t kMaxPolys = 128;

/// A transform works on groups: one limb of this many polynomials, which share their twiddles.
inline constexpr uint32_t kGroupPolys = 4;

/// Words that `Queue::counters` must have: two for each group.
inline constexpr size_t kCounterWords = size_t{2} * Parameters::kMaxLimbs * kMaxPolys / kGroupPolys;

struct Queue {
  cudaStream_t stream;
  Word *counters;
  uint32_t multiprocessors;
};

/// A prime q with -q and 2q. Loaded from a table, these cost a butterfly nothing; the compiler
/// would otherwise derive them again in each, with two more instructions.
struct alignas(16) LazyModulus {
  Modulus prime;
  Word negated;
  Word twice;
};

/// Tables on the device, for every prime of Q and then of P.
struct DeviceRing {
  const Modulus *primes;
  const LazyModulus *lazyPrimes;
  const ShoupFactor *forwardTwiddles; ///< `makeTwiddles` of each prime.
  const ShoupFactor *inverseTwiddles;
  uint32_t allChain;
  uint32_t logSize;
  uint32_t index;
};

/// How many words of each limb a forward transform reads. The rest count as zero.
enum class Input { HalfZero, Full };

void forwardNtt(const Queue &queue, const DeviceRing &ring, std::span<const PolyMove> polys,
                Basis basis, Input input);

/// Does not divide by the size, and leaves words in [0, 2q).
void inverseNtt(const Queue &queue, const DeviceRing &ring, std::span<const PolyMove> polys,
                Basis basis);

/// Where the middle of a key switch finds its operands. Item i has its scratch at i * `itemWords`.
struct KeyProduct {
  Basis basis;
  Basis keyBasis;
  uint32_t digits;
  size_t itemWords;
  const Word *key;
  const ShoupFactor *lift; ///< `KeySwitchPlan::lift` / 2^32.
  const Word *raised;      ///< [digit][limb], in coefficient form.
  Word *sums;              ///< Room for the digits in NTT form; ends as [2][limb].
};

/// Computes unscaled(sum[k]) of `KeySwitchPlan` in [0, 2q), from the raised digits, c0 and c1.
void multiplyByKey(const Queue &queue, const DeviceRing &ring, std::span<const KeySwitchItem> items,
                   const KeyProduct &product);

/// A `Conversion` on the device. Its matrix is `makeFragments`.
struct DeviceConversion {
  const ConversionSource *sources; ///< Of consecutive limbs.
  const ConversionTarget *targets;
  const Word *fragments;
  uint32_t firstSource;
  uint32_t sourceCount;
  uint32_t targetCount;
  uint32_t firstOwn; ///< The run of targets that read their own limb.
  uint32_t ownCount;
};

enum class ConversionInput {
  Coefficients,
  Unfolded, ///< As `inverseNtt` leaves it: it is reduced modulo Phi_m as it is loaded.
};

void convert(const Queue &queue, const DeviceRing &ring, std::span<const PolyMove> polys,
             const DeviceConversion &conversion, ConversionInput input);

void runElementOp(const Queue &queue, const ElementOp &op);

/// Fails unless this build has code for the current device.
cudaError_t probeKernelImage();

} // namespace ringsmith::gpu
