#include "runtime/common/files/PackedBits.h"

#include "runtime/common/params/TorusPacking.h"

#include <algorithm>

namespace ringsmith {

namespace packing = tfhe::packing;

static uint32_t topBits(uint32_t word, uint32_t bits) {
  return (word + (1U << (31 - bits))) >> (32 - bits);
}

PackedRecord roundPacked(std::span<const uint32_t> glwe, uint32_t bits) {
  PackedRecord record;
  record.reserve(packing::fileBytes(bits));
  uint32_t pending = 0;
  uint32_t pendingBits = 0;
  for (const uint32_t word : glwe.first(packing::kWidth)) {
    pending |= topBits(word, packing::kMaskBits) << pendingBits;
    for (pendingBits += packing::kMaskBits; pendingBits >= 8; pendingBits -= 8, pending >>= 8)
      record.push_back(pending);
  }
  for (const uint32_t word : glwe.subspan(packing::kWidth, bits))
    record.push_back(topBits(word, packing::kBodyBits));
  return record;
}

void PackedWires::readRecord() {
  const uint64_t bits = std::min<uint64_t>(bitsLeft, packing::kDegree);
  PackedRecord record(packing::fileBytes(bits));
  read(record);
  bitsLeft -= bits;
  position = 0;
  bodies.assign(record.begin() + packing::kMaskBytes, record.end());
  mask.resize(packing::kWidth);
  auto byte = record.begin();
  uint32_t pending = 0;
  uint32_t pendingBits = 0;
  for (uint32_t &word : mask) {
    for (; pendingBits < packing::kMaskBits; pendingBits += 8)
      pending |= uint32_t{*byte++} << pendingBits;
    word = pending << (32 - packing::kMaskBits);
    pending >>= packing::kMaskBits;
    pendingBits -= packing::kMaskBits;
  }
}

std::vector<uint32_t> PackedWires::next() {
  std::vector<uint32_t> words(size_t{rows} * (packing::kWidth + 1));
  for (auto to = words.begin(); to != words.end(); ++position) {
    if (position == bodies.size())
      readRecord();
    for (auto poly = mask.begin(); poly != mask.end(); poly += packing::kDegree) {
      const auto wrap = std::reverse_iterator(poly + position + 1);
      to = std::copy(wrap, std::reverse_iterator(poly), to);
      to = std::transform(std::reverse_iterator(poly + packing::kDegree), wrap, to, std::negate());
    }
    *to++ = uint32_t{bodies[position]} << (32 - packing::kBodyBits);
  }
  return words;
}

} // namespace ringsmith
