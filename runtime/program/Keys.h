// Making keys, and opening a device with one. Failures throw Error.
#pragma once

#include "runtime/program/Engine.h"

namespace ringsmith {

/// A device with a secret key, from which it makes the other two.
struct KeyMaker {
  /// With the secret of `existing`, which must fit and be no stronger than the program, or if that
  /// is null a new one.
  KeyMaker(const Program &program, DeviceChoice device, RecordReader *existing);

  [[nodiscard]] Header header(FileKind kind) const;

  const Program &program;
  SecretKey secret;
  unsigned strength; ///< That of the weakest keys that the secret has had.
  Engine engine;
};

/// Opens a device for the role that the kind of key has, and reads the rest of the file. The key
/// must have passed `checkFits`.
Engine openWithKey(const Program &program, DeviceChoice device, RecordReader &file);

} // namespace ringsmith
