add_library(ringsmith_number_attr STATIC NumberAttr.cpp)
target_link_libraries(ringsmith_number_attr PUBLIC ringsmith_mlir ringsmith_common)

add_subdirectory(Circuit)
add_subdirectory(Exec)
add_subdirectory(FHE)
