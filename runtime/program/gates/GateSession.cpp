#include "runtime/program/gates/GateSession.h"

#include "runtime/common/support/HostMemory.h"
#include "runtime/program/DeviceChoice.h"
#include "runtime/schemes/Entry.h"

namespace ringsmith {

static std::unique_ptr<GateScheme> openScheme(const Program &program, Role role, bool onGpu) {
  const Manifest &manifest = program.manifest;
  const GateParameters &parameters = manifest.gates.value();
  std::unique_ptr<GateScheme> scheme =
      program.code.scheme->openGates(parameters, onGpu, SecretRandom());
  if (role == Role::Evaluator) {
    requireMemory(footprint(manifest).peakBytes,
                  scheme->device().availableBytes() + scheme->device().peakBytes(),
                  scheme->device().description());
    requireMemory(footprint(manifest).hostBytes, availableHostBytes(), "the host");
    scheme->reserve({manifest.arenaUnits,
                     manifest.widestLaunch,
                     parameters.rows,
                     {program.code.table, program.code.table_size}});
  }
  return scheme;
}

GateSession::GateSession(const Program &program, DeviceChoice device, Role role)
    : program(program),
      scheme(openDevice(
          device, [&](bool onGpu) { return openScheme(program, role, onGpu); },
          [](const GateScheme &opened) { return opened.device().description(); })) {}

WireBits bitsOf(const Rows &rows, size_t wire) {
  WireBits bits(rows.count());
  for (size_t row = 0; row < rows.count(); ++row)
    bits[row] = static_cast<uint8_t>(rows.bit(row, wire));
  return bits;
}

} // namespace ringsmith
