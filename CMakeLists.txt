cmake_minimum_required(VERSION 3.25)
include(cmake/Environment.cmake)
project(Ringsmith VERSION 0.1.0 LANGUAGES C CXX)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Toolchain)
include(Unity)
enable_testing()

option(RINGSMITH_COMPILER "Build the compiler, which needs MLIR, beside the runtime" ON)
option(RINGSMITH_TESTS "Build the tests and the benchmarks" ON)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_custom_target(check-layers Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/scripts/check_layers.py
                  ${PROJECT_SOURCE_DIR} COMMENT "Checking the layers" VERBATIM)

add_subdirectory(runtime)
add_dependencies(ringsmith_common check-layers) # Everything links that.
if(RINGSMITH_COMPILER)
  include(Mlir)
  include(Linker)
  include(Licenses)
  add_subdirectory(runtime/common/process)
  add_subdirectory(dialects)
  add_subdirectory(frontend)
  add_subdirectory(passes)
  add_subdirectory(tools)
  ringsmith_reuse_mlir_headers(
    ringsmith_number_attr ringsmith_circuit_dialect ringsmith_exec_dialect ringsmith_fhe_dialect
    ringsmith_frontend ringsmith_circuit_passes ringsmith_select_passes ringsmith_fhe_passes
    ringsmith_exec_passes ringsmith_gates_passes ringsmith_passes ringsmith_codegen ringsmith_driver)
  # All that `ringsmith compile` needs, but for `--word 64`.
  add_custom_target(compiler)
  add_dependencies(compiler ringsmith ringsmith_runtime ringsmith_no_cuda glibc-stubs)
  include(Install)
endif()
if(RINGSMITH_FUZZ)
  add_subdirectory(test/fuzz)
elseif(RINGSMITH_TESTS)
  add_subdirectory(test)
  add_subdirectory(bench)
endif()
if(RINGSMITH_UNITY)
  ringsmith_unite_folders(${PROJECT_SOURCE_DIR})
endif()
