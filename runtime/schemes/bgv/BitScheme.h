#pragma once

#include "runtime/common/params/Security.h"
#include "runtime/rlwe/Noise.h"
#include "runtime/rlwe/RingScheme.h"
#include "runtime/rlwe/slots/SlotCodec.h"
#include "runtime/schemes/bgv/Kernels.h"

namespace ringsmith::bits {

/// Completes a `RingScheme` with messages of bits: a plaintext is the centred phase, modulo 2.
template <typename Keys>
class BitScheme final : public Keys {
public:
  using Keys::Keys;

  static std::unique_ptr<Scheme> open(Backend &backend, const Parameters &parameters,
                                      SecretRandom random) {
    return std::make_unique<BitScheme>(backend, parameters, std::move(random));
  }

  [[nodiscard]] size_t messageWords() const override { return packedSlotWords(ring); }
  [[nodiscard]] size_t resultWords() const override { return ring.slots() + kCheckWords; }
  [[nodiscard]] const NumberCodec *numberCodec() const override { return nullptr; }

  void randomizeSlots(std::span<const SlotRange> slots, SecretRandom &random,
                      Word *message) const override {
    const SecretVector<Word> bits = random.draw(messageWords());
    for (const auto [begin, end] : slots)
      for (uint32_t slot = begin; slot < end; slot = slot / 32 * 32 + 32) {
        const uint64_t run = (uint64_t{1} << std::min(end - slot, 32U)) - 1;
        message[slot / 32] ^= bits[slot / 32] & static_cast<Word>(run << slot % 32);
      }
  }

  void addToPhases(const Word *messages, uint32_t count, uint32_t limbs, Word *c0s) override {
    if (const Word *plaintexts = codec->encodeMany(messages, count))
      this->addSmalls(plaintexts, count, {limbs, 0}, c0s);
    else
      Keys::addToPhases(messages, count, limbs, c0s);
  }

  void decrypt(const Ciphertext &from, Word *result) override {
    Word *phase = this->computePhase(this->switchToFirstPrime(from), 1);
    const Word q = parameters.chain.front();
    const uint32_t words = codec->toDecodingBasis(phase, q);
    backend.run(overGrid(1, words, CentredParity{q, q / 2 >> kSpareBits, phase}));
    codec->decode(phase, result);
    backend.run(overGrid(1, kCheckWords, StridedOr{phase, words, kCheckWords, small.get()}));
    backend.copy(small.get(), result + ring.slots(), kCheckWords);
  }

  [[nodiscard]] bool isTrusted(const Word *result) const override {
    Word any = 0;
    for (const Word word : std::span(result + ring.slots(), kCheckWords))
      any |= word;
    return any >> 1 == 0;
  }

  double measureNoise(const Ciphertext &from, double log2Expected) override {
    return log2Norm(parameters, this->downloadPhase(from, log2Expected));
  }

private:
  using Keys::backend;
  using Keys::kCheckWords;
  using Keys::parameters;
  using Keys::ring;
  using Keys::small;

  void addMessage(const Word *message, typename Keys::Use /*use*/, uint32_t limbs,
                  Word *to) override {
    backend.zero(small.get(), smallWords(ring));
    codec->addEncoding(message, small.get());
    this->addSmall({limbs, 0}, to);
  }

  const std::unique_ptr<SlotCodec> codec = openCodec(backend, ring);
};

} // namespace ringsmith::bits
