add_library(ringsmith_support STATIC support/HostMemory.cpp)

add_library(ringsmith_params STATIC params/Parameters.cpp params/Primes.cpp params/Ring.cpp
                                    params/Security.cpp params/GateParameters.cpp params/Lookup.cpp
                                    params/Torus.cpp params/TorusTimes.cpp params/Unsafe.cpp
                                    params/GentryHalevi.cpp)

find_package(nlohmann_json 3.11 REQUIRED)

find_library(GMP_ARCHIVE libgmp.a REQUIRED)
add_library(ringsmith_netlist STATIC netlist/Evaluate.cpp netlist/Netlist.cpp
                                     netlist/NumberText.cpp)
target_link_libraries(ringsmith_netlist PUBLIC ${GMP_ARCHIVE})

add_library(ringsmith_manifest STATIC manifest/Footprint.cpp manifest/Manifest.cpp)
target_link_libraries(ringsmith_manifest PUBLIC ringsmith_netlist ringsmith_params
                      PRIVATE nlohmann_json::nlohmann_json)

add_library(ringsmith_io STATIC
  io/AtomicFile.cpp io/Cells.cpp io/Columns.cpp io/Csv.cpp io/CsvStream.cpp io/CsvTable.cpp
  io/InputFile.cpp io/Matrix.cpp io/NumberRows.cpp io/Numeral.cpp io/ParseRows.cpp io/Rows.cpp
  io/Simulate.cpp)
target_link_libraries(ringsmith_io PUBLIC ringsmith_netlist)

# A program must run where none of these is installed, so only their archives will do.
find_library(SODIUM_ARCHIVE libsodium.a REQUIRED)
find_library(XXHASH_ARCHIVE libxxhash.a REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)

add_library(ringsmith_files STATIC files/Header.cpp files/Migration.cpp files/RecordFile.cpp)
target_link_libraries(ringsmith_files PUBLIC ringsmith_io ringsmith_params ${XXHASH_ARCHIVE}
                      PRIVATE nlohmann_json::nlohmann_json)

set(vector_sources cpu/Portable.cpp)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  list(APPEND vector_sources cpu/Avx2.cpp cpu/Avx512.cpp)
endif()
set_source_files_properties(${vector_sources} files/Records.cpp PROPERTIES COMPILE_OPTIONS -O3)

# There is a runtime for each size of word. They share these objects, which Modular.h keeps from
# depending on it.
add_library(ringsmith_wordless OBJECT
  support/Notes.cpp support/Progress.cpp cpu/ThreadPool.cpp scheme/Embedding.cpp
  program/Device.cpp program/Options.cpp library/StandardError.cpp)
target_link_libraries(ringsmith_wordless PRIVATE nlohmann_json::nlohmann_json CLI11::CLI11)
set(shared_objects)
foreach(part IN ITEMS support params netlist manifest io files wordless)
  target_compile_definitions(ringsmith_${part} PRIVATE RINGSMITH_WORD_BITS=0)
  list(APPEND shared_objects $<TARGET_OBJECTS:ringsmith_${part}>)
endforeach()

# These are compiled for each.
set(word_sources
  ring/Conversion.cpp ring/Twiddles.cpp cpu/Memory.cpp
  scheme/ErrorTable.cpp scheme/MixedRadix.cpp scheme/Noise.cpp scheme/Random.cpp scheme/RingLwe.cpp
  scheme/RingScheme.cpp scheme/Sampler.cpp scheme/Sanitizer.cpp scheme/SecretKey.cpp
  integers/GammaDecoder.cpp integers/IntegerScheme.cpp integers/OneSlot.cpp integers/Slots.cpp
  bfv/Product.cpp bfv/ProductEnds.cpp
  ckks/Ckks.cpp
  ntru/Relinearizer.cpp
  files/CiphertextStream.cpp files/Records.cpp
  program/BenchCommand.cpp program/ClearRows.cpp program/DecryptCommand.cpp
  program/EncryptCommand.cpp program/Engine.cpp program/EvalCommand.cpp program/EvalInputs.cpp
  program/Fit.cpp program/InfoCommand.cpp program/KeygenCommand.cpp program/Main.cpp
  program/Program.cpp program/RandomRows.cpp program/RunCommand.cpp
  program/DecryptFile.cpp program/Encryption.cpp program/Keys.cpp program/RowSource.cpp
  library/Batches.cpp library/Boundary.cpp library/Circuit.cpp
  program/levelled/Decryptor.cpp program/levelled/Evaluator.cpp program/levelled/Launches.cpp
  program/levelled/LevelledEngine.cpp program/levelled/Messages.cpp program/levelled/PortValues.cpp
  program/levelled/Results.cpp program/levelled/SelfCheck.cpp program/levelled/Session.cpp)

add_subdirectory(bigint)
add_subdirectory(gentry_halevi)
add_subdirectory(tfhe)
add_library(ringsmith_runtime STATIC ${shared_objects} ${word_sources}
  cpu/CpuBackend.cpp cpu/Kernels.cpp ${vector_sources}
  bits/CompositeCodec.cpp bits/PrimeCodec.cpp bits/SlotTables.cpp
  bgv/Bgv.cpp ntru/Inverse.cpp ntru/Ntru.cpp
  switching/Extractor.cpp switching/Lookups.cpp switching/Repacker.cpp tfhe/Entry.cpp
  program/gates/GateEngine.cpp $<TARGET_OBJECTS:ringsmith_tfhe>
  $<TARGET_OBJECTS:ringsmith_bigint> $<TARGET_OBJECTS:ringsmith_gentry_halevi>)
add_library(ringsmith_runtime64 STATIC ${shared_objects} ${word_sources}
  wide/OnCpu.cpp wide/Operations.cpp)
target_compile_definitions(ringsmith_runtime64 PUBLIC RINGSMITH_WORD_BITS=64)
set(runtimes ringsmith_runtime ringsmith_runtime64)

# Everything that a compiled program links is in one folder: the runtime, and the archives that it
# needs. A program of 64-bit words takes the runtime in word64/ instead.
set(RINGSMITH_RUNTIME_DIR ${PROJECT_BINARY_DIR}/lib/ringsmith CACHE INTERNAL "")
file(MAKE_DIRECTORY ${RINGSMITH_RUNTIME_DIR})
set_target_properties(ringsmith_runtime PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${RINGSMITH_RUNTIME_DIR})
set_target_properties(ringsmith_runtime64 PROPERTIES OUTPUT_NAME ringsmith_runtime
                      ARCHIVE_OUTPUT_DIRECTORY ${RINGSMITH_RUNTIME_DIR}/word64)

function(ringsmith_runtimes_link)
  foreach(runtime IN LISTS runtimes)
    target_link_libraries(${runtime} ${ARGN})
  endforeach()
endfunction()
ringsmith_runtimes_link(PUBLIC Threads::Threads PRIVATE nlohmann_json::nlohmann_json)

function(ringsmith_runtime_needs archive)
  ringsmith_runtimes_link(PUBLIC ${archive})
  configure_file(${archive} ${RINGSMITH_RUNTIME_DIR}/ COPYONLY)
endfunction()
ringsmith_runtime_needs(${GMP_ARCHIVE})
ringsmith_runtime_needs(${SODIUM_ARCHIVE})
ringsmith_runtime_needs(${XXHASH_ARCHIVE})

foreach(header IN ITEMS circuit.h batches.h)
  configure_file(library/${header} ${RINGSMITH_RUNTIME_DIR}/ COPYONLY)
endforeach()

# A client links all of this first, and so takes nothing of CUDA from the runtime.
add_library(ringsmith_no_cuda STATIC cuda/NoCuda.cpp tfhe/cuda/NoCuda.cpp bigint/cuda/NoGpu.cpp)
set_target_properties(ringsmith_no_cuda PROPERTIES
                      ARCHIVE_OUTPUT_DIRECTORY ${RINGSMITH_RUNTIME_DIR}/client)

if(RINGSMITH_HAS_CUDA)
  add_subdirectory(cuda)
  find_package(CUDAToolkit REQUIRED)
  get_target_property(cudart_archive CUDA::cudart_static IMPORTED_LOCATION)
  target_sources(ringsmith_runtime PRIVATE $<TARGET_OBJECTS:ringsmith_cuda>)
  target_sources(ringsmith_runtime64 PRIVATE $<TARGET_OBJECTS:ringsmith_cuda64>)
  ringsmith_runtime_needs(${cudart_archive})
  ringsmith_runtimes_link(PUBLIC ${CMAKE_DL_LIBS} rt)
else()
  target_sources(ringsmith_runtime PRIVATE cuda/NoCuda.cpp)
  target_sources(ringsmith_runtime64 PRIVATE cuda/NoCuda.cpp)
endif()
