#pragma once

#include "runtime/program/KeyHolder.h"
#include "runtime/program/levelled/Session.h"

namespace ringsmith {

class LevelledKeys final : public KeyHolder {
public:
  explicit LevelledKeys(const Session &session)
      : KeyHolder(session.program.manifest), session(session), scheme(*session.scheme) {}

  SecretKey drawSecretKey() override { return scheme.drawSecretKey(); }
  void useSecretKey(const SecretKey &key) override;
  void writePublicKey(RecordWriter &file) override;
  void encrypt(const ClearRows &rows, std::span<const EncryptedPort> ports,
               RecordWriter &file) override;
  std::unique_ptr<Decryption> startDecrypting(const Header &header, std::string source) override;

  [[nodiscard]] const SecretKey &secretKey() const { return secret; }
  /// Each leaves a body staged, and returns its seed.
  PublicSeed makePublicKey();
  PublicSeed makeKeyDigit(const KeyShape &shape, uint32_t digit);

private:
  void writeSwitchingKeys(RecordWriter &file) override;
  void usePublicKey(RecordReader &file) override;
  [[nodiscard]] bool schemeHasSeeds() const override;
  void writeStagedBody(RecordWriter &file, const PublicSeed &seed, Basis basis);

  const Session &session;
  Scheme &scheme;
  SecretKey secret;
};

/// In the order of an evaluation key's records.
template <typename Visit>
void forEachKeyDigit(const Parameters &parameters, const Visit &visit) {
  for (size_t key = 0; key < parameters.keys.size(); ++key) {
    const KeyShape &shape = parameters.keys[key];
    for (uint32_t digit = 0; digit < shape.digits(shape.basis.chain); ++digit)
      visit(key, shape, digit);
  }
}

} // namespace ringsmith
