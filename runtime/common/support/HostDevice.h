#pragma once

#ifdef __CUDACC__
#define RINGSMITH_HOST_DEVICE __host__ __device__
#else
#define RINGSMITH_HOST_DEVICE
#endif
