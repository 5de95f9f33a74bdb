add_library(ringsmith_explain STATIC Dot.cpp Gather.cpp Html.cpp Page.cpp)
target_link_libraries(ringsmith_explain PUBLIC ringsmith_exec_passes ringsmith_gates_passes
                      ringsmith_common)
