#pragma once

#include "runtime/ring/Twiddles.h"
#include "runtime/ring/word64/Executor.h"

namespace ringsmith::wide {

/// The ring arithmetic of `Backend`, as jobs. The CPU and the GPU run the very same ones.
class Operations {
public:
  Operations(Executor &executor, const Parameters &parameters, bool compactTwiddles);

  void forward(std::span<const PolyMove> polys, Basis basis);
  void inverse(std::span<const PolyMove> polys, Basis basis);
  void inverseUnscaled(std::span<const PolyMove> polys, Basis basis);
  void modSwitch(std::span<const PolyMove> polys, uint32_t limbs, uint32_t kept);
  void switchKey(std::span<const KeySwitchItem> items, const KeySwitchShape &shape, const Word *key,
                 Word *scratch);
  void switchCoefficients(std::span<const SharedSwitchItem> items, const KeySwitchShape &shape,
                          std::span<const SwitchKey> keys, Word *scratch);
  Converter prepare(const Conversion &conversion);
  /// `table` is the program's, where the executor can read it.
  void multiplyMatrix(Word *arena, const uint32_t *table, const MatrixLaunch &launch);

private:
  /// A `KeySwitchPlan` on the executor.
  struct Plan {
    std::vector<ConversionTables> modUp;
    ConversionTables modDown;
    const Word *lift;
  };

  [[nodiscard]] LimbPrimes primesOf(Basis basis) const;
  const ShoupFactor *keepTwiddles(Direction direction);
  ConversionTables keep(const Conversion &conversion);
  const Plan &planFor(const KeySwitchShape &shape);

  /// A polynomial may be transformed in place. Without `scales`, the inverse is unscaled.
  void transform(Direction direction, std::span<const PolyMove> polys, Basis basis,
                 const ShoupFactor *scales = nullptr);
  void convert(const char *kind, const ConversionTables &tables,
               std::span<const ConvertedPoly> polys);
  /// From each c2 in coefficient form to its digits in NTT form, one after another.
  void decompose(const KeySwitchShape &shape, std::span<const PolyMove> polys);
  /// From the digits to the two sums, after their unscaled inverse transform.
  void multiplyByKeys(const KeySwitchShape &shape, std::span<const KeyOperands> items);

  Executor &executor;
  Parameters parameters;
  uint32_t dimension;
  bool hasCompactTwiddles;
  const Modulus *primeTable;
  const ShoupFactor *productScales; ///< For each prime, 2^64 over the dimension.
  const ShoupFactor *forwardTwiddles;
  const ShoupFactor *inverseTwiddles;
  std::map<std::pair<uint32_t, uint32_t>, ConversionTables> modSwitches;
  std::map<KeySwitchShape, Plan> plans;
};

} // namespace ringsmith::wide
