set(vector_sources cpu/Portable.cpp)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  list(APPEND vector_sources cpu/Avx2.cpp cpu/Avx512.cpp)
endif()
set_source_files_properties(${vector_sources} cpu/CpuEngine.cpp cuda/Layouts.cpp BinaryPolys.cpp
                            Client.cpp EvalKeys.cpp Sampling.cpp ZeroEncryptor.cpp
                            PROPERTIES COMPILE_OPTIONS -O3)

add_library(ringsmith_tfhe OBJECT
  Roots.cpp cpu/CpuEngine.cpp cpu/Fourier.cpp cpu/Kernels.cpp ${vector_sources} cuda/Layouts.cpp
  BinaryPolys.cpp Bootstrapper.cpp CheckedEngine.cpp Client.cpp EvalKeys.cpp Sampling.cpp
  TableLookup.cpp Tfhe.cpp ZeroEncryptor.cpp)

if(RINGSMITH_HAS_CUDA)
  find_package(CUDAToolkit REQUIRED)
  target_sources(ringsmith_tfhe PRIVATE cuda/CudaEngine.cpp cuda/Launches.cu)
  target_include_directories(ringsmith_tfhe SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_compile_options(ringsmith_tfhe PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-Werror=all-warnings;--compress-mode=size>")
else()
  target_sources(ringsmith_tfhe PRIVATE cuda/NoCuda.cpp)
endif()
