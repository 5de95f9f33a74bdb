#pragma once

#include "runtime/common/support/InParts.h"
#include "runtime/ring/cuda/StreamBackend.h"
#include "runtime/ring/cuda/Tables.h"

namespace ringsmith::gpu {

/// What the GPU's back ends on 32-bit words share: all that needs no transform.
class ConvertingBackend : public StreamBackend {
public:
  void modSwitch(std::span<const PolyMove> polys, uint32_t limbs, uint32_t kept) final {
    const DeviceConversion &division = tables.modSwitch(limbs, kept);
    inParts(polys, kMaxPolys, [&](std::span<const PolyMove> part) {
      convert(queue("mod_switch"), tables.ring(), part, division, ConversionInput::Coefficients);
    });
  }

  Converter prepare(const Conversion &conversion) final {
    return prepareParts({&conversion, 1}, 0);
  }

  Converter prepareParts(std::span<const Conversion> parts, size_t /*resultWords*/) final {
    return [this, uploaded = tables.upload(parts)](std::span<const PolyMove> polys) {
      inParts(polys, kMaxPolys, [&](std::span<const PolyMove> part) {
        convert(queue("base_conversion"), tables.ring(), part, uploaded,
                ConversionInput::Coefficients);
      });
    };
  }

  void loadKernels(const KernelModule &module) final { loadGenerated(tables.ring(), module); }

  void multiplyMatrix(Word *arena, const MatrixLaunch &launch) final {
    gpu::multiplyMatrix(queue("matrix"), tables.ring(), arena, programTable() + launch.table,
                        launch);
  }

protected:
  ConvertingBackend(const Parameters &parameters, bool compactTwiddles)
      : tables(card, parameters, compactTwiddles), shapeOfRing(parameters.ring),
        unitWords(parameters.ring.unitWords()) {}

  Tables tables;
  Ring shapeOfRing;
  size_t unitWords;
};

} // namespace ringsmith::gpu
