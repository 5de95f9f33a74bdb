#pragma once

#include "runtime/abi/ringsmith_runtime.h"
#include "runtime/files/Header.h"
#include "runtime/manifest/Manifest.h"
#include "runtime/ring/Backend.h"

namespace ringsmith {

/// A compiled circuit.
struct Program {
  explicit Program(const RsProgram &code);
  Program(const Program &) = delete;
  Program &operator=(const Program &) = delete;

  [[nodiscard]] const Parameters &parameters() const { return manifest.parameters; }
  [[nodiscard]] const Ring &ring() const { return manifest.parameters.ring; }
  [[nodiscard]] uint64_t batches(uint64_t rows) const {
    return (rows + ring().slots() - 1) / ring().slots();
  }
  /// The header of a file that this program writes, without rows or ports.
  [[nodiscard]] Header header(FileKind kind, const std::string &fingerprint) const;

  const RsProgram &code;
  Manifest manifest;
  KernelModule kernels;
  std::vector<Port> secretPorts;
  std::vector<Port> publicPorts;
  /// Where their wires lie among those of all input ports.
  std::vector<size_t> secretWires;
  std::vector<size_t> publicWires;
};

/// Deals `places` out to the wires of `ports`.
std::vector<EncryptedPort> describePorts(std::span<const Port> ports,
                                         std::span<const CiphertextPlace> places);

/// Such as "'key', 'plaintext'", or "none".
std::string listNames(std::span<const Port> ports);

/// Such as "128 bits" or "[4][2] of 8 bits".
std::string describeType(const Port &port);

} // namespace ringsmith
