# Only the compiler starts other programs, so no compiled program links this.
add_library(ringsmith_process STATIC Child.cpp TemporaryFile.cpp)
target_include_directories(ringsmith_process SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_link_libraries(ringsmith_process PUBLIC LLVM ringsmith_common)
