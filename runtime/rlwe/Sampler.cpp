#include "runtime/rlwe/Sampler.h"

#include "runtime/common/params/Security.h"
#include "runtime/device/SecretBuffer.h"
#include "runtime/ring/Transfer.h"
#include "runtime/rlwe/Embedding.h"
#include "runtime/rlwe/slots/SlotTransform.h"
#include "runtime/rlwe/slots/TransformKernels.h"

#include <cmath>

namespace ringsmith {
namespace {

size_t blocksFor(size_t words) { return (words + kChaChaBlockWords - 1) / kChaChaBlockWords; }

uint32_t countLines(const Ring &ring) {
  return ring.axes()[0].periods + ring.axes()[1].periods + 1;
}

} // namespace

Sampler::Gaussian::Gaussian(Backend &backend, double deviation)
    : table(makeErrorTable(deviation)), thresholds(upload(backend, table.thresholds)) {}

template <typename Kernel>
Kernel Sampler::Gaussian::kernel(const Word *random, Word *to) const {
  Kernel sample{random,
                reinterpret_cast<const int64_t *>(thresholds.get()),
                static_cast<uint32_t>(table.thresholds.size()),
                {},
                to};
  std::copy_n(table.weights.begin(), std::size(sample.weights), std::begin(sample.weights));
  return sample;
}

Sampler::Sampler(Backend &backend, const Ring &ring, SecretRandom random, uint32_t mostPolys)
    : backend(backend), ring(ring), random(std::move(random)),
      coefficient(backend, errorDeviation(ring)),
      stream(allocateSecret(backend, blocksFor(errorRandomWords() * mostPolys * smallWords(ring)) *
                                         kChaChaBlockWords)) {
  if (!ring.isDecomposition())
    return;
  // The periods of an axis are orthogonal, but for their sum, which is shorter by sqrt(m). A term
  // of d times the variance that is constant along the axis makes up for that.
  const auto [first, second] = ring.axes();
  for (const uint32_t variance : {second.order, first.order, first.order * second.order})
    lineTerms.emplace_back(backend, errorDeviation(ring) * std::sqrt(variance));
  lines = allocateSecret(backend, size_t{mostPolys} * countLines(ring));
}

SecretKey Sampler::secretKey() { return ring.isPowerOfTwo() ? drawOnBackend() : drawOnHost(); }

SecretKey Sampler::sparseSecret() {
  const uint32_t size = ring.dimension();
  SecretKey key{SecretVector<Word>(size)};
  // Each draw visits every coefficient, so that no address shows its place. If two share a place,
  // all are drawn again.
  for (uint32_t weight = 0; weight != kSparseWeight;) {
    const SecretVector<Word> draws = random.draw(kSparseWeight);
    weight = 0;
    for (uint32_t i = 0; i < size; ++i) {
      Word value = 0;
      for (const Word draw : draws) {
        const Word isHere = (((draw >> 1 ^ i) & (size - 1)) - 1) >> (kWordBits - 1);
        value |= (0 - isHere) & (1 - 2 * (draw & 1));
      }
      key.coefficients[i] = value;
      weight += value & 1;
    }
  }
  return key;
}

SecretKey Sampler::drawOnBackend() {
  const uint32_t size = ring.dimension();
  const uint32_t checks = size / 2 / FindLargeValues::kRun;
  if (!drawn) {
    twiddles = upload(backend, makeComplexTwiddles(ring));
    drawn = allocateSecret(backend, size + checks);
  }
  // The spent keystream has just the room of a double for each coefficient.
  static_assert(SampleTernary::kRandomWords * sizeof(Word) == sizeof(double));
  auto *values = reinterpret_cast<ComplexDouble *>(stream.get());
  SecretVector<Word> words(size + checks);
  do {
    ternary(drawn.get());
    backend.run(
        overGrid(1, size, SmallToReals{size, drawn.get(), reinterpret_cast<double *>(values)}));
    transform(backend, ComplexNumbers{reinterpret_cast<const ComplexDouble *>(twiddles.get())},
              Direction::Forward, 1, ring.logNttSize() - 1, values);
    backend.run(overGrid(
        1, checks,
        FindLargeValues{std::pow(secretNormBound(ring), 2), checks, values, drawn.get() + size}));
    backend.copy(drawn.get(), words.data(), words.size());
    backend.synchronize();
  } while (std::ranges::any_of(std::span(words).subspan(size), std::identity()));
  words.resize(size);
  return {std::move(words)};
}

SecretKey Sampler::drawOnHost() {
  const size_t size = smallWords(ring);
  const std::unique_ptr<Embedding> embedding = makeEmbedding(ring);
  SecretKey key{SecretVector<Word>(size)};
  SecretVector<double> values(size);
  do {
    const SecretVector<Word> words = random.draw(SampleTernary::kRandomWords * size);
    const SampleTernary sample{words.data(), key.coefficients.data()};
    for (size_t i = 0; i < size; ++i) {
      sample(0, i);
      values[i] = static_cast<int32_t>(key.coefficients[i]);
    }
  } while (embedding->norm(values) > secretNormBound(ring));
  return key;
}

void Sampler::keystream(Word *to, size_t words) {
  const SecretRandom::Stream taken = random.takeStream();
  backend.run(overGrid(1, blocksFor(words), Keystream{taken.key, taken.nonce, to}));
}

void Sampler::ternary(Word *small, uint32_t polys) {
  const size_t words = size_t{polys} * smallWords(ring);
  keystream(stream.get(), SampleTernary::kRandomWords * words);
  backend.run(overGrid(1, words, SampleTernary{stream.get(), small}));
}

size_t Sampler::errorRandomWords() const {
  static_assert(SampleTernary::kRandomWords <= SampleNarrowError::kRandomWords);
  return coefficient.table.isNarrow() ? SampleNarrowError::kRandomWords
                                      : SampleWideError::kRandomWords;
}

void Sampler::error(Word *small, uint32_t polys) {
  const size_t words = size_t{polys} * smallWords(ring);
  keystream(stream.get(), errorRandomWords() * words);
  if (coefficient.table.isNarrow())
    backend.run(overGrid(1, words, coefficient.kernel<SampleNarrowError>(stream.get(), small)));
  else
    backend.run(overGrid(1, words, coefficient.kernel<SampleWideError>(stream.get(), small)));
  if (ring.isDecomposition())
    addLineErrors(small, polys);
}

void Sampler::addLineErrors(Word *small, uint32_t polys) {
  const uint32_t columns = ring.rowLength();
  const uint32_t rows = ring.axes()[1].periods;
  const size_t words = size_t{polys} * countLines(ring);
  const auto term = [&](size_t k) {
    return lineTerms[k].kernel<SampleWideError>(stream.get(), lines.get());
  };
  keystream(stream.get(), SampleWideError::kRandomWords * words);
  backend.run(
      overGrid(1, words, SampleLineErrors{term(0), term(1), term(2), columns, countLines(ring)}));
  backend.run(
      overGrid(size_t{polys} * rows, columns, AddLineErrors{columns, rows, lines.get(), small}));
}

void Sampler::uniform(const PublicSeed &seed, LimbPrimes primes, Word *scratch, Word *to) {
  const size_t limbs = primes.basis.limbs();
  const auto unit = static_cast<uint32_t>(ring.unitWords());
#if RINGSMITH_WORD_BITS == 32
  backend.run(overGrid(limbs, unit / kChaChaBlockWords,
                       ExpandUniform{seed.key, primes, ring.dimension(), unit, to}));
#else // Grid kernels of this word are not compiled for wide vectors, so libsodium is faster.
  backend.run(overGrid(1, blocksFor(SampleUniform::kRandomWords * limbs * unit),
                       Keystream{seed.key, 0, scratch}));
  backend.run(overGrid(limbs, unit, SampleUniform{primes, ring.dimension(), unit, scratch, to}));
#endif
}

void Sampler::uniform(std::span<const SeededPoly> polys, LimbPrimes primes,
                      [[maybe_unused]] Word *scratch) {
#if RINGSMITH_WORD_BITS == 32
  const auto unit = static_cast<uint32_t>(ring.unitWords());
  ExpandUniforms kernel{{{}, primes, ring.dimension(), unit, nullptr}, {}};
  for (size_t first = 0; first < polys.size(); first += ExpandUniforms::kMostPolys) {
    const size_t count = std::min(polys.size() - first, ExpandUniforms::kMostPolys);
    std::ranges::copy(polys.subspan(first, count), kernel.polys);
    backend.run(overGrid(count * primes.basis.limbs(), unit / kChaChaBlockWords, kernel));
  }
#else
  for (const SeededPoly &poly : polys)
    uniform(poly.seed, primes, scratch, poly.to);
#endif
}

} // namespace ringsmith
