// The choice between a GPU and the CPU.
#pragma once

#include "runtime/common/support/Error.h"
#include "runtime/common/support/Notes.h"
#include "runtime/program/Options.h"

namespace ringsmith {

/// Throws Error unless `where` has the memory.
void requireMemory(uint64_t needed, uint64_t available, const std::string &where);

/// Returns `open(onGpu)`, which throws Error if its device will not do. `Auto` says in notes
/// which it took, and why it passed over a GPU.
template <typename Open, typename Describe>
auto openDevice(DeviceChoice choice, const Open &open, const Describe &describe) {
  if (choice != DeviceChoice::Auto)
    return open(choice == DeviceChoice::Cuda);
  decltype(open(true)) device;
  try {
    device = open(true);
  } catch (const Error &reason) {
    printNote(std::string("note: not using a GPU: ") + reason.what());
    device = open(false);
  }
  printNote("note: running on " + describe(*device));
  return device;
}

} // namespace ringsmith
