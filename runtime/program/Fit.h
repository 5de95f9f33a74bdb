// Whether a file suits a program. Each check throws an Error naming the file and the field.
#pragma once

#include "runtime/common/files/RecordFile.h"
#include "runtime/program/Program.h"

namespace ringsmith {

void checkKind(const RecordReader &file, FileKind kind);

/// The file is of this kind, and its parameters are the program's as far as that kind depends on
/// them: the scheme and ring for a secret key; also the plaintext modulus and the primes in use for
/// a ciphertext or a public key; and everything for an evaluation key.
void checkFits(const Program &program, const RecordReader &file, FileKind kind);

/// Part of `checkFits`, for a file of another scheme, which cannot fit.
void warnIfWeaker(const Program &program, const RecordReader &file);

/// What is remembered of a key's file once it has been read.
struct KeyName {
  explicit KeyName(const RecordReader &key)
      : file(key.name()), fingerprint(key.header().fingerprint), strength(key.header().strength()),
        recordsStrength(key.header().promisedBits.has_value()) {}

  std::string file;
  std::string fingerprint;
  unsigned strength;
  bool recordsStrength;
};

/// The program is at least as secure as the secret key. What it makes from that key would otherwise
/// expose all that the key protects.
void checkStrength(const Program &program, const KeyName &secret);

void checkSameKey(const RecordReader &ciphertexts, const KeyName &key);

/// The file's port has the layout and the factors of the program's, a type within its type, at
/// least its limbs, and at most its noise.
void checkPortFits(const Program &program, const RecordReader &file, const EncryptedPort &given,
                   const EncryptedPort &expected);

} // namespace ringsmith
