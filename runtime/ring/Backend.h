#pragma once

#include "runtime/common/abi/ringsmith_runtime.h"
#include "runtime/common/manifest/KernelInfo.h"
#include "runtime/device/Device.h"
#include "runtime/ring/Conversion.h"
#include "runtime/ring/LimbPrimes.h"

#include <array>
#include <span>

namespace ringsmith {

/// One polynomial of a batched call. The two must not overlap.
struct PolyMove {
  const Word *from;
  Word *to;
};

/// The moves `make(0)` to `make(count - 1)`.
template <typename Make>
std::vector<PolyMove> makeMoves(size_t count, const Make &make) {
  std::vector<PolyMove> moves(count);
  for (size_t i = 0; i < count; ++i)
    moves[i] = make(i);
  return moves;
}

/// One ciphertext of a key switch: three polynomials in product form, two in coefficient form or,
/// with `KeySwitchShape::toNtt`, in NTT form.
struct KeySwitchItem {
  std::array<const Word *, 3> from;
  std::array<Word *, 2> to;
};

/// One ciphertext of `Backend::switchCoefficients`, all in coefficient form.
struct SharedSwitchItem {
  const Word *switched;
  std::array<const Word *, 2> added; ///< The second may be null.
  std::vector<Word *> to;            ///< Two for each key.
};

struct SwitchKey {
  const Word *words;
  uint32_t galois; ///< The `Automorphism` that follows the switch; 0 for none.
};

/// Applies a `Conversion` to polynomials in coefficient form. Must not outlive its back end.
using Converter = std::function<void(std::span<const PolyMove>)>;

/// The arguments of `rs_matrix`.
struct MatrixLaunch {
  uint32_t table;
  uint32_t instances;
  uint32_t limbs;
  uint32_t inputs;
  uint32_t outputs;

  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t rowLength() const { return inputs + outputs + 1; }
  /// Those of one output, each in `kWordParts` entries.
  [[nodiscard]] RINGSMITH_HOST_DEVICE const uint32_t *weights(const uint32_t *row, uint32_t output,
                                                              uint32_t limb) const {
    return row + row[inputs + outputs] + (size_t{limb} * outputs + output) * inputs * kWordParts;
  }
  [[nodiscard]] RINGSMITH_HOST_DEVICE Word weight(const uint32_t *row, uint32_t output,
                                                  uint32_t input, uint32_t limb) const {
    return joinParts(weights(row, output, limb) + size_t{input} * kWordParts);
  }
};

struct KernelModule {
  std::span<const KernelInfo> kernels;
  const RsProgram *program; ///< Their code and their table.
};

/// Ring arithmetic for one parameter set, on the CPU or on a GPU.
///
/// A polynomial is its limbs one after another, every word in [0, q), in one of three forms:
///  - coefficient: `Ring::unitWords` words a limb, reduced modulo Phi_m;
///  - NTT: `Ring::nttSize` values a limb, in an order that is the back end's own;
///  - product: the same for a product, not yet reduced modulo Phi_m, each value divided by 2^32.
///    It is what `montgomeryReduce` makes of a sum of products of NTT values.
/// In coefficient form all back ends give the same words.
class Backend : public Device {
public:
  /// Copies from the host while earlier calls, which must not use `to`, are still under way. It has
  /// finished on return.
  virtual void copyBeside(std::span<const Word> from, Word *to) {
    copyBytes(from.data(), to, from.size_bytes());
  }

  /// Coefficient form to NTT form.
  virtual void forward(std::span<const PolyMove> polys, Basis basis) = 0;
  /// Product form to coefficient form. `scratch` has as much room as the operands take.
  virtual void inverse(std::span<const PolyMove> polys, Basis basis, Word *scratch) = 0;
  /// On a power-of-two ring, `unscaled` of `KeySwitchPlan`, for a conversion that does the rest.
  virtual void inverseUnscaled(std::span<const PolyMove> polys, Basis basis) = 0;
  /// On a padded ring, takes m coefficients to coefficient form. Each limb of `from` is padded with
  /// zeros to two units, and is overwritten.
  virtual void reduce(Word *from, Word *to, Basis basis) = 0;
  /// Applies `makeModSwitch` in coefficient form.
  virtual void modSwitch(std::span<const PolyMove> polys, uint32_t limbs, uint32_t kept) = 0;
  /// Applies `makeKeySwitchPlan`. `scratch` has `keySwitchScratchUnits` for each item.
  virtual void switchKey(std::span<const KeySwitchItem> items, const KeySwitchShape &shape,
                         const Word *key, Word *scratch) = 0;
  /// On a ring that is not padded, switches each item by each of `keys`, which share its digits:
  /// result k is the automorphism of modDown(sum[k]) + added[k]. `shape` is `fromCoefficients`, and
  /// keeps all its limbs. `scratch` has `sharedSwitchScratchUnits` for each item.
  virtual void switchCoefficients(std::span<const SharedSwitchItem> items,
                                  const KeySwitchShape &shape, std::span<const SwitchKey> keys,
                                  Word *scratch) = 0;
  /// May be called while recording, but is slow: keep the result.
  [[nodiscard]] virtual Converter prepare(const Conversion &conversion) = 0;
  /// The same for the ModUp of all digits, whose results lie `resultWords` apart.
  [[nodiscard]] virtual Converter prepareParts(std::span<const Conversion> parts,
                                               size_t resultWords) {
    std::vector<Converter> all;
    for (const Conversion &part : parts)
      all.push_back(prepare(part));
    return [all, resultWords](std::span<const PolyMove> polys) {
      for (size_t part = 0; part < all.size(); ++part)
        all[part](makeMoves(polys.size(), [&](size_t i) {
          return PolyMove{polys[i].from, polys[i].to + part * resultWords};
        }));
    };
  }

  /// Makes generated kernels ready to launch, perhaps in the background. `module` must outlive
  /// this.
  virtual void loadKernels(const KernelModule &module) = 0;
  /// Runs `instances` rows of the module's table, from entry `table` on, over `limbs` chain limbs.
  virtual void launchKernel(uint32_t kernel, Word *arena, uint32_t table, uint32_t instances,
                            uint32_t limbs) = 0;
  /// Replaces entries of the module's table, from `first` on, for the launches that follow.
  virtual void editTable(uint32_t first, std::span<const uint32_t> entries) = 0;
  /// A launch for rows of weighted sums, on a ring that is not padded.
  virtual void multiplyMatrix(Word *arena, const MatrixLaunch &launch) = 0;

  /// Returns a function with the effect of `calls`, which may not allocate or synchronize and must
  /// do the same each time. Recording runs nothing. The result must not outlive this.
  [[nodiscard]] virtual std::function<void()> record(std::function<void()> calls) = 0;
};

} // namespace ringsmith
