#pragma once

#include "runtime/program/Decryption.h"

namespace ringsmith {

/// What a client does on a device: it makes keys, encrypts and decrypts. Failures throw Error.
class KeyHolder {
public:
  virtual ~KeyHolder() = default;

  [[nodiscard]] virtual SecretKey drawSecretKey() = 0;
  /// Needed to make other keys and to decrypt.
  virtual void useSecretKey(const SecretKey &key) = 0;
  virtual void writePublicKey(RecordWriter &file) = 0;
  virtual void writeEvalKey(RecordWriter &file) = 0;
  /// From now on, encryption takes this key rather than the secret one.
  virtual void readPublicKey(RecordReader &file) = 0;

  /// Whether encryption under the key in use gives ciphertexts with seeds.
  [[nodiscard]] virtual bool makesSeeds() const { return false; }
  /// `rows` is one batch, with the written values of `ports`.
  virtual void encrypt(const ClearRows &rows, std::span<const EncryptedPort> ports,
                       RecordWriter &file) = 0;
  /// For the ciphertexts that `header` describes, which `source` names in an error.
  [[nodiscard]] virtual std::unique_ptr<Decryption> startDecrypting(const Header &header,
                                                                    std::string source) = 0;
};

} // namespace ringsmith
