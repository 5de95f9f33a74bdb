#pragma once

#include "runtime/program/levelled/PortValues.h"
#include "runtime/program/levelled/Results.h"

namespace ringsmith {

/// Waits for the device only now and then.
class Decryptor final : public Decryption {
public:
  /// `outputs` is null for a client. `secret` must outlive this.
  Decryptor(const Session &session, const Results *outputs, const SecretKey &secret,
            const Header &header, std::string source);

  [[nodiscard]] const std::vector<Port> &ports() const override { return shownPorts; }
  void add(const CiphertextRecord &record) override;
  void addOutputs() override;
  ClearRows takeBatch() override;

private:
  /// One of the ciphertexts of a batch.
  struct Part {
    size_t port;
    size_t firstWire; ///< Among those of all ports.
    uint32_t wires;
    Encoding encoding;
  };

  /// `record` is null for a ciphertext that never left the device.
  void decrypt(const Ciphertext &ciphertext, const CiphertextRecord *record);
  void collect();
  /// Each reads the rows of a batch. The second returns whether they can be trusted.
  void readBits(const Word *result, const Part &part, uint32_t rows);
  bool readNumbers(size_t pending, const Part &part, uint32_t rows);

  const Session &session;
  const Results *outputs;
  const SecretKey &secret;
  SlotLayout layout;
  RowRuns runs;
  std::string source;
  std::vector<Port> printedPorts;
  std::vector<Port> shownPorts;       ///< Those, less any that checks ranges.
  std::vector<PortValues> portValues; ///< Empty for bits.
  std::vector<Part> parts;
  size_t resultWords;
  size_t capacity;
  Buffer results;
  SecretVector<ChaChaKey> seeds; ///< The seeds of the noise that each of `results` gets, if any.
  uint64_t added = 0;
  uint64_t collected = 0;
  Rows bits; ///< This or the next stays without rows.
  NumberRows numbers;
};

} // namespace ringsmith
