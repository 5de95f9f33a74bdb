# The runtime's layers. There is a runtime for each size of word, so a layer above `common` is two
# object libraries, ringsmith_NAME and ringsmith_NAME64, with a unit for each folder.
set(RINGSMITH_CUDA_FLAGS
    "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-Werror=all-warnings;--compress-mode=size>")
if(RINGSMITH_HAS_CUDA)
  find_package(CUDAToolkit REQUIRED)
endif()

# Writes a unit that compiles grid kernels with CODE, a header of runtime/device. The other
# arguments are headers, each followed by the bodies that it has.
function(ringsmith_grid_unit file code)
  set(includes "#include \"runtime/device/${code}\"\n")
  set(bodies)
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY ${PROJECT_SOURCE_DIR}
             OUTPUT_VARIABLE folder)
  foreach(item IN LISTS ARGN)
    if(item MATCHES "\\.h$")
      string(APPEND includes "#include \"${folder}/${item}\"\n")
    else()
      string(APPEND bodies "RINGSMITH_GRID_KERNEL(${item})\n")
    endif()
  endforeach()
  file(CONFIGURE OUTPUT ${file} CONTENT "${includes}namespace ringsmith {\n${bodies}}\n")
endfunction()

# ringsmith_layer(NAME [SOURCES ...] [CUDA ...] [NO_CUDA ...] [KERNELS ...])
# Each of the first, second and fourth lists has forms for one size of word, such as SOURCES32. NO_CUDA
# stands in for CUDA, in a client and in a build without it.
function(ringsmith_layer name)
  cmake_parse_arguments(arg "" ""
    "SOURCES;SOURCES32;SOURCES64;CUDA;CUDA32;CUDA64;NO_CUDA;KERNELS;KERNELS32" ${ARGN})
  list(TRANSFORM arg_NO_CUDA PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  if(arg_KERNELS)
    list(APPEND arg_NO_CUDA ${CMAKE_CURRENT_BINARY_DIR}/NoKernels.cpp)
    ringsmith_grid_unit(NoKernels.cpp cuda/NoGridCode.h ${arg_KERNELS} ${arg_KERNELS32})
  endif()
  target_sources(ringsmith_no_cuda PRIVATE ${arg_NO_CUDA})

  foreach(bits IN ITEMS 32 64)
    string(REPLACE 32 "" suffix ${bits})
    set(sources ${arg_SOURCES} ${arg_SOURCES${bits}})
    set(cuda ${arg_CUDA} ${arg_CUDA${bits}})
    if(arg_KERNELS)
      set(unit ${CMAKE_CURRENT_BINARY_DIR}/Kernels${bits})
      ringsmith_grid_unit(${unit}.cpp cpu/GridCode.h ${arg_KERNELS} ${arg_KERNELS${bits}})
      ringsmith_grid_unit(${unit}.cu cuda/GridCode.cuh ${arg_KERNELS} ${arg_KERNELS${bits}})
      set_source_files_properties(${unit}.cpp PROPERTIES COMPILE_OPTIONS -O3)
      list(APPEND sources ${unit}.cpp)
      list(APPEND cuda ${unit}.cu)
    endif()
    set(target ringsmith_${name}${suffix})
    add_library(${target} OBJECT ${sources})
    target_compile_definitions(${target} PRIVATE RINGSMITH_WORD_BITS=${bits})
    target_link_libraries(${target} PRIVATE nlohmann_json::nlohmann_json)
    if(RINGSMITH_HAS_CUDA)
      target_sources(${target} PRIVATE ${cuda})
      target_include_directories(${target} SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
      target_compile_options(${target} PRIVATE "${RINGSMITH_CUDA_FLAGS}")
    endif()
    target_sources(ringsmith_runtime${suffix} PRIVATE $<TARGET_OBJECTS:${target}>)
  endforeach()
endfunction()

# The sources with vector code for each instruction set of the processor, in `folder`.
function(ringsmith_vector_sources variable folder)
  set(sources Portable.cpp)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
    list(APPEND sources Avx2.cpp Avx512.cpp)
  endif()
  list(TRANSFORM sources PREPEND ${folder}/)
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -O3)
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()
