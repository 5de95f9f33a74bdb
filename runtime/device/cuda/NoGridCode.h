// Stands in for GridCode.cuh in a client, and in a build that has no CUDA compiler.
#pragma once

#include "runtime/device/Grid.h"
#include "runtime/device/cuda/NoCuda.h"

namespace ringsmith {

template <typename Body>
void GridCode<Body>::launchOnGpu(const GridLaunch & /*launch*/, void * /*stream*/) {
  refuseWithoutCuda();
}

} // namespace ringsmith

#define RINGSMITH_GRID_KERNEL(Body)                                                                \
  template void GridCode<Body>::launchOnGpu(const GridLaunch &, void *);
