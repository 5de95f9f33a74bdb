#pragma once

#include "runtime/program/OpenDevice.h"
#include "runtime/program/Options.h"
#include "runtime/program/Program.h"
#include "runtime/program/files/Records.h"
#include "runtime/schemes/GateScheme.h"

namespace ringsmith {

/// A program's scheme of gates on an open device.
class GateSession final : public OpenDevice {
public:
  GateSession(const Program &program, DeviceChoice device, Role role);

  [[nodiscard]] std::string description() const override { return scheme->device().description(); }
  [[nodiscard]] size_t peakBytes() const override { return scheme->device().peakBytes(); }
  void synchronize() const override { scheme->device().synchronize(); }

  const Program &program;
  const std::unique_ptr<GateScheme> scheme;
};

WireBits bitsOf(const Rows &rows, size_t wire);

/// Calls `use` with the record's words, its mask included.
template <typename Use>
auto withMask(const GateScheme &scheme, const CiphertextRecord &record, const Use &use) {
  return record.seed ? use(scheme.expandSeed(record.words, *record.seed, record.maskIndex))
                     : use(record.words);
}

} // namespace ringsmith
