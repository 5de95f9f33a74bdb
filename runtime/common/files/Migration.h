// Brings keys of format version 1 up to date. Neither step changes its inputs, or replaces a file.
// Failures throw Error.
#pragma once

#include "runtime/common/files/RecordFile.h"

namespace ringsmith {

/// Whether the file is an evaluation key without the public key that results now need.
bool lacksPublicKey(const RecordReader &key);

/// Writes `evalKey` with the records of `publicKey` before its own.
void mergePublicKey(RecordReader &evalKey, RecordReader &publicKey, const std::string &output);
void mergePublicKey(RecordReader &evalKey, RecordReader &publicKey, const ByteSink &output);

/// Writes a secret key that does not say which security it was made for as one that does.
void recordStrength(RecordReader &secretKey, unsigned securityBits, const std::string &output);

} // namespace ringsmith
