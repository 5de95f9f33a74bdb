#include "runtime/common/params/Unsafe.h"

namespace ringsmith {

std::string_view whyUnsafe(std::string_view schemeName) {
  if (schemeName == "ntru")
    return "NTRU's key can be recovered once the modulus passes about 0.004 n^2.484 (ePrint "
           "2021/999), and multiplication needs a far larger one";
  if (schemeName == "gentry-halevi")
    return "Gentry-Halevi rests on principal ideals, whose short generators can be found in "
           "subexponential time";
  return {};
}

} // namespace ringsmith
