add_library(ringsmith_tool_support STATIC support/Exhaustion.cpp support/LimbPool.cpp)
target_link_libraries(ringsmith_tool_support PUBLIC ringsmith_process)

add_subdirectory(ringsmith)
add_subdirectory(ringsmith-opt)
add_subdirectory(ringsmith-translate)
