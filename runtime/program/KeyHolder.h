#pragma once

#include "runtime/common/params/Unsafe.h"
#include "runtime/program/Decryption.h"

namespace ringsmith {

/// What a client does on a device: it makes keys, encrypts and decrypts. Failures throw Error.
class KeyHolder {
public:
  explicit KeyHolder(const Manifest &manifest)
      : evalKeyBeginsWithPublicKey(evalKeyHasPublicKey(manifest.schemeName())) {}
  virtual ~KeyHolder() = default;

  [[nodiscard]] virtual SecretKey drawSecretKey() = 0;
  /// Needed to make other keys and to decrypt.
  virtual void useSecretKey(const SecretKey &key) = 0;
  virtual void writePublicKey(RecordWriter &file) = 0;
  void writeEvalKey(RecordWriter &file) {
    if (evalKeyBeginsWithPublicKey)
      writePublicKey(file);
    writeSwitchingKeys(file);
  }
  /// Under TFHE, what follows that if its header has `switchesFrom`.
  virtual void writeSlotSwitchKey(const SecretKey &from, Gadget gadget, RecordWriter &file) {
    throw std::logic_error("this scheme does not switch from another");
  }
  /// From now on, encryption takes this key rather than the secret one.
  void readPublicKey(RecordReader &file) {
    usePublicKey(file);
    hasPublicKey = true;
  }

  /// Whether encryption under the key in use gives ciphertexts with seeds.
  [[nodiscard]] bool makesSeeds() const { return !hasPublicKey && schemeHasSeeds(); }
  /// `rows` is one batch, with the written values of `ports`.
  virtual void encrypt(const ClearRows &rows, std::span<const EncryptedPort> ports,
                       RecordWriter &file) = 0;
  /// For the ciphertexts that `header` describes, which `source` names in an error.
  [[nodiscard]] virtual std::unique_ptr<Decryption> startDecrypting(const Header &header,
                                                                    std::string source) = 0;

private:
  /// The rest of the evaluation key: what switches keys and bootstraps.
  virtual void writeSwitchingKeys(RecordWriter &file) = 0;
  virtual void usePublicKey(RecordReader &file) = 0;
  /// Whether encryption under the secret key gives ciphertexts with seeds.
  [[nodiscard]] virtual bool schemeHasSeeds() const = 0;

  bool evalKeyBeginsWithPublicKey;
  bool hasPublicKey = false;
};

} // namespace ringsmith
