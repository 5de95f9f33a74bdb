add_executable(ringsmith-opt main.cpp)
target_link_libraries(ringsmith-opt PRIVATE ringsmith_passes ringsmith_tool_support)
