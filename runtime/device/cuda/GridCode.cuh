// The GPU's code for grid kernels. Only the units that cmake/Layers.cmake generates include this.
#pragma once

#include "runtime/device/Grid.h"
#include "runtime/device/cuda/ForEachIndex.cuh"

namespace ringsmith {

template <typename Body>
void GridCode<Body>::launchOnGpu(const GridLaunch &launch, void *stream) {
  gpu::launchGrid(
      static_cast<cudaStream_t>(stream),
      OverGrid<Body>{launch.rows, launch.columns, *static_cast<const Body *>(launch.body)});
}

} // namespace ringsmith

#define RINGSMITH_GRID_KERNEL(Body)                                                                \
  template void GridCode<Body>::launchOnGpu(const GridLaunch &, void *);
