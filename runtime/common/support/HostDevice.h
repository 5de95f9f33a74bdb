#pragma once

#ifdef __CUDACC__
#define RINGSMITH_HOST_DEVICE __host__ __device__
#else
#define RINGSMITH_HOST_DEVICE
#endif

// An array that only an unrolled loop indexes stays in a GPU's registers.
#ifdef __CUDA_ARCH__
#define RINGSMITH_UNROLL _Pragma("unroll")
#else
#define RINGSMITH_UNROLL
#endif
