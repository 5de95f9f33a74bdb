#pragma once

#include "runtime/common/netlist/PortIndex.h"
#include "runtime/program/Program.h"

namespace ringsmith {

/// A secret port, or an element of one as a port of its own, such as `a[2]`.
struct NamedInput {
  EncryptedPort port;
  size_t firstInput; ///< Where its ciphertexts begin in `Manifest::inputs`.
};

/// Finds those by name. The program must outlive it.
class InputIndex {
public:
  /// `inputs` are the manifest's, as they are evaluated or as they are encrypted.
  InputIndex(const Program &program, std::span<const CiphertextPlace> inputs);

  [[nodiscard]] const std::vector<EncryptedPort> &all() const { return ports; }
  /// Throws Error for an element of an array that is packed across lanes.
  [[nodiscard]] std::optional<NamedInput> find(const std::string &name) const;

private:
  [[nodiscard]] std::optional<NamedInput> cutOut(size_t array, std::span<const uint32_t> subscripts,
                                                 const std::string &name) const;

  uint32_t lanes;
  PortIndex names;
  std::vector<EncryptedPort> ports;
  std::vector<size_t> firstInputs;
};

} // namespace ringsmith
