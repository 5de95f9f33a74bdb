find_package(GTest REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_library(GMP_ARCHIVE libgmp.a REQUIRED)
find_library(GMPXX_ARCHIVE libgmpxx.a REQUIRED)
include(GoogleTest)

function(ringsmith_runtime_tests name)
  cmake_parse_arguments(tests WORD64 "" "" ${ARGN})
  set(runtime ringsmith_runtime)
  set(prefix)
  if(tests_WORD64)
    set(runtime ringsmith_runtime64)
    set(prefix TEST_PREFIX word64/)
  endif()
  add_executable(${name} ${tests_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE ${runtime} GTest::gmock GTest::gtest_main
                                        ${GMPXX_ARCHIVE} ${GMP_ARCHIVE})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES ${prefix})
endfunction()

# Each of these groups opens a namespace of its own, or defines the same names as another.
set_source_files_properties(TfheClientTest.cpp TfheEngineTest.cpp TfheGatesTest.cpp TfheNoiseTest.cpp
                            TfhePackingTest.cpp TfheSlotsTest.cpp support/TfheEngines.cpp
                            PROPERTIES UNITY_GROUP tfhe)
set_source_files_properties(DecompositionTest.cpp support/EmulatedBlock.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(BigIntTest.cpp GentryHaleviTest.cpp PROPERTIES UNITY_GROUP bigint)
set_source_files_properties(BgvTest.cpp CompositeRingTest.cpp NtruTest.cpp support/TestProgram.cpp
                            ../bench/GaloisTransformTest.cpp PROPERTIES UNITY_GROUP bits)

ringsmith_runtime_tests(runtime-tests AtomicFileTest.cpp BgvTablesTest.cpp MatrixTest.cpp
                        NumberRowsTest.cpp ParametersTest.cpp ProgramTest.cpp RowsTest.cpp
                        NumberProgramTest.cpp ThreadPoolTest.cpp support/NumberProgram.cpp
                        support/TestProgram.cpp)
target_link_libraries(runtime-tests PRIVATE nlohmann_json::nlohmann_json)
target_link_options(runtime-tests PRIVATE LINKER:--wrap=link,--wrap=fsync) # See AtomicFileTest.cpp.
target_compile_definitions(runtime-tests PRIVATE
                           RINGSMITH_FORMAT_1_FILES="${CMAKE_CURRENT_SOURCE_DIR}/format-1")

# The same tests run on both sizes of word. They can be carried to a machine with a GPU.
set(backend_tests BackendTest.cpp CkksBootstrapTest.cpp
                  ModularTest.cpp NumberSchemesTest.cpp PackedLimbsTest.cpp SanitizerTest.cpp
                  support/NumberClient.cpp support/Reference.cpp)
ringsmith_runtime_tests(runtime-backend-tests ${backend_tests} BgvTest.cpp
                        CompositeRingTest.cpp DecompositionTest.cpp NtruTest.cpp
                        TfheClientTest.cpp TfheEngineTest.cpp TfheGatesTest.cpp TfheNoiseTest.cpp
                        TfhePackingTest.cpp TfheSlotsTest.cpp support/EmulatedBlock.cpp
                        support/TfheEngines.cpp BigIntTest.cpp GentryHaleviTest.cpp)
ringsmith_runtime_tests(runtime64-backend-tests WORD64 ${backend_tests})
foreach(tests IN ITEMS runtime-backend-tests runtime64-backend-tests)
  target_link_options(${tests} PRIVATE LINKER:--gc-sections)
endforeach()
