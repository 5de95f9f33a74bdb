#pragma once

#include "runtime/schemes/gentry_halevi/bigint/Processor.h"

namespace ringsmith::bigint {

/// For each item of a batch: lhs rhs + first + second. Any part may be left out, and without `rhs`
/// the first term is `lhs`.
struct Sum {
  Spectra lhs = {};
  Spectra rhs = {};
  Numbers first = {};
  Numbers second = {};
  /// Each item has so many results, up to `kCandidates`. Result j also adds item j of `byVariant`.
  uint32_t variants = 1;
  Numbers byVariant = {};
};

/// Multiplies and adds batches of big integers, with transforms of one size. It allocates nothing
/// after it is made. Results are cut to the words of `to`.
class Multiplier {
public:
  /// The two factors of a product have at most `productWords` together, and a batch has at most
  /// `batch` items. Throws Error if either is too large.
  Multiplier(Processor &processor, uint32_t productWords, uint32_t batch);

  [[nodiscard]] Processor &processor() const { return on; }
  [[nodiscard]] const Fields &fields() const { return primes; }
  [[nodiscard]] uint32_t size() const { return 1U << logSize; }
  [[nodiscard]] uint32_t batch() const { return mostItems; }
  [[nodiscard]] Owning<Spectra> allocateSpectra(uint32_t count) const;
  /// A batch of spectra that may be an operand of `collect`, which overwrites it.
  [[nodiscard]] Spectra scratch() const { return work; }
  /// That of the kernels of SpectrumSums.h.
  [[nodiscard]] Grid quadGrid(uint32_t count) const { return {size() / kQuad, count * kPlanes}; }

  /// `count` may exceed the batch.
  void transform(Numbers from, Spectra to, uint32_t count) const;
  /// `to` must not overlap a term.
  void collect(const Sum &sum, Numbers to, uint32_t count);
  /// Transforms both, for `collect`.
  [[nodiscard]] Sum product(Numbers lhs, Numbers rhs, uint32_t count);

private:
  [[nodiscard]] Pass passAt(uint32_t logGap, bool inverse, Spectra to) const;
  void invert(const Sum &sum, uint32_t words, uint32_t count);

  Processor &on;
  uint32_t logSize;
  uint32_t mostItems;
  Fields primes;
  Memory roots; ///< Forward, then inverse.
  Owning<Spectra> work;
  Owning<Spectra> secondFactors;
  JoinResidues join;
  Owning<Numbers> notes;
  Owning<Numbers> generates;
  Owning<Numbers> propagates;
  Owning<Numbers> carriesIn;
};

} // namespace ringsmith::bigint
