// The contents of records. On disk a limb is packed to the width of its prime; here it has a word
// for each coefficient, and is padded to a unit.
#pragma once

#include "runtime/common/files/RecordFile.h"
#include "runtime/rlwe/Random.h"
#include "runtime/rlwe/SecretKey.h"

namespace ringsmith {

/// The public key, or one digit of a key-switching key.
struct KeyRecord {
  PublicSeed seed;
  std::vector<Word> body;
};

void writeSecretKey(RecordWriter &file, const SecretKey &key);
/// Reads the whole file, and checks it against its fingerprint.
SecretKey readSecretKey(RecordReader &file);

void writeKeyRecord(RecordWriter &file, const Parameters &parameters, const KeyRecord &record,
                    Basis basis);
KeyRecord readKeyRecord(RecordReader &file, Basis basis);

struct CiphertextRecord {
  /// c0, and then any c1 unless there is a seed for it. Under a scheme of gates, one wire, or with
  /// a seed its bodies.
  std::vector<Word> words;
  std::optional<PublicSeed> seed = std::nullopt;
  WireLayout layout = WireLayout::Evaluated; ///< For a scheme of gates.
  uint64_t maskIndex = 0;                    ///< Which of the masks of a seed of TFHE it has.
};

void writeCiphertext(RecordWriter &file, const Parameters &parameters,
                     const CiphertextRecord &record, uint32_t limbs);

/// A record that has passed its checksum.
struct PackedCiphertext {
  size_t words;
  /// For one call, on any thread, while the file is open. It throws Error for a bad word.
  std::function<CiphertextRecord()> unpack;

  static PackedCiphertext of(CiphertextRecord record);
};

/// One ciphertext of `port`, for a batch of so many rows.
PackedCiphertext readCiphertext(RecordReader &file, const EncryptedPort &port, uint32_t limbs,
                                uint32_t rows);

} // namespace ringsmith
