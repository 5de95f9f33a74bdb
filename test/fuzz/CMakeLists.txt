add_executable(fuzz-circuits Circuits.cpp)
target_link_libraries(fuzz-circuits PRIVATE ringsmith_frontend)

add_executable(fuzz-rows Rows.cpp)
target_link_libraries(fuzz-rows PRIVATE ringsmith_common)

add_executable(fuzz-weights Weights.cpp)
target_link_libraries(fuzz-weights PRIVATE ringsmith_common)

add_executable(fuzz-arrays Arrays.cpp)
target_link_libraries(fuzz-arrays PRIVATE ringsmith_common)

add_executable(fuzz-models Models.cpp)
target_link_libraries(fuzz-models PRIVATE ringsmith_frontend)

add_executable(fuzz-files Files.cpp HeaderMutator.cpp ../runtime/support/TestProgram.cpp)
target_link_libraries(fuzz-files PRIVATE ringsmith_runtime)
target_compile_definitions(fuzz-files PRIVATE RINGSMITH_TESTS="${PROJECT_SOURCE_DIR}/test")

add_custom_target(fuzzers DEPENDS fuzz-circuits fuzz-rows fuzz-weights fuzz-arrays fuzz-models
                  fuzz-files)
