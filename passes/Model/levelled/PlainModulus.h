// The plaintext moduli under which a program on integers is exact.
#pragma once

#include "passes/Model/levelled/NumberGraph.h"
#include "runtime/common/params/PrimePool.h"

#include <optional>

namespace ringsmith {

/// Any greater T tells all the values of each port apart. A result modulo M is then computed over
/// the integers, and reduced after decryption.
Real widestRange(const NumberGraph &program);

/// The bits of a T that also holds the published ranges, and the multiples of M that hide all but a
/// result's residue. They show no more of the circuit's constants than those ranges do.
double privatePlainBits(const NumberGraph &program, const Ring &ring);

/// M, if every output is modulo M. Then T = M will do as well.
std::optional<Integer> commonModulus(const NumberGraph &program);

/// Whether T is that M, or a power of two that the modulus of every output divides.
bool mayWrapAt(const NumberGraph &program, const Integer &plainModulus);

/// Whether every output is modulo a power of two that a decomposition ring holds.
bool suitsDecompositionRing(const NumberGraph &program);
/// The factors of a T for a decomposition ring: the greatest of those, or else a power of two with
/// the `privatePlainBits` and the `leastBits`. Empty if there is none.
std::vector<uint64_t> powerOfTwoModulus(const NumberGraph &program, const Ring &ring,
                                        double leastBits = 0);

/// Splits a modulus for `Parameters::plain`, into `nttPrimes` as far as it can. Empty if what is
/// left is too large.
std::vector<uint64_t> factorModulus(Integer modulus, std::span<const Prime> nttPrimes);

} // namespace ringsmith
