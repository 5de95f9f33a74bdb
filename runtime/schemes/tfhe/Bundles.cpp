#include "runtime/schemes/tfhe/Bundles.h"

#include <cmath>
#include <numbers>

namespace ringsmith::tfhe {

std::vector<double> makeTangents(uint32_t degree) {
  std::vector<double> tangents(size_t{2} * degree);
  for (uint32_t i = 0; i < tangents.size(); ++i)
    tangents[i] = static_cast<double>(std::tan(std::numbers::pi_v<long double> * i / (2 * degree)));
  return tangents;
}

void toTangentBasis(std::span<Point> spectra, size_t points) {
  for (size_t apart = points; apart < kPatterns * points; apart *= 2)
    for (size_t first = 0; first < spectra.size(); first += 2 * apart)
      for (size_t i = first; i < first + apart; ++i) {
        const Point clear = spectra[i];
        const Point set = spectra[i + apart];
        spectra[i] = {clear.re + set.re, clear.im + set.im};
        spectra[i + apart] = {clear.im - set.im, set.re - clear.re};
      }
}

} // namespace ringsmith::tfhe
