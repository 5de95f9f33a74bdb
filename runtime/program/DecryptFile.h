// From a ciphertext file to rows. Failures throw Error.
#pragma once

#include "runtime/program/Fit.h"
#include "runtime/program/KeyHolder.h"

namespace ringsmith {

/// `keyFile` is the secret key's, unless that has been found to fit the program already.
void checkDecryptable(const Program &program, const RecordReader &file, const KeyName &key,
                      const RecordReader *keyFile = nullptr);

/// Writes text batch by batch, and arrays at the end. Nothing can be trusted until this has
/// returned.
void decryptFile(KeyHolder &keys, RecordReader &file, RowFormat format,
                 const std::function<void(std::string_view)> &write);

} // namespace ringsmith
