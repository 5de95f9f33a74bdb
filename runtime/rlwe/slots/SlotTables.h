#pragma once

#include "runtime/common/params/Ring.h"
#include "runtime/ring/Modular.h"

namespace ringsmith::bits {

/// Bit slots of a prime cyclotomic ring modulo 2.
///
/// With g the least generator modulo m and w of order m in GF(2^d), slot j of p is p(w^(g^j)). If
/// every slot is a bit, the coefficients of p are constant on each coset g^a <2>, say c[a], and
///
///   slot[j] = p[0] + sum of c[a] eta[a + j],   where eta[a] = Tr(w^(g^a));
///   c[a]    = sum of slot[j] eta[a + j + (m - 1) / 2],   p[0] = Tr(1) * sum of slot[j].
///
/// The choice of g and w fixes the order of the slots, so it is part of the file format.
struct SlotTables {
  std::vector<Word> cosetOf;         ///< For each exponent below m; that of 0 is the slot count.
  std::vector<Word> representatives; ///< g^a for each coset, padded with m to a multiple of 32.
  std::vector<Word> traces;          ///< eta, packed 32 to a word, for more than three periods.
  std::vector<Word> traceOfOne;      ///< Tr(1), packed and repeated for more than one period.
  uint32_t encodingShift = 0;
};

SlotTables makeSlotTables(const Ring &ring);

} // namespace ringsmith::bits
