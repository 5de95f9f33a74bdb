#pragma once

#include <string>

namespace ringsmith {

/// A client needs no memory for evaluation.
enum class Role { Client, Evaluator };

/// A program's scheme on the CPU or a GPU, which its keys and its evaluation share.
class OpenDevice {
public:
  virtual ~OpenDevice() = default;

  /// The processor or card, in words.
  [[nodiscard]] virtual std::string description() const = 0;
  [[nodiscard]] virtual size_t peakBytes() const = 0;
  virtual void synchronize() const = 0;
};

} // namespace ringsmith
