find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(model-tests Model/ArenaTest.cpp Model/LogicTest.cpp Model/MappingTest.cpp
               Model/MinCutTest.cpp Model/NoiseTest.cpp Model/RecryptsTest.cpp
               Model/SchedulingTest.cpp Model/StagesTest.cpp)
set_source_files_properties(Model/LogicTest.cpp Model/StagesTest.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(model-tests PRIVATE ringsmith_model GTest::gtest_main)
gtest_discover_tests(model-tests DISCOVERY_MODE PRE_TEST)
