ringsmith_layer(device
  SOURCES cpu/Heap.cpp cpu/Memory.cpp cpu/ThreadPool.cpp
  CUDA cuda/Card.cpp cuda/GpuScope.cpp cuda/Probe.cu
  NO_CUDA cuda/NoCuda.cpp)
