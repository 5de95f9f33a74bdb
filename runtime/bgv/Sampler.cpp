#include "runtime/bgv/Sampler.h"

#include "runtime/bgv/Embedding.h"
#include "runtime/params/Security.h"
#include "runtime/ring/Transfer.h"
#include "runtime/scheme/SecretBuffer.h"

namespace ringsmith::bgv {
namespace {

size_t blocksFor(size_t words) { return (words + kChaChaBlockWords - 1) / kChaChaBlockWords; }

} // namespace

Sampler::Sampler(Backend &backend, const Ring &ring, SecretRandom random)
    : backend(backend), ring(ring), random(std::move(random)),
      errorTable(makeErrorTable(errorDeviation(ring))),
      thresholds(upload(backend, errorTable.thresholds)),
      stream(
          allocateSecret(backend, blocksFor(size_t{SampleEvenError::kRandomWords} * ring.index()) *
                                      kChaChaBlockWords)) {}

SecretKey Sampler::secretKey() {
  const size_t m = ring.index();
  const Embedding embedding(ring);
  SecretKey key{SecretVector<Word>(m)};
  SecretVector<double> values(m);
  do {
    const SecretVector<Word> words = random.draw(SampleTernary::kRandomWords * m);
    const SampleTernary sample{words.data(), key.coefficients.data()};
    for (size_t i = 0; i < m; ++i) {
      sample(0, i);
      values[i] = static_cast<int32_t>(key.coefficients[i]);
    }
  } while (embedding.norm(values) > secretNormBound(ring));
  return key;
}

void Sampler::drawStream(size_t wordsPerCoefficient) {
  backend.run(overGrid(1, blocksFor(wordsPerCoefficient * ring.index()),
                       Keystream{random.key(), random.takeNonce(), stream.get()}));
}

void Sampler::ternary(Word *small) {
  drawStream(SampleTernary::kRandomWords);
  backend.run(overGrid(1, ring.index(), SampleTernary{stream.get(), small}));
}

void Sampler::evenError(Word *small) {
  drawStream(SampleEvenError::kRandomWords);
  const auto &weights = errorTable.weights;
  backend.run(overGrid(1, ring.index(),
                       SampleEvenError{stream.get(),
                                       reinterpret_cast<const int64_t *>(thresholds.get()),
                                       static_cast<uint32_t>(errorTable.thresholds.size()),
                                       {weights[0], weights[1], weights[2], weights[3]},
                                       small}));
}

void Sampler::uniform(const PublicSeed &seed, LimbPrimes primes, Word *scratch, Word *to) {
  const size_t limbs = primes.basis.limbs();
  const auto unit = static_cast<uint32_t>(ring.unitWords());
  backend.run(overGrid(1, blocksFor(SampleUniform::kRandomWords * limbs * unit),
                       Keystream{seed.key, 0, scratch}));
  backend.run(overGrid(limbs, unit, SampleUniform{primes, ring.dimension(), unit, scratch, to}));
}

} // namespace ringsmith::bgv
