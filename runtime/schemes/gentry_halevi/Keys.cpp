#include "runtime/schemes/gentry_halevi/Keys.h"

#include "runtime/schemes/gentry_halevi/Inversion.h"
#include "runtime/schemes/gentry_halevi/Roots.h"
#include "runtime/schemes/gentry_halevi/bigint/Gmp.h"

#include <algorithm>
#include <optional>

namespace ringsmith::gentry_halevi {
namespace {

using namespace bigint;

void require(bool holds, const char *fault) {
  if (!holds)
    throw Error(Status::BadInput, std::string("this is no key of Gentry-Halevi: ") + fault);
}

/// Its sum is odd, which makes d odd.
Polynomial drawGenerator(const Set &set, SecretRandom &random) {
  constexpr uint32_t kWords = kCoefficientBits / kWordBits;
  SecretVector<Word> words = random.draw(set.dimension * kWords);
  Word sum = 0;
  for (uint32_t i = 0; i < set.dimension; ++i)
    sum += words[i * kWords];
  words[0] ^= ~sum & 1;
  const mpz_class middle = mpz_class(1) << (kCoefficientBits - 1);
  Polynomial v(set.dimension);
  for (uint32_t i = 0; i < set.dimension; ++i)
    v[i] = fromWords(std::span(words).subspan(i * kWords, kWords)) - middle;
  return v;
}

double harmonicMeanAtRoots(const Polynomial &v) {
  SecretVector<double> rounded(v.size());
  std::ranges::transform(v, rounded.begin(), [](const mpz_class &x) { return x.get_d(); });
  const Roots roots(v.size());
  double reciprocals = 0;
  for (uint32_t root = 0; root < roots.count(); ++root) {
    std::complex<double> value;
    for (uint32_t i = 0; i < v.size(); ++i)
      value += rounded[i] * roots.power(root, i);
    reciprocals += 1 / std::abs(value);
  }
  return roots.count() / reciprocals;
}

/// Nothing if the ideal of v is not that of one pair d and r.
std::optional<KeyPair> deriveKeys(const Polynomial &v) {
  const auto [d, w0, w1] = invert(v);
  mpz_class overW1;
  if (mpz_invert(overW1.get_mpz_t(), w1.get_mpz_t(), d.get_mpz_t()) == 0)
    return std::nullopt;
  KeyPair keys{{d, residue(w0 * overW1, d)}, w0};
  // Each coefficient of d / v is r times the next, and since d is odd they are not all even.
  while (!isOdd(keys.w))
    keys.w = centredResidue(keys.w * keys.r, d);
  return keys;
}

mpz_class numberAt(const Set &set, std::span<const Word> record, uint32_t position) {
  return fromWords(record.subspan(position * set.words(), set.words()));
}

} // namespace

mpz_class KeyPair::halfOfW() const { return residue((w + d) / 2, d); }

Powers::Powers(const Set &set, const PublicKey &key) : within{1}, windows{1} {
  while (within.size() < set.window)
    within.push_back(residue(within.back() * key.r, key.d));
  const mpz_class step = residue(within.back() * key.r, key.d);
  while (windows.size() < set.windows())
    windows.push_back(residue(windows.back() * step, key.d));
}

KeyPair drawKeys(const Set &set, SecretRandom &random) {
  for (;;)
    if (const Polynomial v = drawGenerator(set, random); harmonicMeanAtRoots(v) >= set.radius())
      if (std::optional<KeyPair> keys = deriveKeys(v))
        return std::move(*keys);
}

std::vector<Word> toRecord(const Set &set, const PublicKey &key) {
  return toWords(key.d + (key.r << set.words() * kWordBits), 2 * set.words());
}

SecretVector<Word> toSecretRecord(const Set &set, const KeyPair &keys) {
  SecretVector<Word> record(3 * set.words());
  std::ranges::copy(toRecord(set, keys), record.begin());
  mpz_export(&record[2 * set.words()], nullptr, -1, sizeof(Word), 0, 0,
             residue(keys.w, keys.d).get_mpz_t());
  return record;
}

mpz_class readModulus(const Set &set, std::span<const Word> words) {
  mpz_class d = fromWords(words);
  require(isOdd(d), "d is even");
  // A geometric mean is no less than the harmonic one.
  require(static_cast<double>(bitsOf(d)) >= set.dimension * std::log2(set.radius()),
          "d is too small");
  return d;
}

PublicKey readPublicKey(const Set &set, std::span<const Word> record) {
  require(record.size() == 2 * set.words(), "it has the wrong length");
  PublicKey key{readModulus(set, record.first(set.words())), numberAt(set, record, 1)};
  mpz_class power = key.r;
  for (uint32_t exponent = 1; exponent < set.dimension; exponent *= 2)
    power = power * power % key.d;
  require(power + 1 == key.d, "r is not a root of X^n + 1 modulo d");
  return key;
}

KeyPair readKeyPair(const Set &set, std::span<const Word> record) {
  require(record.size() == 3 * set.words(), "it has the wrong length");
  KeyPair keys{readPublicKey(set, record.first(2 * set.words())), 0};
  keys.w = centredResidue(numberAt(set, record, 2), keys.d);
  const auto decrypts = [&](const mpz_class &c) {
    return abs(centredResidue(c * keys.w, keys.d)) * mpz_class(set.radius()) <= keys.d;
  };
  require(isOdd(keys.w) && decrypts(1) && decrypts(keys.r), "w does not belong to d and r");
  return keys;
}

} // namespace ringsmith::gentry_halevi
