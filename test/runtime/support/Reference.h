// Ring arithmetic from its definitions, by GMP. Polynomials are in coefficient form on the host.
#pragma once

#include "runtime/common/params/Parameters.h"
#include "runtime/ring/Modular.h"

#include <gmpxx.h>
#include <random>
#include <span>

namespace ringsmith::testing {

using Poly = std::vector<Word>;
using Primes = std::span<const Prime>;

Word randomWord(std::mt19937 &random);
/// Uniform, except that one word in eight is 0 or q - 1.
Poly randomPoly(const Ring &ring, Primes primes, std::mt19937 &random);
/// The coefficients of Phi_m, by long division of X^m - 1.
const std::vector<int64_t> &cyclotomic(uint32_t m);
Poly multiply(const Ring &ring, Primes primes, const Poly &lhs, const Poly &rhs);

mpz_class centred(const mpz_class &x, const mpz_class &modulus);
mpz_class product(Primes primes);
/// The coefficients, centred modulo the product of the primes.
std::vector<mpz_class> toIntegers(const Ring &ring, Primes primes, std::span<const Word> poly);
Poly fromIntegers(const Ring &ring, Primes primes, const std::vector<mpz_class> &coefficients);

/// Divides by the primes from `kept` on, after subtracting the least multiple of the scheme's noise
/// step that allows it.
Poly divide(const Parameters &parameters, Primes primes, const Poly &poly, size_t kept);
/// poly(X^power), on a power-of-two ring.
Poly substitute(const Ring &ring, Primes primes, const Poly &poly, uint32_t power);

} // namespace ringsmith::testing
