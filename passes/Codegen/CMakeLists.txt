add_library(ringsmith_codegen STATIC
  Describe.cpp DescribeResults.cpp InputReads.cpp Link.cpp MachineCode.cpp)
target_link_libraries(ringsmith_codegen PUBLIC ringsmith_exec_passes ringsmith_gates_passes
                      ringsmith_process)
