#pragma once

namespace ringsmith {

/// While it lasts, this thread's calls of CUDA go to the first GPU. A library's host may work on
/// another device or in a context of its own, and gets that back. Without a GPU it does nothing.
class GpuScope {
public:
  explicit GpuScope(bool isWanted);
  GpuScope(const GpuScope &) = delete;
  GpuScope &operator=(const GpuScope &) = delete;
  ~GpuScope();

private:
  bool hasEntered = false;
  void *hostContext = nullptr;
};

} // namespace ringsmith
