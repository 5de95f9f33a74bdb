ringsmith_vector_sources(vector_sources cpu)
ringsmith_layer(ring
  SOURCES Conversion.cpp Twiddles.cpp periods/ExtensionRing.cpp periods/Periods.cpp
  SOURCES32 cpu/CpuBackend.cpp cpu/Kernels.cpp cpu/LimbTransform.cpp ${vector_sources}
            periods/Hankel.cpp
  SOURCES64 word64/OnCpu.cpp word64/Operations.cpp
  CUDA cuda/GeneratedKernels.cpp
  CUDA32 cuda/Convert.cu cuda/CudaBackend.cpp cuda/Fragments.cpp cuda/KeyProduct.cu cuda/Matrix.cu
         cuda/Ntt.cu cuda/PeriodBackend.cpp cuda/PeriodColumns.cu cuda/PeriodRows.cu cuda/Permute.cu
         cuda/Reduce.cu cuda/Tables.cpp
  CUDA64 word64/GpuKernels.cu word64/OnGpu.cpp
  NO_CUDA cuda/NoCuda.cpp
  KERNELS ElementKernels.h Accumulate Multiply SubtractFrom)
# A client takes the rest of this folder without it.
set_source_files_properties(word64/OnGpu.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
