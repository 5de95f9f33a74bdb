#include "runtime/common/support/Cancellation.h"

#include "runtime/common/support/Error.h"

#include <atomic>

namespace ringsmith {
namespace {

thread_local int *cancelFlag = nullptr;

} // namespace

Cancellation::Cancellation(int &flag) { cancelFlag = &flag; }
Cancellation::~Cancellation() { cancelFlag = nullptr; }

void Cancellation::check() {
  if (cancelFlag != nullptr && std::atomic_ref(*cancelFlag).load(std::memory_order_relaxed) != 0)
    throw Error(Status::Resource, "the evaluation was cancelled");
}

} // namespace ringsmith
