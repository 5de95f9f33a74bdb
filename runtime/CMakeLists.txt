find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
# A program must run where none of these is installed, so only their archives will do.
find_library(GMP_ARCHIVE libgmp.a REQUIRED)
find_library(SODIUM_ARCHIVE libsodium.a REQUIRED)
find_library(XXHASH_ARCHIVE libxxhash.a REQUIRED)
find_library(ZLIB_ARCHIVE libz.a REQUIRED)
include(Layers)

# Everything that a compiled program links is in one folder: the runtime, and the archives that it
# needs. A program of 64-bit words takes the runtime in word64/ instead.
set(RINGSMITH_RUNTIME_DIR ${PROJECT_BINARY_DIR}/lib/ringsmith CACHE INTERNAL "")
file(MAKE_DIRECTORY ${RINGSMITH_RUNTIME_DIR})
set(archives ${GMP_ARCHIVE} ${SODIUM_ARCHIVE} ${XXHASH_ARCHIVE} ${ZLIB_ARCHIVE})
if(RINGSMITH_HAS_CUDA)
  get_target_property(cudart_archive CUDA::cudart_static IMPORTED_LOCATION)
  list(APPEND archives ${cudart_archive})
endif()
foreach(file IN LISTS archives ITEMS program/library/circuit.h)
  configure_file(${file} ${RINGSMITH_RUNTIME_DIR}/ COPYONLY)
endforeach()

# A client links all of this first, and so takes nothing of CUDA from the runtime.
add_library(ringsmith_no_cuda STATIC)
set_target_properties(ringsmith_no_cuda PROPERTIES
                      ARCHIVE_OUTPUT_DIRECTORY ${RINGSMITH_RUNTIME_DIR}/client)

add_subdirectory(common)
foreach(runtime IN ITEMS ringsmith_runtime ringsmith_runtime64)
  add_library(${runtime} STATIC $<TARGET_OBJECTS:ringsmith_common>)
  target_link_libraries(${runtime} PUBLIC ${archives} Threads::Threads ${CMAKE_DL_LIBS} rt)
  if(NOT RINGSMITH_HAS_CUDA)
    target_sources(${runtime} PRIVATE $<TARGET_OBJECTS:ringsmith_no_cuda>)
  endif()
endforeach()
target_compile_definitions(ringsmith_runtime64 INTERFACE RINGSMITH_WORD_BITS=64)
set_target_properties(ringsmith_runtime PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${RINGSMITH_RUNTIME_DIR})
set_target_properties(ringsmith_runtime64 PROPERTIES OUTPUT_NAME ringsmith_runtime
                      ARCHIVE_OUTPUT_DIRECTORY ${RINGSMITH_RUNTIME_DIR}/word64)

# Each layer may use those before it. scripts/check_layers.py holds them to that.
add_subdirectory(device)
add_subdirectory(ring)
add_subdirectory(rlwe)
add_subdirectory(schemes)
add_subdirectory(program)
