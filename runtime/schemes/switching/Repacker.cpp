#include "runtime/schemes/switching/Repacker.h"

#include "runtime/device/SecretBuffer.h"
#include "runtime/ring/ElementKernels.h"
#include "runtime/rlwe/slots/SlotTransform.h"
#include "runtime/rlwe/slots/TransformKernels.h"
#include "runtime/schemes/ckks/Kernels.h"
#include "runtime/schemes/switching/Kernels.h"
#include "runtime/schemes/switching/Polys.h"

namespace ringsmith::switching {
namespace {

using lookup::kBabySteps;
using lookup::kMostRoundedBits;

constexpr int kTorusBits = 32;

std::vector<Word> slotsByPosition(const Parameters &parameters) {
  std::vector<Word> slots(parameters.slots());
  const std::vector<uint32_t> positions = slotPositions(parameters.ring, parameters.slots());
  for (uint32_t slot = 0; slot < slots.size(); ++slot)
    slots[positions[slot]] = slot;
  return slots;
}

} // namespace

Repacker::Repacker(Backend &backend, const Parameters &parameters, uint32_t width)
    : backend(backend), parameters(parameters), unit(parameters.ring.dimension()), width(width),
      scales(parameters.ring), primes(backend, parameters),
      twiddles(upload(backend, makeComplexTwiddles(parameters.ring))),
      slotAt(upload(backend, slotsByPosition(parameters))) {
  for (const int scale : {scales.key, scales.diagonals, scales.result()}) {
    const int exponent = std::max(0, scale - kMostRoundedBits);
    std::vector<Word> residues;
    residues.reserve(parameters.chain.size());
    for (const Prime q : parameters.chain)
      residues.push_back(powMod(2, exponent + AddRoundedReals::kLog2FactorScale, q));
    powersOfTwo[exponent] = upload(backend, residues);
  }
}

void Repacker::encode(TiledDiagonals diagonals, uint32_t count, int log2Scale, uint32_t limbs,
                      Word *work) {
  const uint32_t logSlots = parameters.ring.logNttSize() - 1;
  const int rounded = std::min(log2Scale, kMostRoundedBits);
  // The inverse transform does not divide by the number of slots.
  diagonals.scale = std::ldexp(diagonals.scale, rounded - static_cast<int>(logSlots));
  diagonals.slots = parameters.slots();
  diagonals.slotAt = slotAt.get();
  diagonals.to = reinterpret_cast<ComplexDouble *>(work + size_t{2} * kBabySteps * limbs * unit);
  backend.run(overGrid(count, parameters.slots(), diagonals));
  transform(backend, ComplexNumbers{reinterpret_cast<const ComplexDouble *>(twiddles.get())},
            Direction::Inverse, count, logSlots, diagonals.to);
  backend.run(overGrid(size_t{count} * limbs, unit,
                       RoundReals{{primes.of({limbs, 0}), unit, &diagonals.to->real,
                                   powersOfTwo.at(log2Scale - rounded).get(), work}}));
}

void Repacker::add(const Word *from, Word *total, uint32_t limbs) {
  backend.run(overGrid(limbs, unit, Accumulate{primes.of({limbs, 0}), unit, from, total, total}));
}

std::vector<Word> Repacker::encryptKey(Scheme &scheme, std::span<const uint32_t> bits,
                                       std::span<Word> work) {
  const uint32_t limbs = parameters.ciphertextLimbs();
  const size_t words = size_t{2} * limbs * unit;
  const Buffer row = allocateSecret(backend, width);
  backend.copy(bits.data(), row.get(), width);
  const Buffer encrypted = backend.allocate(words);
  encryptZero(backend, scheme, ciphertextAt(encrypted.get(), limbs, parameters.ring));
  encode({row.get(), 1, width, 0, width, 1, 0, 1, 0, nullptr, nullptr}, 1, scales.key, limbs,
         work.data());
  add(work.data(), encrypted.get(), limbs);
  backend.zero(work.data(), work.size());
  return download(backend, encrypted.get(), words);
}

void Repacker::useKey(const std::vector<Word> &encrypted) {
  key = upload(backend, encrypted);
  babySteps = backend.allocate(kBabySteps * encrypted.size());
  sums = backend.allocate(3 * encrypted.size());
  babyLimbs = 0;
}

void Repacker::rotate(const Rotations &rotations, uint32_t steps, const Ciphertext &from,
                      const Ciphertext &to) {
  backend.switchCoefficients(
      std::array{
          SharedSwitchItem{from.polys[1], {from.polys[0], nullptr}, {to.polys[0], to.polys[1]}}},
      rotations.shape, std::array{rotations.keys.at(std::countr_zero(steps))}, rotations.scratch);
}

void Repacker::prepareBabySteps(const Rotations &rotations, Word *work) {
  const uint32_t limbs = rotations.shape.kept;
  if (limbs <= babyLimbs)
    return;
  const size_t poly = size_t{limbs} * unit;
  const auto step = [&](size_t index) {
    return ciphertextAt(work + 2 * index * poly, limbs, parameters.ring);
  };
  for (size_t k = 0; k < 2; ++k)
    backend.copy(key.get() + k * parameters.ciphertextLimbs() * unit, step(0).polys[k], poly);
  // By the top bit, so that no step is more than five rotations from the key.
  for (uint32_t index = 1; index < kBabySteps; ++index)
    rotate(rotations, std::bit_floor(index), step(index - std::bit_floor(index)), step(index));
  backend.forward(moves(work, poly, babySteps.get(), poly, size_t{2} * kBabySteps), {limbs, 0});
  babyLimbs = limbs;
}

void Repacker::repack(const uint32_t *ciphertexts, uint32_t rows, const Rotations &rotations,
                      std::span<Word> work, const Ciphertext &to) {
  prepareBabySteps(rotations, work.data());
  const uint32_t limbs = to.limbs;
  const size_t poly = size_t{limbs} * unit;
  const uint32_t tile = std::bit_ceil(rows);
  const uint32_t diagonals = std::min(tile, width);
  const uint32_t babies = std::min(diagonals, kBabySteps);
  const double turn = std::ldexp(1.0, -kTorusBits);
  const Ciphertext turned = ciphertextAt(sums.get(), limbs, parameters.ring);
  const auto addTurned = [&] {
    for (size_t k = 0; k < 2; ++k)
      add(turned.polys[k], to.polys[k], limbs);
  };

  // Horner's rule over the giant steps, so that one key serves them all.
  Word *values = work.data() + kBabySteps * poly;
  Word *products = sums.get() + 2 * poly;
  for (uint32_t shift = diagonals; shift != 0;) {
    const bool isFirst = shift == diagonals;
    shift -= babies;
    if (!isFirst)
      rotate(rotations, kBabySteps, to, turned);
    encode({ciphertexts, rows, width + 1, 0, width, tile, shift, -turn, 0, nullptr, nullptr},
           babies, scales.diagonals, limbs, work.data());
    backend.forward(moves(work.data(), poly, values, poly, babies), {limbs, 0});
    backend.run(overGrid(limbs, unit,
                         PlainTimesCiphertexts{primes.of({limbs, 0}).all, limbs, unit, babies,
                                               values, babySteps.get(), babyLimbs, products}));
    backend.inverse(
        std::array{PolyMove{products, to.polys[0]}, PolyMove{products + poly, to.polys[1]}},
        {limbs, 0}, products + 2 * poly);
    if (!isFirst)
      addTurned();
  }
  for (uint32_t steps = tile; steps < width; steps *= 2) {
    rotate(rotations, steps, to, turned);
    addTurned();
  }
  encode({ciphertexts, rows, width + 1, width, 1, tile, 0, turn, 0, nullptr, nullptr}, 1,
         scales.result(), limbs, work.data());
  add(work.data(), to.polys[0], limbs);
}

} // namespace ringsmith::switching
