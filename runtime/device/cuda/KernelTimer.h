#pragma once

#include "runtime/device/cuda/Card.h"
#include "runtime/device/cuda/Check.h"

namespace ringsmith::gpu {

/// Times the work on a stream by kind: each kind runs from its `begin` to the next.
class KernelTimer {
public:
  explicit KernelTimer(cudaStream_t stream) : stream(stream) {}

  void begin(const char *kind) {
    cudaEvent_t event = nullptr;
    check(cudaEventCreate(&event), "create an event");
    marks.push_back({kind, {event, cudaEventDestroy}});
    check(cudaEventRecord(event, stream), "record an event");
  }

  Profile finish() {
    begin("");
    check(cudaStreamSynchronize(stream), "finish its work");
    Profile profile;
    for (size_t i = 0; i + 1 < marks.size(); ++i) {
      float milliseconds = 0;
      check(cudaEventElapsedTime(&milliseconds, marks[i].event.get(), marks[i + 1].event.get()),
            "time a kernel");
      profile[marks[i].kind] += milliseconds / 1e3;
    }
    return profile;
  }

private:
  struct Mark {
    const char *kind;
    Owned<cudaEvent_t> event;
  };
  cudaStream_t stream;
  std::vector<Mark> marks;
};

} // namespace ringsmith::gpu
