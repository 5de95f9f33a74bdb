#include "runtime/schemes/tfhe/ZeroEncryptor.h"

#include "runtime/schemes/tfhe/Arithmetic.h"

#include <cmath>

namespace ringsmith::tfhe {

ZeroEncryptor::ZeroEncryptor(const TfheParameters &set, const Fourier &fourier,
                             std::span<const uint64_t> columns)
    : set(set), fourier(fourier), errors(set.glweNoise, set.modulusBits),
      bodies(columns.end() - set.width(), columns.end()) {
  for (size_t poly = 0; poly < set.rank; ++poly)
    maskSpectra.push_back(
        BinaryPolys::transform(set, fourier, columns.subspan(poly * set.width(), set.width())));
}

void ZeroEncryptor::encrypt(uint32_t floodBound, uint32_t *lwe) const {
  SecretRandom random;
  const SecretVector<uint32_t> bits = drawBinaryKey(random, set.width());
  const BinaryPolys weights(set, fourier, bits);
  SecretVector<uint64_t> glwe = errors.draw(random, set.width() + 1);
  for (size_t poly = 0; poly < set.rank; ++poly)
    weights.addProduct(maskSpectra[poly], std::span(glwe).subspan(poly * set.degree, set.degree));
  // Only the constant coefficient of the body is needed, and X^i X^(N - i) is -1.
  uint64_t &body = glwe.back();
  for (size_t first = 0; first < set.width(); first += set.degree) {
    body += bodies[first] * bits[first];
    for (size_t i = 1; i < set.degree; ++i)
      body -= bodies[first + i] * bits[first + set.degree - i];
  }

  std::vector<uint32_t> rounded(glwe.size());
  for (size_t i = 0; i < glwe.size(); ++i)
    rounded[i] = static_cast<uint32_t>((glwe[i] + (uint64_t{1} << 31)) >> 32);
  for (uint32_t i = 0; i <= set.width(); ++i)
    lwe[i] = sampleWord(rounded.data(), 0, i, set.degree);
  const SecretVector<uint32_t> drawn = random.draw(2);
  const uint64_t values = uint64_t{2} * floodBound + 1;
  lwe[set.width()] +=
      static_cast<uint32_t>((drawn[0] * values + (drawn[1] * values >> 32)) >> 32) - floodBound;
}

void ZeroEncryptor::fill(std::span<std::vector<uint32_t>> records, uint32_t rows, double flood) {
  const size_t words = set.width() + 1;
  for (std::vector<uint32_t> &record : records)
    record.resize(rows * words);
  const auto floodBound = static_cast<uint32_t>(std::ldexp(flood, 32));
  std::mutex failing;
  std::exception_ptr failure;
  pool.forEach(records.size() * rows, [&](size_t task, unsigned /*thread*/) {
    try {
      encrypt(floodBound, &records[task / rows][task % rows * words]);
    } catch (...) {
      const std::scoped_lock lock(failing);
      failure = std::current_exception();
    }
  });
  if (failure)
    std::rethrow_exception(failure);
}

} // namespace ringsmith::tfhe
