#pragma once

#include "runtime/ring/Backend.h"

namespace ringsmith::bfv {

enum class Method : uint32_t {
  Hps = RS_METHOD_HPS,  ///< Halevi, Polyakov and Shoup: conversions that round.
  Behz = RS_METHOD_BEHZ ///< See FastConversion.h: conversions that do not, and corrections.
};

/// The two ends of BFV's product, as `rs_extend` and `rs_scale_down` describe them. Between them
/// lie a forward transform, and the tensor product times the plaintext modulus.
///
/// Making one is slow, but allowed while recording. It must not outlive its back end.
class ProductEnds {
public:
  /// Q is the first `limbs` primes of the chain, and B the rest of its first `wide`.
  ProductEnds(Backend &backend, const Parameters &parameters, uint32_t limbs, uint32_t wide,
              Method method);

  /// For each polynomial of a call.
  static uint32_t scratchUnits(uint32_t wide) { return 2 * wide + 2; }

  void extend(std::span<const PolyMove> polys, Word *scratch) const;
  void scaleDown(std::span<const PolyMove> polys, Word *scratch) const;

private:
  /// A conversion, and the limb of the scratch at which it writes unless it is the last.
  struct Step {
    Converter convert;
    uint32_t firstLimb = 0;
  };

  /// The scratch is two banks, each with `wide` + 1 units for every polynomial.
  [[nodiscard]] Word *place(Word *scratch, size_t polys, size_t bank, size_t poly) const;
  /// The steps write to the banks in turn, starting with the second.
  void apply(std::span<const Step> steps, std::vector<PolyMove> polys, Word *scratch) const;

  Backend &backend;
  size_t unit;
  uint32_t wide;
  std::vector<Step> extension;
  std::vector<Step> division;
};

} // namespace ringsmith::bfv
