#pragma once

#include "runtime/program/Evaluation.h"
#include "runtime/program/KeyHolder.h"
#include "runtime/program/OpenDevice.h"
#include "runtime/program/Options.h"

namespace ringsmith {

/// A program on an open device: all that the commands know of its scheme. Each part may refer to
/// those before it.
struct Engine {
  std::unique_ptr<OpenDevice> device;
  std::unique_ptr<KeyHolder> keys;
  std::unique_ptr<Evaluation> evaluation; ///< Null for a client.
};

/// `program` must outlive the result. Failures throw Error.
Engine openEngine(const Program &program, DeviceChoice device, Role role);

} // namespace ringsmith
