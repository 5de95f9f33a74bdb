find_package(CUDAToolkit REQUIRED)

add_library(ringsmith_cuda OBJECT Convert.cu CudaBackend.cpp Device.cpp ElementOps.cu
            Fragments.cpp GeneratedKernels.cpp GpuScope.cpp KeyProduct.cu Matrix.cu Ntt.cu
            Reduce.cu Tables.cpp)
target_include_directories(ringsmith_cuda SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_compile_options(ringsmith_cuda PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-Werror=all-warnings;--compress-mode=size>")

add_library(ringsmith_cuda64 OBJECT Device.cpp ElementOps.cu GeneratedKernels.cpp GpuScope.cpp
            ../wide/GpuKernels.cu ../wide/OnGpu.cpp)
target_compile_definitions(ringsmith_cuda64 PRIVATE RINGSMITH_WORD_BITS=64)
target_include_directories(ringsmith_cuda64 SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_compile_options(ringsmith_cuda64 PRIVATE $<TARGET_PROPERTY:ringsmith_cuda,COMPILE_OPTIONS>)
