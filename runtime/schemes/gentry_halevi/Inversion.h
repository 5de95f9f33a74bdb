#pragma once

#include <gmpxx.h>
#include <vector>

namespace ringsmith::gentry_halevi {

/// Modulo X^n + 1, where n is its length and a power of two. The constant term comes first.
using Polynomial = std::vector<mpz_class>;

/// The resultant d of v and X^n + 1, and the first two coefficients of the polynomial d / v.
struct ScaledInverse {
  mpz_class d;
  mpz_class w0;
  mpz_class w1;
};

/// For n of 2 or more. It never holds all of d / v, which would take n times the space of d.
ScaledInverse invert(Polynomial v);

} // namespace ringsmith::gentry_halevi
