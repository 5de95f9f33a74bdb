#include "runtime/schemes/switching/Extractor.h"

#include "runtime/common/params/Lookup.h"
#include "runtime/device/SecretBuffer.h"
#include "runtime/rlwe/SamplingKernels.h"
#include "runtime/schemes/ckks/Ckks.h"
#include "runtime/schemes/switching/Kernels.h"
#include "runtime/schemes/switching/Polys.h"

#include <algorithm>
#include <numbers>

namespace ringsmith::switching {
namespace {

constexpr uint32_t kLevels = lookup::kRingGadget.levels;

SecretVector<Word> drawTernary(uint32_t width) {
  SecretRandom random;
  SecretVector<Word> secret(width);
  for (uint32_t weight = width; weight > lookup::mostTernaryWeight(width);) {
    const SecretVector<Word> words = random.draw(size_t{SampleTernary::kRandomWords} * width);
    const SampleTernary sample{words.data(), secret.data()};
    weight = 0;
    for (size_t i = 0; i < width; ++i) {
      sample(0, i);
      weight += secret[i] & 1;
    }
  }
  return secret;
}

std::vector<Word> slotPowers(const Parameters &parameters) {
  std::vector<Word> powers{1};
  while (powers.size() < parameters.slots())
    powers.push_back(5 * powers.back() % parameters.ring.index());
  return powers;
}

} // namespace

Extractor::Extractor(Backend &backend, const Parameters &parameters, uint32_t width)
    : backend(backend), parameters(parameters), unit(parameters.ring.dimension()), width(width),
      primes(backend, parameters), powers(upload(backend, slotPowers(parameters))),
      digitKeys(backend.allocate(size_t{2} * kLevels * unit)),
      cosines(backend.allocate(size_t{2} * unit * parameters.ciphertextLimbs())) {}

SecretVector<Word> Extractor::makeKey(Backend &backend, const Parameters &parameters,
                                      uint32_t width, const SecretKey &secret,
                                      std::vector<Word> &key) {
  const uint32_t unit = parameters.ring.dimension();
  SecretVector<Word> small = drawTernary(width);
  SecretKey spread{SecretVector<Word>(unit)};
  for (size_t i = 0; i < width; ++i)
    spread.coefficients[i * (unit / width)] = small[i];

  // The first prime alone is small enough for that dimension.
  const Parameters narrow{parameters.ring, {parameters.chain[0]}, {}, {}, SchemeKind::Ckks, {}};
  const auto prime = static_cast<Word>(narrow.chain[0]);
  const std::unique_ptr<Scheme> scheme = ckks::open(backend, narrow, SecretRandom());
  scheme->useSecretKey(spread);
  const PrimeTable primes(backend, narrow);
  const Buffer large = allocateSecret(backend, unit);
  backend.copy(secret.coefficients.data(), large.get(), unit);
  const Buffer digits = allocateSecret(backend, size_t{2} * kLevels * unit);
  for (size_t level = 0; level < kLevels; ++level) {
    const Ciphertext digit = ciphertextAt(digits.get() + 2 * level * unit, 1, parameters.ring);
    encryptZero(backend, *scheme, digit);
    const size_t shift = lookup::kRingGadget.baseBits * (level + 1);
    const Buffer gadget = upload(
        backend, std::vector{makeShoupFactor((prime + (1U << (shift - 1))) >> shift, prime)});
    backend.run(
        overGrid(1, unit,
                 AddSmall{primes.of({1, 0}), reinterpret_cast<const ShoupFactor *>(gadget.get()),
                          unit, large.get(), nullptr, digit.polys[0]}));
    backend.synchronize();
  }
  key = download(backend, digits.get(), size_t{2} * kLevels * unit);
  return small;
}

void Extractor::useKey(const std::vector<Word> &key) {
  const Buffer coefficients = upload(backend, key);
  backend.forward(moves(coefficients.get(), unit, digitKeys.get(), unit, size_t{2} * kLevels),
                  {1, 0});
  backend.synchronize();
}

std::vector<Word> Extractor::makeCosines(uint32_t limbs, double factor) const {
  // The scale is the modulus over the factor: a mantissa that is rounded, times a power of two.
  constexpr int kMantissaBits = 60;
  long double scale = 1 / static_cast<long double>(factor);
  for (const Prime prime : std::span(parameters.chain).first(limbs))
    scale *= static_cast<long double>(prime);
  const int shift = std::max(0, std::ilogb(scale) - kMantissaBits);
  std::vector<int64_t> rounded(unit);
  for (size_t k = 0; k < unit; ++k)
    rounded[k] = std::llround(std::ldexp(scale, -shift) *
                              std::cos(std::numbers::pi * static_cast<double>(k) / unit));
  std::vector<Word> table(size_t{2} * unit * limbs);
  for (size_t limb = 0; limb < limbs; ++limb) {
    const auto q = static_cast<Word>(parameters.chain[limb]);
    const ShoupFactor power = makeShoupFactor(powMod(2, shift, q), q);
    for (size_t k = 0; k < unit; ++k) {
      const Word value = mulMod(static_cast<Word>(rounded[k] % q + q), power, q);
      table[2 * limb * unit + k] = value;
      table[(2 * limb + 1) * unit + k] = subMod(0, value, q);
    }
  }
  return table;
}

void Extractor::prepareCosines(uint32_t limbs, double factor) {
  constexpr size_t kMostKept = 64; // Of about a megabyte each.
  const std::pair wanted(limbs, factor);
  if (cosinesFor == wanted)
    return;
  if (!keptCosines.contains(wanted)) {
    if (keptCosines.size() == kMostKept)
      keptCosines.erase(keptCosines.begin());
    keptCosines.emplace(wanted, makeCosines(limbs, factor));
  }
  const std::vector<Word> &table = keptCosines.at(wanted);
  backend.copy(table.data(), cosines.get(), table.size());
  backend.synchronize();
  cosinesFor = wanted;
}

void Extractor::extract(std::array<const Word *, 2> from, uint32_t limbs, double factor,
                        uint32_t first, uint32_t count, std::span<Word> work, uint32_t *to) {
  prepareCosines(limbs, factor);
  const size_t poly = size_t{limbs} * unit;
  backend.forward(std::array{PolyMove{from[0], work.data()}, PolyMove{from[1], work.data() + poly}},
                  {limbs, 0});
  const size_t rowWords = 3 * std::max<size_t>(2 * poly, size_t{kLevels} * unit) + size_t{2} * unit;
  const auto atOnce = static_cast<uint32_t>((work.size() - 2 * poly) / rowWords);
  for (uint32_t done = 0; done < count; done += atOnce)
    extractSome(work.data(), limbs, first + done, std::min(atOnce, count - done),
                work.data() + 2 * poly, to + size_t{done} * (width + 1));
}

void Extractor::extractSome(const Word *operand, uint32_t limbs, uint32_t first, uint32_t count,
                            Word *work, uint32_t *to) {
  const size_t poly = size_t{limbs} * unit;
  const size_t areaWords = count * std::max<size_t>(2 * poly, size_t{kLevels} * unit);
  Word *coefficients = work;
  Word *values = coefficients + areaWords;
  Word *products = values + areaWords;
  Word *selected = products + areaWords; // A ciphertext of one limb for each row.
  const Modulus *moduli = primes.of({limbs, 0}).all;

  backend.run(
      overGrid(size_t{count} * limbs, unit,
               SlotSelectors{limbs, unit, cosines.get(), powers.get() + first, coefficients}));
  backend.forward(moves(coefficients, poly, values, poly, count), {limbs, 0});
  backend.run(
      overGrid(size_t{count} * limbs, unit,
               PlainTimesCiphertexts{moduli, limbs, unit, 1, values, operand, limbs, products}));
  backend.inverse(
      moves(products, poly, limbs == 1 ? selected : coefficients, poly, size_t{2} * count),
      {limbs, 0}, values);
  if (limbs > 1)
    backend.modSwitch(moves(coefficients, poly, selected, unit, size_t{2} * count), limbs, 1);

  const auto prime = static_cast<Word>(parameters.chain[0]);
  const TorusScale scale(prime);
  backend.run(overGrid(count, unit,
                       TopDigits{prime, scale, lookup::kRingGadget.baseBits, kLevels, unit,
                                 selected, coefficients}));
  backend.forward(moves(coefficients, unit, values, unit, size_t{kLevels} * count), {1, 0});
  backend.run(overGrid(
      count, unit,
      PlainTimesCiphertexts{moduli, 1, unit, kLevels, values, digitKeys.get(), 1, products}));
  backend.inverse(moves(products, unit, coefficients, unit, size_t{2} * count), {1, 0}, values);
  backend.run(
      overGrid(count, width + 1, ConstantAsLwe{scale, unit, width, selected, coefficients, to}));
}

} // namespace ringsmith::switching
