#include "passes/Model/numbers/Precise.h"

#include <mpfr.h>
#include <stdexcept>

namespace ringsmith::numbers {

Number applyPrecisely(Formula::Function function, const Number &argument) {
  constexpr mpfr_prec_t kBits = 512;
  constexpr mpfr_exp_t kLeastExponent = -8192;
  MPFR_DECL_INIT(x, kBits);
  mpfr_set_q(x, argument.get_mpq_t(), MPFR_RNDN);
  switch (function) {
  case Formula::Function::Sigmoid:
    mpfr_neg(x, x, MPFR_RNDN);
    mpfr_exp(x, x, MPFR_RNDN);
    mpfr_add_ui(x, x, 1, MPFR_RNDN);
    [[fallthrough]];
  case Formula::Function::Reciprocal:
    mpfr_ui_div(x, 1, x, MPFR_RNDN);
    break;
  case Formula::Function::Tanh:
    mpfr_tanh(x, x, MPFR_RNDN);
    break;
  case Formula::Function::Erf:
    mpfr_erf(x, x, MPFR_RNDN);
    break;
  case Formula::Function::Exp:
    mpfr_exp(x, x, MPFR_RNDN);
    break;
  case Formula::Function::Log:
    mpfr_log(x, x, MPFR_RNDN);
    break;
  case Formula::Function::Silu:
    return argument * applyPrecisely(Formula::Function::Sigmoid, argument);
  case Formula::Function::Gelu: {
    MPFR_DECL_INIT(tail, kBits);
    mpfr_sqrt_ui(tail, 2, MPFR_RNDN);
    mpfr_div(tail, x, tail, MPFR_RNDN);
    mpfr_neg(tail, tail, MPFR_RNDN);
    mpfr_erfc(tail, tail, MPFR_RNDN);
    mpfr_mul(x, x, tail, MPFR_RNDN);
    mpfr_div_ui(x, x, 2, MPFR_RNDN);
    break;
  }
  case Formula::Function::Sqrt:
    mpfr_sqrt(x, x, MPFR_RNDN);
    break;
  default:
    throw std::logic_error("a function that is not smooth has exact values");
  }
  Number value;
  if (mpfr_regular_p(x) && mpfr_get_exp(x) >= kLeastExponent)
    mpfr_get_q(value.get_mpq_t(), x);
  return value;
}

} // namespace ringsmith::numbers
