#include "runtime/program/Engine.h"

#include "runtime/common/support/Error.h"
#include "runtime/program/levelled/LevelledEvaluation.h"

#if RINGSMITH_WORD_BITS == 32
#include "runtime/program/gates/GateEvaluation.h"
#endif

namespace ringsmith {

template <typename Device, typename Keys>
static Engine assemble(const Program &program, DeviceChoice choice, Role role) {
  auto device = std::make_unique<Device>(program, choice, role);
  auto keys = std::make_unique<Keys>(*device);
  std::unique_ptr<Evaluation> evaluation =
      role == Role::Evaluator ? openEvaluation(*device, *keys) : nullptr;
  return {std::move(device), std::move(keys), std::move(evaluation)};
}

Engine openEngine(const Program &program, DeviceChoice device, Role role) {
  if (const unsigned bits = program.manifest.parameters.wordBits; bits != kWordBits)
    throw Error(Status::Resource, "this program has " + std::to_string(bits) +
                                      "-bit words, but is linked with the runtime for " +
                                      std::to_string(kWordBits));
#if RINGSMITH_WORD_BITS == 32
  if (program.manifest.gates)
    return assemble<GateSession, GateKeys>(program, device, role);
#endif
  return assemble<Session, LevelledKeys>(program, device, role);
}

} // namespace ringsmith
