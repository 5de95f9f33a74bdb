#pragma once

#include "runtime/common/abi/ringsmith_runtime.h"
#include "runtime/common/files/Header.h"
#include "runtime/common/manifest/Manifest.h"
#include "runtime/common/netlist/PortText.h"
#include "runtime/ring/Backend.h"

namespace ringsmith {

/// Some of the secret ports.
struct InputGroup {
  std::vector<EncryptedPort> ports;
  std::vector<size_t> wires;  ///< Where their values lie in a row of all input ports.
  std::vector<size_t> inputs; ///< Where their ciphertexts lie in `Manifest::inputs`.
};

/// A compiled circuit.
struct Program {
  explicit Program(const RsProgram &code);
  Program(const Program &) = delete;
  Program &operator=(const Program &) = delete;

  [[nodiscard]] const Parameters &parameters() const { return manifest.parameters; }
  [[nodiscard]] const Ring &ring() const { return manifest.parameters.ring; }
  [[nodiscard]] bool hasNumbers() const { return parameters().holdsNumbers(); }
  [[nodiscard]] uint64_t batches(uint64_t rows) const { return layout.batches(rows); }
  /// Whether it was compiled without its circuit.
  [[nodiscard]] bool isClient() const { return code.evaluate == nullptr; }
  /// How many times the value of a uniform port is in its ciphertexts.
  [[nodiscard]] uint32_t uniformRows() const { return manifest.gates ? 1 : layout.rows(); }
  [[nodiscard]] bool sumsRows() const { return manifest.maxRows != 0; }
  /// Whether the outputs are ready after this batch.
  [[nodiscard]] bool givesOutputs(Batch batch) const {
    return batch.pass + 1 == batch.passes &&
           (!manifest.givesOneRow() || batch.index + 1 == batch.count);
  }
  /// The times that an evaluation reads those rows.
  [[nodiscard]] uint32_t passesOver(const RowRuns &runs) const {
    return runs.batches() == 1
               ? 1
               : std::max<size_t>(manifest.passes.size() + (manifest.hasRowResults ? 1 : 0), 1);
  }
  /// Every batch of every pass.
  [[nodiscard]] auto eachBatch(const RowRuns &runs) const {
    return std::views::iota(uint64_t{0}, passesOver(runs) * runs.batches()) |
           std::views::transform([this, runs](uint64_t number) {
             Batch batch = runs.batch(number % runs.batches());
             batch.pass = number / batch.count;
             batch.passes = passesOver(runs);
             return batch;
           });
  }
  [[nodiscard]] auto eachBatch(uint64_t rows) const { return eachBatch(RowRuns(layout, rows)); }
  /// The secret ports, as a file with these ciphertexts describes them.
  [[nodiscard]] std::vector<EncryptedPort>
  describeInputs(std::span<const CiphertextPlace> inputs) const;
  /// The header of a file that this program writes, without rows or ports.
  [[nodiscard]] Header header(FileKind kind, const std::string &fingerprint) const;
  /// That of the results of so many rows.
  [[nodiscard]] Header outputHeader(const std::string &fingerprint, uint64_t inputRows) const;

  const RsProgram &code;
  Manifest manifest;
  SlotLayout layout;
  KernelModule kernels;
  std::vector<Port> secretPorts;
  std::vector<Port> publicPorts;
  std::vector<size_t> publicWires; ///< As `InputGroup::wires`.
  InputGroup uniformInputs;
  InputGroup rowInputs; ///< The other secret ports.
};

/// Warns if the program does not protect data.
void noteSecurity(const Program &program);

std::vector<Port> portsOf(std::span<const EncryptedPort> encrypted);

/// Such as "'key', 'plaintext'", or "none".
std::string listNames(std::span<const Port> ports);

} // namespace ringsmith
