#pragma once

#include "runtime/device/cuda/Card.h"
#include "runtime/ring/cuda/Kernels.h"

namespace ringsmith::gpu {

struct DeviceKeySwitchPlan {
  DeviceConversion modUp; ///< A part for each digit.
  const ShoupFactor *lift;
  const ShoupFactor *ownScale;
  DeviceConversion modDown;
  /// With `KeySwitchShape::toNtt`, `modDown` leaves out each target's own limb. That stays in
  /// product form, and is multiplied by this.
  const ShoupFactor *keptScale;
};

/// The constants of one parameter set on the device. Conversions are made when first asked for.
class Tables {
public:
  Tables(Card &device, Parameters parameters, bool compactTwiddles = false);

  [[nodiscard]] const DeviceRing &ring() const { return deviceRing; }
  const DeviceConversion &modSwitch(uint32_t limbs, uint32_t kept);
  const DeviceConversion &productScaling(Basis basis);
  const DeviceKeySwitchPlan &keySwitch(const KeySwitchShape &shape);
  DeviceConversion upload(std::span<const Conversion> parts);
  DeviceConversion upload(const Conversion &conversion) { return upload({&conversion, 1}); }

private:
  Card &device;
  Parameters parameters;
  DeviceRing deviceRing{};
  std::map<std::pair<uint32_t, uint32_t>, DeviceConversion> modSwitches;
  std::map<Basis, DeviceConversion> productScalings;
  std::map<KeySwitchShape, DeviceKeySwitchPlan> keySwitches;
};

} // namespace ringsmith::gpu
