add_executable(ringsmith-translate main.cpp)
target_link_libraries(ringsmith-translate PRIVATE ringsmith_frontend ringsmith_circuit_passes
                      ringsmith_fhe_dialect ringsmith_tool_support)
