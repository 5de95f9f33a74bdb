// Integers modulo a product of NTT primes, a slot for each coefficient.
#include "runtime/device/SecretBuffer.h"
#include "runtime/ring/ElementKernels.h"
#include "runtime/rlwe/slots/SlotTransform.h"
#include "runtime/rlwe/slots/TransformKernels.h"
#include "runtime/schemes/bgv/GammaDecoder.h"
#include "runtime/schemes/bgv/IntegerScheme.h"
#include "runtime/schemes/bgv/Kernels.h"

namespace ringsmith::bgv {
namespace {

/// A message and a result have a unit for each plaintext prime: the slots, in the transform's
/// order. `overheadBytes` counts on its buffers taking 6 units for each prime, and 2 more.
class Slots final : public IntegerScheme {
public:
  Slots(Backend &backend, const Parameters &parameters, SecretRandom random)
      : IntegerScheme(backend, parameters, std::move(random),
                      parameters.plain.size() * parameters.ring.dimension()),
        plain(parameters.plain), positions(slotPositions(ring, ring.slots())),
        moduli(uploadModuli()),
        twiddles{uploadTwiddles(Direction::Forward), uploadTwiddles(Direction::Inverse)},
        values(allocateSecret(backend, resultWords())),
        scratch(allocateSecret(backend, payloadWords + unit)) {}

  [[nodiscard]] size_t messageWords() const override { return payloadWords; }

  void pack(std::span<const Number *const> slots, const Encoding &encoding,
            Word *message) const override {
    for (const Word t : plain) {
      const ShoupFactor factor = makeShoupFactor(residue(encoding.factor.get_num(), t), t);
      for (size_t slot = 0; slot < unit; ++slot)
        message[positions[slot]] = mulMod(residue(slots[slot]->get_num(), t), factor, t);
      message += unit;
    }
  }

  /// The host only marks them, as the back end draws random words far faster.
  void randomizeSlots(std::span<const SlotRange> slots, SecretRandom & /*random*/,
                      Word *message) const override {
    for (size_t prime = 0; prime < plain.size(); ++prime)
      for (const auto [begin, end] : slots)
        for (uint32_t slot = begin; slot < end; ++slot)
          message[prime * unit + positions[slot]] = FillBlanks::kBlank;
  }

  void addToPhases(const Word *messages, uint32_t count, uint32_t limbs, Word *c0s) override {
    if (!keystream)
      keystream = allocateSecret(backend, FillBlanks::kRandomWords * unit);
    for (size_t i = 0; i < count; ++i) {
      backend.copy(messages + i * payloadWords, values.get(), payloadWords);
      for (size_t prime = 0; prime < plain.size(); ++prime) {
        sampler.keystream(keystream.get(), FillBlanks::kRandomWords * unit);
        backend.run(overGrid(1, unit,
                             FillBlanks{static_cast<Word>(plain[prime]), keystream.get(),
                                        values.get() + prime * unit}));
      }
      addValues(Use::Phase, limbs, c0s + i * limbs * unit);
    }
  }

  void decrypt(const Ciphertext &from, Word *result) override {
    const GammaDecoder &decoder =
        decoders.try_emplace(from.limbs, backend, parameters, from.limbs).first->second;
    decoder.decode(computePhase(from, from.limbs), scratch.get(), values.get(),
                   {values.get() + payloadWords, kCheckWords});
    transformValues(Direction::Forward);
    backend.copy(values.get(), result, resultWords());
  }

  /// Garner's algorithm, since a slot may be wider than any word.
  [[nodiscard]] DecodedSlots unpack(const Word *result, const Encoding &encoding,
                                    std::span<const uint32_t> slots) const override {
    const Integer unscale = inverse(encoding.factor.get_num());
    DecodedSlots decoded{std::vector<Number>(slots.size())};
    Integer radix = 1;
    for (const Word t : plain) {
      const ShoupFactor factor = makeShoupFactor(residue(unscale, t), t);
      const ShoupFactor quotient = makeShoupFactor(inverseMod(residue(radix, t), t), t);
      for (size_t i = 0; i < slots.size(); ++i) {
        Integer &value = decoded.values[i].get_num();
        const Word missing =
            subMod(mulMod(result[positions[slots[i]]], factor, t), residue(value, t), t);
        mpz_addmul_ui(value.get_mpz_t(), radix.get_mpz_t(), mulMod(missing, quotient, t));
      }
      radix *= t;
      result += unit;
    }
    const Integer half = plainModulus / 2;
    for (Number &value : decoded.values)
      if (value.get_num() > half)
        value.get_num() -= plainModulus;
    return decoded;
  }

private:
  [[nodiscard]] Buffer uploadModuli() const {
    std::vector<Modulus> all(plain.size());
    std::ranges::transform(plain, all.begin(), makeModulus);
    return upload(backend, all);
  }

  [[nodiscard]] Buffer uploadTwiddles(Direction direction) const {
    std::vector<ShoupFactor> all;
    for (const Word t : plain)
      std::ranges::copy(makeTwiddles(ring.logRootOrder(), t, direction), std::back_inserter(all));
    return upload(backend, all);
  }

  void transformValues(Direction direction) {
    const Buffer &table = twiddles[direction == Direction::Forward ? 0 : 1];
    const PlainPrimes field{reinterpret_cast<const Modulus *>(moduli.get()),
                            reinterpret_cast<const ShoupFactor *>(table.get()), unit};
    transform(backend, field, direction, plain.size(), ring.logNttSize(), values.get());
  }

  /// From the unscaled inverse transform to the chain, by way of the centred value modulo T.
  [[nodiscard]] Conversion makeLift(Use use, uint32_t limbs) const {
    const Integer factor = use == Use::Phase ? phaseFactor(limbs) : 1;
    std::vector<Word> scales;
    scales.reserve(plain.size());
    for (const Word t : plain)
      scales.push_back(mulModSlow(residue(factor, t), inverseMod(unit, t), t));
    ConversionBuilder builder(plain, 0, plain.size(), scales);
    for (const Word q : std::span(parameters.chain).first(limbs))
      builder.addTarget(q, 0, use == Use::Phase ? inverseMod(phaseScale(parameters, q), q) : 1);
    return builder.take();
  }

  void addMessage(const Word *message, Use use, uint32_t limbs, Word *to) override {
    backend.copy(message, values.get(), payloadWords);
    addValues(use, limbs, to);
  }

  void addValues(Use use, uint32_t limbs, Word *to) {
    transformValues(Direction::Inverse);
    Converter &lift = lifts[{use, limbs}];
    if (!lift)
      lift = backend.prepare(makeLift(use, limbs));
    lift(std::array{PolyMove{values.get(), spare()}});
    backend.run(overGrid(limbs, unit, Accumulate{primes.of({limbs, 0}), unit, spare(), to, to}));
  }

  std::vector<Prime> plain;
  std::vector<uint32_t> positions;
  Buffer moduli;
  std::array<Buffer, 2> twiddles;
  Buffer values;
  Buffer scratch;
  Buffer keystream; ///< Made for the first result. `sanitizerBytes` counts it.
  std::map<std::pair<Use, uint32_t>, Converter> lifts;
  std::map<uint32_t, GammaDecoder> decoders;
};

} // namespace

std::unique_ptr<Scheme> openSlots(Backend &backend, const Parameters &parameters,
                                  SecretRandom random) {
  return std::make_unique<Slots>(backend, parameters, std::move(random));
}

} // namespace ringsmith::bgv
