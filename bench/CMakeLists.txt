find_package(benchmark REQUIRED)

add_executable(kernel-bench Kernels.cpp)
target_link_libraries(kernel-bench PRIVATE ringsmith_runtime benchmark::benchmark)
target_link_options(kernel-bench PRIVATE LINKER:--gc-sections)

# Debian's Google Benchmark is shared only. A copy beside the program lets the two be carried to a
# machine with a GPU.
get_target_property(benchmark_type benchmark::benchmark TYPE)
if(benchmark_type STREQUAL SHARED_LIBRARY)
  set_target_properties(kernel-bench PROPERTIES BUILD_RPATH "$ORIGIN")
  add_custom_command(TARGET kernel-bench POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:benchmark::benchmark>
            $<TARGET_FILE_DIR:kernel-bench>/$<TARGET_SONAME_FILE_NAME:benchmark::benchmark>)
endif()

if(RINGSMITH_HAS_CUDA)
  add_executable(full-transform-bench FullTransform.cpp)
  target_include_directories(full-transform-bench SYSTEM PRIVATE
                             ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  target_link_libraries(full-transform-bench PRIVATE ringsmith_runtime benchmark::benchmark)
  target_link_options(full-transform-bench PRIVATE LINKER:--gc-sections)
  set_target_properties(full-transform-bench PROPERTIES BUILD_RPATH "$ORIGIN")
endif()
