#include "runtime/schemes/tfhe/EvalKeys.h"

#include "runtime/device/cpu/ThreadPool.h"
#include "runtime/schemes/tfhe/BinaryPolys.h"
#include "runtime/schemes/tfhe/Bundles.h"
#include "runtime/schemes/tfhe/Sampling.h"

#include <numeric>

namespace ringsmith::tfhe {
namespace {

/// The rows of a key-switching key in one record, and the GGSW ciphertexts of a bootstrapping key.
constexpr uint32_t kRecordRows = 16 * kSwitchTile;
constexpr uint32_t kRecordGgsws = 2 * kPatterns;

/// The ring of the packing key, for `BinaryPolys` and masks.
constexpr TfheParameters kPackingRing = [] {
  TfheParameters ring{};
  ring.rank = packing::kRank;
  ring.degree = packing::kDegree;
  ring.modulusBits = 32;
  return ring;
}();

/// The weight of a digit, as a 64-bit word.
uint64_t gadgetPower(Gadget gadget, uint32_t level) {
  return uint64_t{1} << (64 - (level + 1) * gadget.baseBits);
}

/// The bit that a GGSW ciphertext encrypts. Does not branch on the key.
uint32_t messageOf(const TfheParameters &set, std::span<const uint32_t> shortKey, size_t ggsw) {
  if (!set.isMultiBit)
    return shortKey[ggsw];
  uint32_t matches = 1;
  for (uint32_t bit = 0; bit < kGroupBits; ++bit)
    matches &= ~(shortKey[ggsw / kPatterns * kGroupBits + bit] ^ ggsw >> bit);
  return matches;
}

/// Adds to the body of one row of a GGSW ciphertext what a digit of that row stands for in a phase,
/// if `bit` is 1. The mask comes from a seed, so a mask's digit is met by minus its key.
void addGadgetRow(const TfheParameters &set, uint32_t row, uint32_t bit,
                  std::span<const uint32_t> glweKey, std::span<uint64_t> body) {
  const uint32_t poly = row / set.bootstrap.levels;
  const uint64_t message = bit * gadgetPower(set.bootstrap, row % set.bootstrap.levels);
  if (poly == set.rank)
    body[0] += message;
  else
    for (uint32_t i = 0; i < set.degree; ++i)
      body[i] -= message * glweKey[poly * set.degree + i];
}

/// `work` has room for two spectra.
void transformKeyPoly(const Fourier &fourier, const uint64_t *poly, double *work, Point *leaves) {
  const FourierTables tables = fourier.tables();
  const double scale = 0x1p-63 / tables.degree;
  for (uint32_t i = 0; i < tables.degree; ++i)
    work[i] = static_cast<double>(static_cast<int64_t>(poly[i])) * scale;
  fourier.kernels().forward(tables, work, work + tables.degree);
  fourier.toLeaves(work + tables.degree, leaves);
}

/// Reads a key-switching key whose rows have a mask from a seed, then a body, then padding.
void readSeededRows(uint32_t rows, uint32_t maskWords, uint32_t bodyWords,
                    const RecordSource &source, Engine &engine, uint32_t *to) {
  const PublicSeed seed = readSeed(source);
  const size_t columns = wholeTiles(maskWords + bodyWords);
  const size_t tileWords = kSwitchTile * columns;
  ThreadPool pool(std::min(usableProcessors(), wholeTiles(rows) / kSwitchTile));
  std::vector<uint32_t> bodies;
  std::vector<uint32_t> words;
  for (uint32_t first = 0; first < rows; first += kRecordRows) {
    const uint32_t count = std::min(kRecordRows, rows - first);
    bodies.resize(size_t{count} * bodyWords);
    source(bodies);
    words.resize(wholeTiles(count) * columns);
    pool.forEach(words.size() / tileWords, [&](size_t tile, unsigned) {
      const std::span own = std::span(words).subspan(tile * tileWords, tileWords);
      std::ranges::fill(own, 0);
      for (size_t i = tile * kSwitchTile; i < (tile + 1) * kSwitchTile && i < count; ++i) {
        expandMask(seed, first + i, {&words[i * columns], maskWords});
        std::copy_n(&bodies[i * bodyWords], bodyWords, &words[i * columns + maskWords]);
      }
      engine.orderSwitchRows(own, columns);
    });
    engine.copyBytes(words.data(), to + first * columns, words.size() * sizeof(uint32_t));
  }
}

} // namespace

PublicSeed writeFreshSeed(const RecordSink &sink) {
  const PublicSeed seed = PublicSeed::fresh();
  sink(std::bit_cast<std::array<uint32_t, kSeedWords>>(seed));
  return seed;
}

PublicSeed readSeed(const RecordSource &source) {
  std::array<uint32_t, kSeedWords> words{};
  source(words);
  return std::bit_cast<PublicSeed>(words);
}

void writeSwitchKey(const TfheParameters &set, std::span<const uint32_t> from, Gadget gadget,
                    std::span<const uint32_t> shortKey, SecretRandom &random,
                    const RecordSink &sink) {
  const PublicSeed seed = writeFreshSeed(sink);
  const ErrorSampler sampler(set.lweNoise, 32);
  const size_t rows = from.size() * gadget.levels;
  std::vector<uint32_t> mask(set.lweDimension);
  for (size_t first = 0; first < rows; first += kRecordRows) {
    std::vector<uint32_t> bodies(std::min<size_t>(kRecordRows, rows - first));
    const SecretVector<uint64_t> errors = sampler.draw(random, bodies.size());
    for (size_t i = 0; i < bodies.size(); ++i) {
      const size_t row = first + i;
      expandMask(seed, row, mask);
      const uint64_t message = from[row % from.size()] * gadgetPower(gadget, row / from.size());
      bodies[i] = std::inner_product(mask.begin(), mask.end(), shortKey.begin(),
                                     static_cast<uint32_t>((message + errors[i]) >> 32));
    }
    sink(bodies);
  }
}

void readSwitchKey(const TfheParameters &set, uint32_t rows, const RecordSource &source,
                   Engine &engine, uint32_t *to) {
  readSeededRows(rows, set.lweDimension, 1, source, engine, to);
}

void writePackingKey(std::span<const uint32_t> from, std::span<const uint32_t> packingKey,
                     SecretRandom &random, const RecordSink &sink) {
  const PublicSeed seed = writeFreshSeed(sink);
  const ErrorSampler sampler(packing::kNoise, 32);
  const Fourier fourier(packing::kDegree);
  const BinaryPolys key(kPackingRing, fourier, packingKey);
  const size_t rows = from.size() * packing::kGadget.levels;
  for (size_t first = 0; first < rows; first += kRecordRows) {
    const size_t count = std::min<size_t>(kRecordRows, rows - first);
    SecretVector<uint64_t> bodies = sampler.draw(random, count * packing::kDegree);
    for (size_t row = first; row < first + count; ++row) {
      const std::span body(&bodies[(row - first) * packing::kDegree], packing::kDegree);
      body.back() += from[row % from.size()] * gadgetPower(packing::kGadget, row / from.size());
      key.addProduct(expandGlweMask(kPackingRing, seed, row), body);
    }
    std::vector<uint32_t> record(bodies.size());
    packBody(kPackingRing, bodies, record.data());
    sink(record);
  }
}

void readPackingKey(uint32_t rows, const RecordSource &source, Engine &engine, uint32_t *to) {
  readSeededRows(rows, packing::kWidth, packing::kDegree, source, engine, to);
}

void writeRotationKey(const TfheParameters &set, std::span<const uint32_t> shortKey,
                      std::span<const uint32_t> glweKey, SecretRandom &random,
                      const RecordSink &sink) {
  const PublicSeed seed = writeFreshSeed(sink);
  const ErrorSampler sampler(set.glweNoise, set.modulusBits);
  const Fourier fourier(set.degree);
  const BinaryPolys key(set, fourier, glweKey);
  ThreadPool pool(usableProcessors());
  const size_t rowRandomWords = size_t{set.degree} * sampler.randomWords();
  for (uint32_t first = 0; first < keyGgsws(set); first += kRecordGgsws) {
    const size_t rows = std::min(kRecordGgsws, keyGgsws(set) - first) * ggswRows(set);
    const SecretVector<uint32_t> stream = random.draw(rows * rowRandomWords);
    std::vector<uint32_t> record(rows * bodyWords(set));
    pool.forEach(rows, [&](size_t i, unsigned) {
      const size_t row = first * ggswRows(set) + i;
      SecretVector<uint64_t> body(set.degree);
      sampler.fill(&stream[i * rowRandomWords], body);
      addGadgetRow(set, row % ggswRows(set), messageOf(set, shortKey, row / ggswRows(set)), glweKey,
                   body);
      key.addProduct(expandGlweMask(set, seed, row), body);
      packBody(set, body, &record[i * bodyWords(set)]);
    });
    sink(record);
  }
}

void readRotationKey(const TfheParameters &set, const RecordSource &source, Engine &engine,
                     double *to) {
  const PublicSeed seed = readSeed(source);
  const Fourier fourier(set.degree);
  ThreadPool pool(usableProcessors());
  std::vector<Doubles> work(pool.threads(), Doubles(2 * set.degree));
  const uint32_t rowWords = set.width() + set.degree;
  std::vector<uint32_t> record;
  std::vector<Point> spectra;
  for (uint32_t first = 0; first < keyGgsws(set); first += kRecordGgsws) {
    const size_t rows = std::min(kRecordGgsws, keyGgsws(set) - first) * ggswRows(set);
    record.resize(rows * bodyWords(set));
    source(record);
    spectra.resize(rows * rowWords / 2);
    pool.forEach(rows, [&](size_t i, unsigned thread) {
      const std::vector<uint64_t> mask = expandGlweMask(set, seed, first * ggswRows(set) + i);
      const std::vector<uint64_t> body = unpackBody(set, &record[i * bodyWords(set)]);
      for (uint32_t at = 0; at < rowWords; at += set.degree)
        transformKeyPoly(fourier, at < mask.size() ? &mask[at] : body.data(), work[thread].data(),
                         &spectra[(i * rowWords + at) / 2]);
    });
    if (set.isMultiBit)
      toTangentBasis(spectra, ggswDoubles(set) / 2);
    engine.storeSpectra(spectra, to + size_t{first} * ggswDoubles(set));
  }
}

} // namespace ringsmith::tfhe
