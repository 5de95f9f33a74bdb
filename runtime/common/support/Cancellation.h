#pragma once

namespace ringsmith {

/// While it lives, this thread's evaluation fails at its next launch once `flag` is not 0. Another
/// thread sets that.
class Cancellation {
public:
  explicit Cancellation(int &flag);
  Cancellation(const Cancellation &) = delete;
  Cancellation &operator=(const Cancellation &) = delete;
  ~Cancellation();

  /// Throws Error if this thread's flag is set.
  static void check();
};

} // namespace ringsmith
