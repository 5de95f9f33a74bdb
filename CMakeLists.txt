cmake_minimum_required(VERSION 3.25)
project(Ringsmith VERSION 0.1.0 LANGUAGES C CXX)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Toolchain)
enable_testing()

option(RINGSMITH_COMPILER "Build the compiler, which needs MLIR, beside the runtime" ON)
option(RINGSMITH_TESTS "Build the tests and the benchmarks" ON)

add_subdirectory(runtime)
if(RINGSMITH_COMPILER)
  include(Mlir)
  include(Linker)
  include(Licenses)
  add_subdirectory(support)
  add_subdirectory(dialects)
  add_subdirectory(frontend)
  add_subdirectory(passes)
  add_subdirectory(codegen)
  add_subdirectory(explain)
  add_subdirectory(tools)
  ringsmith_reuse_mlir_headers(
    ringsmith_number_attr ringsmith_circuit_dialect ringsmith_exec_dialect ringsmith_fhe_dialect
    ringsmith_frontend ringsmith_circuit_passes ringsmith_optimize_passes ringsmith_fhe_passes
    ringsmith_exec_passes ringsmith_gates_passes ringsmith_passes ringsmith_codegen ringsmith_explain)
  include(Install)
endif()
if(RINGSMITH_FUZZ)
  add_subdirectory(test/fuzz)
elseif(RINGSMITH_TESTS)
  add_subdirectory(test)
  add_subdirectory(bench)
endif()
