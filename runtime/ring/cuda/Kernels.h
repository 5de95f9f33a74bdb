// The hand-written kernels, as host code launches them.
#pragma once

#include "runtime/device/cuda/Queue.h"
#include "runtime/ring/Backend.h"
#include "runtime/ring/Barrett.h"

namespace ringsmith::gpu {

/// Addresses travel in a kernel's parameters, which bounds the polynomials of one launch.
inline constexpr uint32_t kMaxPolys = 128;

/// A transform works on groups: one limb of this many polynomials, which share their twiddles.
inline constexpr uint32_t kGroupPolys = 4;

// The largest launch has two counters for each group.
static_assert(Counters::kWords >= size_t{2} * Parameters::kMaxLimbs * kMaxPolys / kGroupPolys);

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
  const ShoupFactor *forwardTwiddles; ///< `makeTwiddles` of each prime, or its compact form.
  const ShoupFactor *inverseTwiddles;
  uint32_t allChain;
  uint32_t logSize;
  uint32_t logUnit; ///< The log size of a limb in coefficient form.
  uint32_t dimension;
  uint32_t twiddleEntries; ///< The twiddles of one prime and direction.
  bool hasCompactTwiddles;
  uint32_t unitWords;
  uint32_t
      rowLength; ///< As in `Ring`. A decomposition ring has no twiddles, and both logarithms 0.

  [[nodiscard]] bool isNegacyclic() const { return logUnit == logSize; }
};

/// An odd ring's transform is cyclic, and the upper half of its input is zero.
enum class Transform { Padded, Negacyclic };

void forwardNtt(const Queue &queue, const DeviceRing &ring, std::span<const PolyMove> polys,
                Basis basis);

/// Does not divide by the size, and leaves words in [0, 2q).
void inverseNtt(const Queue &queue, const DeviceRing &ring, std::span<const PolyMove> polys,
                Basis basis);

/// A polynomial of two units a limb, and the place of its coefficient form. If that is null, the
/// result stays in `from`, padded with zeros, so that folding it changes nothing.
struct Reduced {
  Word *from;
  Word *to;
};

/// Reduces modulo Phi_m, from words in [0, 2q). `spares` has `kBarrettBlocks` units.
void reduce(const Queue &queue, const DeviceRing &ring, const Barrett &plan,
            std::span<const Reduced> polys, Basis basis, Word *spares);

/// The middle of one key switch.
struct KeyProductItem {
  const Word *key;
  const Word *digits;    ///< [digit][limb].
  const Word *squared;   ///< c2 in product form, or null.
  const Word *linear[2]; ///< c0 and c1, or null. NOLINT(modernize-avoid-c-arrays): for device code.
  Word *sums;            ///< Room for any digits to be transformed; ends as [2][limb].
};

inline constexpr uint32_t kMaxKeyProducts = kMaxPolys / 2;

struct KeyProduct {
  Basis basis;
  Basis keyBasis;
  uint32_t digits;
  uint32_t digitLimbs;
  bool isTransformed;          ///< Whether the digits are in NTT form, not in coefficient form.
  const ShoupFactor *lift;     ///< `KeySwitchPlan::lift` / 2^32.
  const ShoupFactor *ownScale; ///< `KeySwitchPlan::ownScale`.
};

/// Computes unscaled(sum[k]) of `KeySwitchPlan` in [0, 2q).
void multiplyByKey(const Queue &queue, const DeviceRing &ring,
                   std::span<const KeyProductItem> items, const KeyProduct &product);

/// A `Conversion` on the device. Its matrix is `makeFragments`.
///
/// It may be several *parts* that read one polynomial, and whose results follow each other. Each
/// part's sources, and the targets that read their own limb, follow those of the part before.
struct DeviceConversion {
  const ConversionSource *sources; ///< The sources of consecutive limbs.
  const ConversionTarget *targets;
  const Word *fragments;
  uint32_t firstSource;
  uint32_t sourceCount;
  uint32_t targetCount;
  uint32_t firstOwn; ///< The run of targets that read their own limb.
  uint32_t ownCount;
  uint32_t ownShift; ///< `Conversion::firstOwn`.
  uint32_t parts;
  uint32_t allSources;    ///< The last part may have fewer than the others.
  uint32_t fragmentWords; ///< The words of each part.
};

enum class ConversionInput {
  Coefficients,
  Unfolded, ///< As `inverseNtt` leaves it: it is folded as it is loaded.
};

/// What happens to a converted polynomial as it is stored, on a ring that is not padded.
struct Epilogue {
  const Word *added; ///< May be null.
  uint32_t galois;   ///< Then this automorphism; 0 for none.
};

/// `epilogues` is empty, or has one for each polynomial.
void convert(const Queue &queue, const DeviceRing &ring, std::span<const PolyMove> polys,
             const DeviceConversion &conversion, ConversionInput input,
             std::span<const Epilogue> epilogues = {});

/// X -> X^galois of each polynomial, on a power-of-two ring. A large launch is several times as
/// fast as an `Epilogue`.
void permute(const Queue &queue, const DeviceRing &ring, std::span<const PolyMove> polys,
             std::span<const uint32_t> galois, uint32_t limbs);

/// See `Backend::multiplyMatrix`. `rows` is on the device.
void multiplyMatrix(const Queue &queue, const DeviceRing &ring, Word *arena, const uint32_t *rows,
                    const MatrixLaunch &launch);

} // namespace ringsmith::gpu
