// The kernels between coefficients and slots modulo 2^k on a decomposition ring. They work modulo
// 2^64. No branch or address depends on a secret.
#pragma once

#include "runtime/device/Grid.h"
#include "runtime/ring/LimbPrimes.h"

namespace ringsmith {

/// The transform along the rows, or along the columns. The grid is rows by columns.
struct PeriodPass {
  const uint64_t *sequence; ///< The matrix's, twice over.
  uint32_t rowLength;
  uint32_t rows;
  bool isAlongRows;
  const uint64_t *from;
  uint64_t *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t row, size_t column) const {
    uint64_t sum = 0;
    if (isAlongRows)
      for (size_t a = 0; a < rowLength; ++a)
        sum += from[row * rowLength + a] * sequence[a + column];
    else
      for (size_t a = 0; a < rows; ++a)
        sum += from[a * rowLength + column] * sequence[a + row];
    to[row * rowLength + column] = sum;
  }
};

/// Adds coefficients, centred modulo 2^bits, to a polynomial. The grid is limbs by dimension.
struct AddCentred {
  LimbPrimes primes;
  const Word *radixCubes; ///< 2^96 modulo each prime.
  uint32_t bits;
  uint32_t unitWords;
  const uint64_t *from;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t limb, size_t i) const {
    const Modulus q = primes[limb];
    const auto residue = [&](uint64_t x) {
      const Word overSquare =
          montgomeryReduce(montgomeryReduce(static_cast<Word>(x), q) + (x >> 32), q);
      return montgomeryReduce(uint64_t{overSquare} * radixCubes[limb], q);
    };
    const uint64_t half = uint64_t{1} << (bits - 1);
    const Word centred = subMod(residue((from[i] + half) & (2 * half - 1)), residue(half), q.value);
    to[limb * unitWords + i] = addMod(to[limb * unitWords + i], centred, q.value);
  }
};

/// From the digits of `MixedRadix` to each centred coefficient. Its first digit becomes 1 if it has
/// entered the spare bits, and otherwise 0.
struct JoinDigits {
  LimbPrimes primes;
  uint32_t unitWords;
  uint32_t spareBits;
  Word *digits;
  uint64_t *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t i) const {
    const auto centred = [&](size_t limb) {
      return int64_t{digits[limb * unitWords + i]} - primes[limb].value / 2;
    };
    const size_t last = primes.basis.chain - 1;
    uint64_t value = 0;
    for (size_t limb = last + 1; limb-- > 0;)
      value = value * primes[limb].value + static_cast<uint64_t>(centred(limb));
    to[i] = value;
    const int64_t limit = primes[last].value / 2 >> spareBits;
    digits[i] = static_cast<Word>(
        static_cast<uint64_t>((limit - centred(last)) | (limit + centred(last))) >> 63);
  }
};

} // namespace ringsmith
