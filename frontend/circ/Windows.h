// The windows that a convolution or a pooling slides over the axes of one channel.
#pragma once

#include "frontend/Source.h"
#include "runtime/common/netlist/LinearMap.h"

namespace ringsmith::circ {

struct WindowAxis {
  int64_t size;
  int64_t kernel;
  int64_t stride = 1;
  int64_t dilation = 1;
  int64_t before = 0; ///< The padding at each end.
  int64_t after = 0;
  bool roundsUp = false; ///< Whether a last window may reach past the padding.

  /// The distance from a window's first tap to its last, both included.
  [[nodiscard]] int64_t span() const { return (kernel - 1) * dilation + 1; }
};

/// Over 4 elements, a kernel of 3 with the stride 2 and a padding of 1 has the windows
/// `{kPadding, 0, 1}` and `{1, 2, 3}`. With several axes, all positions count in C order.
class Windows {
public:
  static constexpr int64_t kPadding = -1;
  static constexpr int64_t kPastPadding = -2;

  /// Fails unless there is a window. `name` is what slides it.
  Windows(mlir::Location loc, llvm::StringRef name, llvm::ArrayRef<WindowAxis> axes);

  /// How many windows each axis has.
  [[nodiscard]] llvm::ArrayRef<int64_t> shape() const { return counts; }
  [[nodiscard]] int64_t count() const { return std::ssize(positions) / tapCount; }
  [[nodiscard]] int64_t taps() const { return tapCount; }
  /// The elements of a channel.
  [[nodiscard]] int64_t area() const { return elements; }
  /// The position of each tap of a window.
  [[nodiscard]] llvm::ArrayRef<int64_t> operator[](int64_t window) const {
    return llvm::ArrayRef(positions).slice(window * tapCount, tapCount);
  }
  /// A convolution over these windows, without a bias and still without its weights.
  [[nodiscard]] LinearMap toMap(int64_t channels, int64_t filters, int64_t groups) const;

private:
  void addAxis(const WindowAxis &axis, int64_t count);

  llvm::SmallVector<int64_t> counts;
  int64_t tapCount = 1;
  int64_t elements = 1;
  std::vector<int64_t> positions{0};
};

} // namespace ringsmith::circ
