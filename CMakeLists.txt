cmake_minimum_required(VERSION 3.25)
project(Ringsmith VERSION 0.1.0 LANGUAGES C CXX)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Toolchain)
enable_testing()

option(RINGSMITH_COMPILER "Build the compiler, which needs MLIR, beside the runtime" ON)

add_subdirectory(runtime)
if(RINGSMITH_COMPILER)
  include(Mlir)
  add_subdirectory(dialects)
  add_subdirectory(frontend)
  add_subdirectory(passes)
  add_subdirectory(tools)
  include(Lit)
endif()
add_subdirectory(test)
