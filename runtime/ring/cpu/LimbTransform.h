#pragma once

#include "runtime/ring/cpu/Kernels.h"

#include <memory>

namespace ringsmith::cpu {

/// A ring's transform modulo one prime, with its tables.
class LimbTransform {
public:
  virtual ~LimbTransform() = default;

  virtual void forward(const Word *from, Word *to) const = 0;
  /// From product form. Unless `isScaled`, it leaves what `KeySwitchPlan` calls unscaled. `work`
  /// has one word more than the transform.
  virtual void inverse(const Word *from, Word *work, Word *to, bool isScaled) const = 0;
  virtual void multiplyByKey(const KeyProduct &product) const = 0;
  [[nodiscard]] virtual size_t tableBytes() const = 0;
};

/// `barrett` is the ring's plan, if it is composite. It must outlive the result.
std::unique_ptr<LimbTransform> makeLimbTransform(const Kernels &kernels, const Ring &ring,
                                                 Word prime, const Barrett &barrett);

} // namespace ringsmith::cpu
