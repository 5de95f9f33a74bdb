#include "runtime/schemes/tfhe/Client.h"

#include "runtime/common/support/Error.h"
#include "runtime/schemes/tfhe/EvalKeys.h"

#include <numeric>

namespace ringsmith::tfhe {
namespace {

uint32_t nearerBit(uint32_t phase, uint32_t one) { return (one / 2 - phase) >> 31; }

/// The dimensions of the keys in a secret key.
std::vector<uint32_t> keyDimensions(const TfheParameters &set) {
  if (set.packsResults())
    return {set.width(), set.lweDimension, packing::kWidth};
  return {set.width(), set.lweDimension};
}

uint32_t roundToWord(uint64_t point) {
  return static_cast<uint32_t>((point + (uint64_t{1} << 31)) >> 32);
}

} // namespace

uint32_t phaseOf(const uint32_t *ciphertext, std::span<const uint32_t> key) {
  return ciphertext[key.size()] - std::inner_product(key.begin(), key.end(), ciphertext, 0U);
}

Client::Client(const TfheParameters &set, SecretRandom random)
    : set(set), random(std::move(random)), errors(set.glweNoise, set.modulusBits),
      fourier(set.degree) {}

SecretKey Client::drawSecretKey() {
  SecretKey key;
  for (const uint32_t dimension : keyDimensions(set)) {
    const SecretVector<uint32_t> part = drawBinaryKey(random, dimension);
    key.coefficients.insert(key.coefficients.end(), part.begin(), part.end());
  }
  return key;
}

void Client::useSecretKey(const SecretKey &key) {
  std::span<const uint32_t> words = key.coefficients;
  const std::vector<uint32_t> dimensions = keyDimensions(set);
  if (const size_t size = std::reduce(dimensions.begin(), dimensions.end()); words.size() != size)
    throw Error(Status::BadInput, "the secret key has " + std::to_string(words.size()) +
                                      " words, not " + std::to_string(size));
  for (const uint32_t dimension : dimensions) {
    if (!isBinaryKey(words.first(dimension)))
      throw Error(Status::BadInput, "the secret key is not binary, or has too many ones");
    words = words.subspan(dimension);
  }
  secret = key.coefficients;
  secretPolys.emplace(set, fourier, glweKey());
}

void Client::requireSecretKey() const {
  if (secret.empty())
    throw Error(Status::BadUsage, "this needs the secret key, which has not been given");
}

std::span<const uint32_t> Client::glweKey() const {
  requireSecretKey();
  return std::span(secret).first(set.width());
}

std::span<const uint32_t> Client::shortKey() const {
  requireSecretKey();
  return std::span(secret).subspan(set.width(), set.lweDimension);
}

std::span<const uint32_t> Client::packingKey() const {
  requireSecretKey();
  return std::span(secret).subspan(set.width() + set.lweDimension);
}

uint32_t Client::oneIn(WireLayout layout) const {
  return cellWidth(layout == WireLayout::Packed ? 2 : set.cells);
}

void Client::makePublicKey(const RecordSink &sink) {
  requireSecretKey();
  const PublicSeed seed = writeFreshSeed(sink);
  std::vector<uint32_t> record(set.rank * bodyWords(set));
  for (uint32_t row = 0; row < set.rank; ++row) {
    SecretVector<uint64_t> body = errors.draw(random, set.degree);
    secretPolys->addProduct(expandGlweMask(set, seed, row), body);
    packBody(set, body, &record[row * bodyWords(set)]);
  }
  sink(record);
}

void Client::usePublicKey(const RecordSource &source) {
  const PublicSeed seed = readSeed(source);
  std::vector<uint32_t> record(set.rank * bodyWords(set));
  source(record);
  zeros.reset();
  publicColumns.resize((set.rank + 1) * set.width());
  for (uint32_t row = 0; row < set.rank; ++row) {
    const std::vector<uint64_t> mask = expandGlweMask(set, seed, row);
    const std::vector<uint64_t> body = unpackBody(set, &record[row * bodyWords(set)]);
    for (uint32_t poly = 0; poly <= set.rank; ++poly)
      std::copy_n(poly < set.rank ? &mask[poly * set.degree] : body.data(), set.degree,
                  &publicColumns[poly * set.width() + row * set.degree]);
  }
}

void Client::makeEvalKey(const RecordSink &sink) {
  writeSwitchKey(set, glweKey(), set.keySwitch, shortKey(), random, sink);
  writeRotationKey(set, shortKey(), glweKey(), random, sink);
  if (!set.packsResults())
    return;
  writePackingKey(glweKey(), packingKey(), random, sink);
  writeSwitchKey(set, packingKey(), set.keySwitch, shortKey(), random, sink);
}

SecretVector<uint64_t> Client::zeroUnderSecretKey(const PublicSeed &seed, uint64_t index) {
  requireSecretKey();
  const std::vector<uint64_t> mask = expandGlweMask(set, seed, index);
  SecretVector<uint64_t> glwe = errors.draw(random, set.degree);
  secretPolys->addProduct(mask, glwe);
  glwe.insert(glwe.begin(), mask.begin(), mask.end());
  return glwe;
}

SecretVector<uint64_t> Client::zeroUnderPublicKey() {
  const BinaryPolys weights(set, fourier, drawBinaryKey(random, set.width()));
  SecretVector<uint64_t> glwe = errors.draw(random, set.width() + set.degree);
  for (uint32_t poly = 0; poly <= set.rank; ++poly)
    weights.addProduct(std::span(publicColumns).subspan(poly * set.width(), set.width()),
                       std::span(glwe).subspan(poly * set.degree, set.degree));
  return glwe;
}

std::vector<uint32_t> Client::addBits(std::span<const uint64_t> zero, const WireBits &bits) const {
  checkRecord(set.width() + bits.size(), WireLayout::Fresh, bits.size());
  std::vector<uint32_t> record(set.width() + bits.size());
  for (size_t i = 0; i < record.size(); ++i)
    record[i] = roundToWord(zero[i]);
  for (size_t row = 0; row < bits.size(); ++row)
    record[set.width() + row] += bits[row] * cellWidth(set.cells);
  return record;
}

void Client::makeSwitchKey(const SecretKey &from, Gadget gadget, const RecordSink &sink) {
  requireSecretKey();
  writeSwitchKey(set, from.coefficients, gadget, shortKey(), random, sink);
}

std::vector<uint32_t> Client::encrypt(const WireBits &bits) {
  return addBits(publicColumns.empty() ? zeroUnderSecretKey(PublicSeed::fresh(), 0)
                                       : zeroUnderPublicKey(),
                 bits);
}

std::vector<uint32_t> Client::encryptWithSeed(const WireBits &bits, const PublicSeed &seed,
                                              uint64_t index) {
  const std::vector<uint32_t> record = addBits(zeroUnderSecretKey(seed, index), bits);
  return {record.begin() + set.width(), record.end()};
}

std::vector<uint32_t> Client::expandSeed(std::span<const uint32_t> bodies, const PublicSeed &seed,
                                         uint64_t index) const {
  std::vector<uint32_t> record(set.width() + bodies.size());
  std::ranges::copy(
      bodies,
      std::ranges::transform(expandGlweMask(set, seed, index), record.begin(), roundToWord).out);
  return record;
}

void Client::encryptZeros(std::span<std::vector<uint32_t>> records, uint32_t rows, double flood) {
  if (publicColumns.empty())
    throw Error(Status::BadUsage, "this needs the public key, which has not been given");
  if (!zeros)
    zeros.emplace(set, fourier, publicColumns);
  zeros->fill(records, rows, flood);
}

void Client::checkRecord(size_t words, WireLayout layout, size_t rows) const {
  if (rows > set.degree)
    throw Error(Status::BadInput, "a batch has at most " + std::to_string(set.degree) +
                                      " rows, not " + std::to_string(rows));
  if (layout == WireLayout::Packed && !set.packsResults())
    throw Error(Status::BadInput,
                "the set " + std::string(set.name) + " has no packed ciphertexts");
  const size_t width = layout == WireLayout::Packed ? packing::kWidth : set.width();
  const size_t size = layout == WireLayout::Fresh ? width + rows : rows * (width + 1);
  if (words != size)
    throw Error(Status::BadInput, "a ciphertext of " + std::to_string(rows) + " rows has " +
                                      std::to_string(size) + " words, not " +
                                      std::to_string(words));
}

SecretVector<uint32_t> Client::phases(std::span<const uint32_t> record, WireLayout layout,
                                      uint32_t rows) const {
  const std::span<const uint32_t> key = layout == WireLayout::Packed ? packingKey() : glweKey();
  checkRecord(record.size(), layout, rows);
  SecretVector<uint32_t> result(rows);
  if (layout != WireLayout::Fresh) {
    for (size_t row = 0; row < rows; ++row)
      result[row] = phaseOf(&record[row * (key.size() + 1)], key);
    return result;
  }
  std::vector<uint64_t> mask(set.width());
  for (size_t i = 0; i < mask.size(); ++i)
    mask[i] = uint64_t{record[i]} << 32;
  SecretVector<uint64_t> products(rows);
  secretPolys->addProduct(mask, products);
  for (size_t row = 0; row < rows; ++row)
    result[row] = record[set.width() + row] - static_cast<uint32_t>(products[row] >> 32);
  return result;
}

std::optional<WireBits> Client::decrypt(std::span<const uint32_t> record, WireLayout layout,
                                        uint32_t rows) const {
  const uint32_t one = oneIn(layout);
  const uint32_t trusted =
      layout == WireLayout::Packed ? static_cast<uint32_t>(packing::kTrusted * 0x1p32) : one / 4;
  WireBits bits;
  bits.reserve(rows);
  uint32_t strayBits = 0;
  for (const uint32_t phase : phases(record, layout, rows)) {
    const uint32_t bit = nearerBit(phase, one);
    const uint32_t raised = phase - bit * one + trusted; // Below 2 * trusted, if it is sound.
    strayBits |= (uint64_t{2} * trusted - 1 - raised) >> 32;
    bits.push_back(bit);
  }
  if (strayBits == 0)
    return bits;
  explicit_bzero(bits.data(), bits.size());
  return std::nullopt;
}

std::vector<double> Client::measureNoise(std::span<const uint32_t> record, WireLayout layout,
                                         uint32_t rows) const {
  const uint32_t one = oneIn(layout);
  std::vector<double> noise;
  noise.reserve(rows);
  for (const uint32_t phase : phases(record, layout, rows))
    noise.push_back(static_cast<int32_t>(phase - nearerBit(phase, one) * one) * 0x1p-32);
  return noise;
}

} // namespace ringsmith::tfhe
