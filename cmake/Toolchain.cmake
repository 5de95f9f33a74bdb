# Language level, warnings, output folders and the optional CUDA compiler.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Werror;-Wno-unused-parameter>"
                    "$<$<COMPILE_LANGUAGE:CXX>:-ffunction-sections;-fdata-sections>")
# GCC 12.4 sees an overrun wherever std::copy takes a list of one element.
add_compile_options(
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-array-bounds;-Wno-stringop-overread;-Wno-stringop-overflow>")
include_directories(${PROJECT_SOURCE_DIR})
include_directories(SYSTEM ${PROJECT_BINARY_DIR}) # Generated code is not held to our warnings.
include_directories(SYSTEM ${RINGSMITH_TOOLCHAIN}/include)
add_link_options(-pthread -fuse-ld=lld -B${RINGSMITH_TOOLCHAIN}/bin)

if(RINGSMITH_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize=vptr,function
                      -fno-sanitize-recover=all -O1 -g1 -w "SHELL:-Xclang -fno-pch-timestamp")
  add_link_options(-fsanitize=fuzzer,address,undefined)
endif()

option(RINGSMITH_CUDA "Build the CUDA back end if there is a CUDA compiler" ON)
if(RINGSMITH_CUDA AND CMAKE_CUDA_COMPILER)
  # One PTX gives the machine code of both cards, and serves later ones. CMake's own list of
  # architectures would run the slow front end for each.
  set(CMAKE_CUDA_ARCHITECTURES OFF)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CUDA>:--generate-code=arch=compute_80$<COMMA>code=[compute_80$<COMMA>sm_80$<COMMA>sm_90]>")
  enable_language(CUDA)
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_EXTENSIONS OFF)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20) # CMake knows this flag from 3.25.2 on.
  set(RINGSMITH_HAS_CUDA ON)
else()
  set(RINGSMITH_HAS_CUDA OFF)
  message(NOTICE "No CUDA compiler: building the CPU back end only.")
endif()

# Every checkout shares one cache: paths are relative, and a compiler is known by its version, since
# its file holds the toolchain's path. The rest spares a miss a run of the preprocessor, and lets the
# cache hold precompiled headers.
foreach(language IN ITEMS CXX CUDA)
  set(CMAKE_${language}_COMPILER_LAUNCHER ${RINGSMITH_TOOLCHAIN}/bin/ccache
      base_dir=${PROJECT_SOURCE_DIR} hash_dir=false ignore_options=-ccbin=* depend_mode=true
      compiler_check=string:${CMAKE_CXX_COMPILER_VERSION}-${CMAKE_${language}_COMPILER_VERSION}
      sloppiness=pch_defines,time_macros,include_file_mtime,include_file_ctime)
endforeach()
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fpch-preprocess>)
