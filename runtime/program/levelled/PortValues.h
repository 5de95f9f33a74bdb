#pragma once

#include "runtime/common/files/Header.h"
#include "runtime/rlwe/Random.h"
#include "runtime/rlwe/slots/NumberCodec.h"

namespace ringsmith {

/// From decrypted slots to the numbers of one port, with the checks that its type allows.
class PortValues {
public:
  /// Throws Error, beginning with `source`, if no decryption could tell the port's values apart.
  PortValues(const Parameters &parameters, const EncryptedPort &encrypted,
             const std::string &source);

  /// The port's own, except that a real without a precision gets what its noise bound supports.
  [[nodiscard]] const NumberType &type() const { return printed; }
  /// Returns false if the slots cannot be trusted.
  [[nodiscard]] bool convert(DecodedSlots &slots) const;
  /// Reals get noise of their own, so that their last digits do not show the noise of the
  /// ciphertext, which depends on the key (ePrint 2020/1533).
  [[nodiscard]] bool addsNoise() const { return noise != 0; }
  /// What each of `values` gets follows from the seed and its slot.
  void addNoise(const ChaChaKey &seed, std::span<const uint32_t> slots,
                std::span<Number> values) const;

private:
  [[nodiscard]] bool convertExact(Integer &value) const;
  [[nodiscard]] bool convertApproximate(Number &value) const;

  NumberType printed;
  bool isApproximate;
  Integer plainModulus;
  Number tolerance;
  Interval allowed;
  double noise = 0; ///< The most that `addNoise` moves a value.
};

} // namespace ringsmith
