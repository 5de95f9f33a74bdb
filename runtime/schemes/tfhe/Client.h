#pragma once

#include "runtime/schemes/GateScheme.h"
#include "runtime/schemes/tfhe/ZeroEncryptor.h"

namespace ringsmith::tfhe {

/// The half of `GateScheme` that has secrets, all of it on the host. A secret key is the GLWE key,
/// then the short one, then any packing key.
class Client {
public:
  Client(const TfheParameters &set, SecretRandom random);
  Client(const Client &) = delete; // Its key refers to its transform.
  Client &operator=(const Client &) = delete;

  [[nodiscard]] SecretKey drawSecretKey();
  void useSecretKey(const SecretKey &key);
  /// k GLWE encryptions of zero. An encryption adds them up with binary polynomials as weights.
  void makePublicKey(const RecordSink &sink);
  void usePublicKey(const RecordSource &source);
  void makeEvalKey(const RecordSink &sink);
  void makeSwitchKey(const SecretKey &from, Gadget gadget, const RecordSink &sink);

  [[nodiscard]] std::vector<uint32_t> encrypt(const WireBits &bits);
  /// The next three are as in `GateScheme`.
  [[nodiscard]] std::vector<uint32_t> encryptWithSeed(const WireBits &bits, const PublicSeed &seed,
                                                      uint64_t index);
  [[nodiscard]] std::vector<uint32_t> expandSeed(std::span<const uint32_t> bodies,
                                                 const PublicSeed &seed, uint64_t index) const;
  void encryptZeros(std::span<std::vector<uint32_t>> records, uint32_t rows, double flood);
  /// Refuses a row that is a quarter of a cell or more from both bits, or if it is packed,
  /// `packing::kTrusted`.
  [[nodiscard]] std::optional<WireBits> decrypt(std::span<const uint32_t> record, WireLayout layout,
                                                uint32_t rows) const;
  /// Signed distances from the nearer bit, as fractions of the torus.
  [[nodiscard]] std::vector<double> measureNoise(std::span<const uint32_t> record,
                                                 WireLayout layout, uint32_t rows) const;

  /// Throws Error unless a record of so many rows can exist, and has so many words.
  void checkRecord(size_t words, WireLayout layout, size_t rows) const;

private:
  void requireSecretKey() const;
  [[nodiscard]] std::span<const uint32_t> glweKey() const;
  [[nodiscard]] std::span<const uint32_t> shortKey() const;
  [[nodiscard]] std::span<const uint32_t> packingKey() const;
  /// The phase of the bit 1.
  [[nodiscard]] uint32_t oneIn(WireLayout layout) const;
  [[nodiscard]] SecretVector<uint64_t> zeroUnderSecretKey(const PublicSeed &seed, uint64_t index);
  [[nodiscard]] SecretVector<uint64_t> zeroUnderPublicKey();
  [[nodiscard]] std::vector<uint32_t> addBits(std::span<const uint64_t> zero,
                                              const WireBits &bits) const;
  [[nodiscard]] SecretVector<uint32_t> phases(std::span<const uint32_t> record, WireLayout layout,
                                              uint32_t rows) const;

  TfheParameters set;
  SecretRandom random;
  ErrorSampler errors;
  Fourier fourier;
  SecretVector<uint32_t> secret;
  std::optional<BinaryPolys> secretPolys;
  /// For each polynomial of a GLWE ciphertext, that of every row of the public key.
  std::vector<uint64_t> publicColumns;
  std::optional<ZeroEncryptor> zeros; ///< Made when it is first needed, as it starts threads.
};

/// b - <a, s> of an LWE ciphertext.
uint32_t phaseOf(const uint32_t *ciphertext, std::span<const uint32_t> key);

} // namespace ringsmith::tfhe
