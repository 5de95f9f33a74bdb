#pragma once

#include "runtime/program/KeyHolder.h"
#include "runtime/program/gates/GateSession.h"
#include "runtime/program/gates/ResultWires.h"

namespace ringsmith {

class GateKeys final : public KeyHolder {
public:
  explicit GateKeys(const GateSession &session)
      : KeyHolder(session.program.manifest), manifest(session.program.manifest),
        scheme(*session.scheme) {}

  SecretKey drawSecretKey() override { return scheme.drawSecretKey(); }
  void useSecretKey(const SecretKey &key) override { scheme.useSecretKey(key); }
  void writePublicKey(RecordWriter &file) override;
  void writeSlotSwitchKey(const SecretKey &from, Gadget gadget, RecordWriter &file) override;
  void encrypt(const ClearRows &rows, std::span<const EncryptedPort> ports,
               RecordWriter &file) override;
  std::unique_ptr<Decryption> startDecrypting(const Header &header, std::string source) override;
  /// One that can also `addOutputs`.
  std::unique_ptr<Decryption> startDecrypting(const Header &header, std::string source,
                                              const ResultWires *results);

private:
  void writeSwitchingKeys(RecordWriter &file) override;
  void usePublicKey(RecordReader &file) override;
  [[nodiscard]] bool schemeHasSeeds() const override;

  const Manifest &manifest;
  GateScheme &scheme;
};

} // namespace ringsmith
