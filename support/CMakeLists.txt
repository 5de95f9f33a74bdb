add_library(ringsmith_process STATIC Child.cpp Exhaustion.cpp TemporaryFile.cpp)
target_include_directories(ringsmith_process SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(ringsmith_process PRIVATE LLVM ringsmith_common)
