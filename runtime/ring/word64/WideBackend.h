#pragma once

#include "runtime/ring/word64/Operations.h"

#include <stdexcept>

namespace ringsmith::wide {

/// Completes a `Backend` with its ring arithmetic. `Machine` has the rest, is an `Executor`, and
/// gives the `programTable` of the kernels that it has loaded.
template <typename Machine>
class WideBackend final : public Machine {
public:
  template <typename... Arguments>
  WideBackend(const Parameters &parameters, bool compactTwiddles, Arguments... arguments)
      : Machine(parameters, arguments...), operations(*this, parameters, compactTwiddles) {}

  void forward(std::span<const PolyMove> polys, Basis basis) override {
    operations.forward(polys, basis);
  }
  void inverse(std::span<const PolyMove> polys, Basis basis, Word * /*scratch*/) override {
    operations.inverse(polys, basis);
  }
  void inverseUnscaled(std::span<const PolyMove> polys, Basis basis) override {
    operations.inverseUnscaled(polys, basis);
  }
  void reduce(Word * /*from*/, Word * /*to*/, Basis /*basis*/) override {
    throw std::logic_error("odd rings need 32-bit words");
  }
  void modSwitch(std::span<const PolyMove> polys, uint32_t limbs, uint32_t kept) override {
    operations.modSwitch(polys, limbs, kept);
  }
  void switchKey(std::span<const KeySwitchItem> items, const KeySwitchShape &shape, const Word *key,
                 Word *scratch) override {
    operations.switchKey(items, shape, key, scratch);
  }
  void switchCoefficients(std::span<const SharedSwitchItem> items, const KeySwitchShape &shape,
                          std::span<const SwitchKey> keys, Word *scratch) override {
    operations.switchCoefficients(items, shape, keys, scratch);
  }
  Converter prepare(const Conversion &conversion) override {
    return operations.prepare(conversion);
  }
  void multiplyMatrix(Word *arena, const MatrixLaunch &launch) override {
    operations.multiplyMatrix(arena, this->programTable(), launch);
  }

private:
  Operations operations;
};

} // namespace ringsmith::wide
