find_package(GTest REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
include(GoogleTest)

add_executable(runtime-tests ProgramTest.cpp support/TestProgram.cpp)
target_link_libraries(runtime-tests PRIVATE ringsmith_runtime nlohmann_json::nlohmann_json
                                            GTest::gmock GTest::gtest_main)
gtest_discover_tests(runtime-tests DISCOVERY_MODE PRE_TEST)
