// Integers modulo a T that gives no slots: the one value is the constant coefficient.
#include "runtime/common/netlist/Evaluate.h"
#include "runtime/common/params/Security.h"
#include "runtime/device/SecretBuffer.h"
#include "runtime/rlwe/MixedRadix.h"
#include "runtime/schemes/bgv/IntegerScheme.h"
#include "runtime/schemes/bgv/Kernels.h"

namespace ringsmith::bgv {
namespace {

/// A message is the constant's residues as a plaintext, then as a phase. A result has its digits.
class OneSlot final : public IntegerScheme {
public:
  OneSlot(Backend &backend, const Parameters &parameters, SecretRandom random)
      : IntegerScheme(backend, parameters, std::move(random), parameters.ciphertextLimbs()),
        mixedRadix(backend, parameters, [&](Word q) { return phaseScale(parameters, q); }),
        staged(allocateSecret(backend, resultWords())) {}

  [[nodiscard]] size_t messageWords() const override { return 2 * payloadWords; }

  void pack(std::span<const Number *const> slots, const Encoding &encoding,
            Word *message) const override {
    const Integer plaintext = centred(slots[0]->get_num() * encoding.factor.get_num());
    const Integer scaledPhase = centred(plaintext * phaseFactor(encoding.limbs));
    for (size_t limb = 0; limb < encoding.limbs; ++limb) {
      const Word q = parameters.chain[limb];
      message[limb] = residue(plaintext, q);
      message[encoding.limbs + limb] =
          mulModSlow(residue(scaledPhase, q), inverseMod(phaseScale(parameters, q), q), q);
    }
  }

  void decrypt(const Ciphertext &from, Word *result) override {
    Word *digits = computePhase(from, from.limbs);
    mixedRadix.toDigits(primes.of({from.limbs, 0}), digits);
    backend.run(overGrid(1, from.limbs, GatherConstant{unit, digits, staged.get()}));
    const Word q = parameters.chain[from.limbs - 1];
    backend.run(
        overGrid(1, kCheckWords,
                 FindLarge{q, q / 2, q / 2 >> kSpareBits, unit, kCheckWords,
                           digits + size_t{from.limbs - 1} * unit, staged.get() + payloadWords}));
    backend.copy(staged.get(), result, resultWords());
  }

  [[nodiscard]] DecodedSlots unpack(const Word *result, const Encoding &encoding,
                                    std::span<const uint32_t> slots) const override {
    const Integer factor = encoding.factor.get_num() * phaseFactor(encoding.limbs);
    const Integer value = centred(joinDigits({result, encoding.limbs}) * inverse(factor));
    return {std::vector<Number>(slots.size(), value)};
  }

private:
  void addMessage(const Word *message, Use use, uint32_t limbs, Word *to) override {
    backend.copy(use == Use::Phase ? message + limbs : message, staged.get(), limbs);
    backend.run(overGrid(1, limbs, AddConstant{primes.of({limbs, 0}), unit, staged.get(), to}));
  }

  /// Their value modulo T. The digits hold the noise, so they meet only those functions of GMP
  /// whose time depends on sizes alone.
  [[nodiscard]] Integer joinDigits(std::span<const Word> digits) const {
    const auto size = static_cast<mp_size_t>(mpz_size(plainModulus.get_mpz_t()));
    SecretVector<mp_limb_t> sum(size + 2); // Two more hold the carries of every digit.
    auto addMultiple = [&](const Integer &weight, Word times) {
      std::vector<mp_limb_t> padded(size);
      mpz_export(padded.data(), nullptr, -1, sizeof(mp_limb_t), 0, 0,
                 reduce(weight, plainModulus).get_mpz_t());
      const mp_limb_t carry = mpn_addmul_1(sum.data(), padded.data(), size, times);
      sum[size] += carry;
      sum[size + 1] += static_cast<mp_limb_t>(sum[size] < carry);
    };
    Integer radix = 1;
    for (size_t limb = 0; limb < digits.size(); radix *= parameters.chain[limb++])
      addMultiple(radix, digits[limb]);
    addMultiple(-(radix / 2), 1);

    SecretVector<mp_limb_t> scratch(mpn_sec_div_r_itch(size + 2, size));
    mpn_sec_div_r(sum.data(), size + 2, mpz_limbs_read(plainModulus.get_mpz_t()), size,
                  scratch.data());
    Integer value;
    mpz_import(value.get_mpz_t(), size, -1, sizeof(mp_limb_t), 0, 0, sum.data());
    return value;
  }

  MixedRadix mixedRadix;
  Buffer staged;
};

} // namespace

std::unique_ptr<Scheme> openOneSlot(Backend &backend, const Parameters &parameters,
                                    SecretRandom random) {
  return std::make_unique<OneSlot>(backend, parameters, std::move(random));
}

} // namespace ringsmith::bgv
