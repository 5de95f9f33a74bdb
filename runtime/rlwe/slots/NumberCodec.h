#pragma once

#include "runtime/common/netlist/Number.h"
#include "runtime/ring/Modular.h"

#include <span>
#include <vector>

namespace ringsmith {

/// What a polynomial's words depend on, apart from its slots.
struct Encoding {
  uint32_t limbs;
  Number factor = 1; ///< See `SchemeKind`.
};

struct DecodedSlots {
  std::vector<Number> values; ///< Integers are centred modulo the plaintext modulus.
  double imaginary = 0;       ///< Under CKKS, the greatest imaginary part, which is all noise.
};

/// The host's part of encoding and decoding numbers. Its time depends on them.
class NumberCodec {
public:
  virtual ~NumberCodec() = default;

  /// Writes a message for `Scheme::encode` or `Scheme::encrypt`, which must then be given the same
  /// limbs. `slots` has a value for each of `Parameters::slots`.
  virtual void pack(std::span<const Number *const> slots, const Encoding &encoding,
                    Word *message) const = 0;
  /// The same, which CKKS does much faster.
  virtual void packReals(std::span<const double> slots, const Encoding &encoding,
                         Word *message) const {
    const std::vector<Number> numbers(slots.begin(), slots.end());
    std::vector<const Number *> pointers;
    pointers.reserve(numbers.size());
    for (const Number &number : numbers)
      pointers.push_back(&number);
    pack(pointers, encoding, message);
  }
  /// Reads the chosen slots from a result of `Scheme::decrypt` that is trusted.
  [[nodiscard]] virtual DecodedSlots unpack(const Word *result, const Encoding &encoding,
                                            std::span<const uint32_t> slots) const = 0;
};

} // namespace ringsmith
