# Defines how the compiler's libraries are built against MLIR. The toolchain has MLIR as archives and
# LLVM as a shared library. MLIR's own CMake package would insist on a shared MLIR as well.
find_library(LLVM_LIBRARY LLVM REQUIRED)
find_program(MLIR_TBLGEN mlir-tblgen REQUIRED)
file(GLOB mlir_archives ${RINGSMITH_TOOLCHAIN}/lib/libMLIR*.a)

add_library(ringsmith_mlir INTERFACE)
# LLD takes what it needs from archives in any order.
target_link_libraries(ringsmith_mlir INTERFACE ${mlir_archives} ${LLVM_LIBRARY})
target_link_options(ringsmith_mlir INTERFACE LINKER:--gc-sections)
# Code that only drives MLIR gains little from -O2 and takes half as long again to build.
target_compile_options(ringsmith_mlir INTERFACE $<$<CONFIG:Release>:-O1>)
# GCC 12 sees uninitialized values in the parsers that TableGen generates.
target_compile_options(ringsmith_mlir INTERFACE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

# ringsmith_tablegen(TARGET FILE.td OUTPUT "FLAGS" [OUTPUT "FLAGS"]...)
# Generates each OUTPUT in the current build folder; libraries depend on TARGET.
function(ringsmith_tablegen target source)
  set(outputs)
  while(ARGN)
    list(POP_FRONT ARGN name flags)
    separate_arguments(flags)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${name})
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${MLIR_TBLGEN} ${flags} -I${PROJECT_SOURCE_DIR} -I${RINGSMITH_TOOLCHAIN}/include
              ${CMAKE_CURRENT_SOURCE_DIR}/${source} --write-if-changed -o ${output} -d ${output}.d
      DEPENDS ${source}
      DEPFILE ${output}.d)
    list(APPEND outputs ${output})
  endwhile()
  add_custom_target(${target} DEPENDS ${outputs})
endfunction()

# Parsing these takes most of the time of compiling a file, so it is done once.
set(RINGSMITH_MLIR_HEADERS
  <algorithm> <map> <numeric> <ranges> <set> <span> <unordered_map> <variant>
  <llvm/ADT/BitVector.h> <llvm/ADT/StringExtras.h> <llvm/ADT/TypeSwitch.h>
  <llvm/Support/FormatVariadic.h> <mlir/Bytecode/BytecodeOpInterface.h>
  <mlir/Dialect/Func/IR/FuncOps.h> <mlir/IR/Builders.h> <mlir/IR/BuiltinOps.h>
  <mlir/IR/OpImplementation.h> <mlir/Interfaces/InferTypeOpInterface.h>
  <mlir/Interfaces/SideEffectInterfaces.h> <mlir/Pass/Pass.h> <mlir/Pass/PassManager.h>)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/MlirHeaders.cpp CONTENT "")
add_library(ringsmith_mlir_headers OBJECT ${PROJECT_BINARY_DIR}/MlirHeaders.cpp)
target_link_libraries(ringsmith_mlir_headers PRIVATE ringsmith_mlir)
target_precompile_headers(ringsmith_mlir_headers PRIVATE ${RINGSMITH_MLIR_HEADERS})

function(ringsmith_reuse_mlir_headers)
  foreach(target IN LISTS ARGN)
    target_precompile_headers(${target} REUSE_FROM ringsmith_mlir_headers)
  endforeach()
endfunction()
