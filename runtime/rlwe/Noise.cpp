#include "runtime/rlwe/Noise.h"

#include "runtime/common/support/SecretVector.h"
#include "runtime/rlwe/Embedding.h"
#include "runtime/rlwe/slots/BitKernels.h"

#include <algorithm>
#include <cmath>

namespace ringsmith {
namespace {

/// Limbs of m words. As coefficients modulo Phi_m, the noise might not fit the modulus.
SecretVector<Word> toPowerfulBasis(const Parameters &parameters, std::span<const Word> poly) {
  const Ring &ring = parameters.ring;
  const size_t limbs = poly.size() / ring.unitWords();
  SecretVector<Word> words(limbs * ring.index());
  for (size_t limb = 0; limb < limbs; ++limb) {
    Word *to = &words[limb * ring.index()];
    std::copy_n(&poly[limb * ring.unitWords()], ring.dimension(), to);
    for (const Lines &lines : linesOf(ring))
      for (size_t line = 0; line < lines.stride; ++line)
        ClearPivots{lines, static_cast<Word>(parameters.chain[limb]), to}(0, line);
  }
  return words;
}

} // namespace

uint32_t limbsToMeasure(const Parameters &parameters, uint32_t limbs, double log2Expected) {
  constexpr double kHeadroomBits = 20;
  uint32_t used = 0;
  for (double bits = 0; used < limbs && bits < std::max(log2Expected, 0.0) + kHeadroomBits; ++used)
    bits += std::log2(parameters.chain[used]);
  return used;
}

double log2Norm(const Parameters &parameters, std::span<const Word> poly) {
  const Ring &ring = parameters.ring;
  const size_t limbs = poly.size() / ring.unitWords();
  SecretVector<Word> rest = ring.isComposite() ? toPowerfulBasis(parameters, poly)
                                               : SecretVector<Word>(poly.begin(), poly.end());
  const size_t unit = rest.size() / limbs;
  SecretVector<long double> values(ring.isComposite() ? ring.index() : ring.dimension());
  // Garner's mixed radix with centred digits: x = d0 + q0 (d1 + q1 (d2 + ...)).
  long double radix = 1;
  for (size_t limb = 0; limb < limbs; radix *= parameters.chain[limb++]) {
    const auto p = static_cast<SignedDoubleWord>(parameters.chain[limb]);
    auto digit = [&](size_t i) { return (rest[limb * unit + i] + p / 2) % p - p / 2; };
    for (size_t i = 0; i < values.size(); ++i)
      values[i] += radix * digit(i);
    for (size_t later = limb + 1; later < limbs; ++later) {
      const auto q = static_cast<SignedDoubleWord>(parameters.chain[later]);
      const SignedDoubleWord quotient = inverseMod(p, q);
      for (size_t i = 0; i < values.size(); ++i)
        rest[later * unit + i] = ((rest[later * unit + i] - digit(i)) * quotient % q + q) % q;
    }
  }

  long double scale = 1; // The values may exceed the range of a double.
  for (const long double value : values)
    scale = std::max(scale, std::abs(value));
  SecretVector<double> scaled;
  for (const long double value : values)
    scaled.push_back(static_cast<double>(value / scale));
  return static_cast<double>(std::log2(scale * makeEmbedding(parameters.ring)->norm(scaled)));
}

} // namespace ringsmith
