// The GPU's code for grid kernels. Only the units that cmake/Layers.cmake generates include this.
#pragma once

#include "runtime/device/Grid.h"
#include "runtime/device/cuda/ForEachIndex.cuh"
#include "runtime/device/cuda/Gather.cuh"

namespace ringsmith {

template <typename Body>
void GridCode<Body>::launchOnGpu(const GridLaunch &launch, void *stream) {
  const Body &body = *static_cast<const Body *>(launch.body);
  if constexpr (Gathering<Body>)
    gpu::launchGather(static_cast<cudaStream_t>(stream), launch.rows, launch.columns, body);
  else
    gpu::launchGrid(static_cast<cudaStream_t>(stream),
                    OverGrid<Body>{launch.rows, launch.columns, body});
}

} // namespace ringsmith

#define RINGSMITH_GRID_KERNEL(Body)                                                                \
  template void GridCode<Body>::launchOnGpu(const GridLaunch &, void *);
