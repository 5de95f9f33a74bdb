#pragma once

#include "runtime/common/params/Lookup.h"
#include "runtime/ring/Transfer.h"
#include "runtime/schemes/Lookups.h"
#include "runtime/schemes/switching/Kernels.h"

namespace ringsmith::switching {

/// From LWE ciphertexts (A, b) under a key z to a CKKS ciphertext of b - A z, as in PEGASUS (Lu et
/// al., ePrint 2020/1606).
///
/// The rows are rounded up to a power of two, the *tile*, which repeats through the slots as z
/// does. So there are only as many diagonals as the shorter side of A has entries. They are encoded
/// on the device, and multiplied in baby steps and giant steps. The baby steps turn z alone, and
/// are kept.
class Repacker {
public:
  /// `width` is a power of two, at least `lookup::kBabySteps` and at most the slots.
  Repacker(Backend &backend, const Parameters &parameters, uint32_t width);

  /// An encryption of the bits `key` with every limb. `work` has `lookup::workUnits`.
  [[nodiscard]] std::vector<Word> encryptKey(Scheme &scheme, std::span<const uint32_t> key,
                                             std::span<Word> work);
  void useKey(const std::vector<Word> &encrypted);

  /// `ciphertexts` is on the device. The result has the factor of `lookup::RepackScales`.
  void repack(const uint32_t *ciphertexts, uint32_t rows, const Rotations &rotations,
              std::span<Word> work, const Ciphertext &to);

private:
  /// Leaves `count` plaintexts in coefficient form at the start of `work`.
  void encode(TiledDiagonals diagonals, uint32_t count, int log2Scale, uint32_t limbs, Word *work);
  void prepareBabySteps(const Rotations &rotations, Word *work);
  void rotate(const Rotations &rotations, uint32_t steps, const Ciphertext &from,
              const Ciphertext &to);
  void add(const Word *from, Word *total, uint32_t limbs);

  Backend &backend;
  const Parameters &parameters;
  uint32_t unit;
  uint32_t width;
  lookup::RepackScales scales;
  PrimeTable primes;
  Buffer twiddles;
  Buffer slotAt;
  std::map<int, Buffer> powersOfTwo; ///< By exponent, as `AddRoundedReals` takes them.
  Buffer key;
  Buffer babySteps; ///< In NTT form.
  uint32_t babyLimbs = 0;
  Buffer sums; ///< Room for three ciphertexts.
};

} // namespace ringsmith::switching
