# Only the compiler starts other programs, so no compiled program links this.
add_library(ringsmith_process STATIC Child.cpp TemporaryFile.cpp)
target_link_libraries(ringsmith_process PUBLIC ${LLVM_LIBRARY} ringsmith_common)
