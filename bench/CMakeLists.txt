find_package(benchmark REQUIRED)

function(ringsmith_benchmark name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE ringsmith_runtime benchmark::benchmark)
  target_link_options(${name} PRIVATE LINKER:--gc-sections)
endfunction()

ringsmith_benchmark(bootstrap-bench Bootstrap.cpp)
ringsmith_benchmark(ckks-bootstrap-bench CkksBootstrap.cpp)
ringsmith_benchmark(gentry-halevi-bench GentryHalevi.cpp)
ringsmith_benchmark(kernel-bench Kernels.cpp)
ringsmith_benchmark(ntru-bench Ntru.cpp)
ringsmith_benchmark(period-bench Periods.cpp)
ringsmith_benchmark(repack-bench Repack.cpp)
ringsmith_benchmark(scheme-bench schemes/Client.cpp schemes/Main.cpp schemes/Multiplier.cpp
                    schemes/RingCases.cpp schemes/SchemeCases.cpp schemes/Trial.cpp)

if(RINGSMITH_HAS_CUDA)
  ringsmith_benchmark(full-transform-bench FullTransform.cpp)
  target_include_directories(full-transform-bench SYSTEM PRIVATE
                             ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})

  # The discrete Galois transform, which no program links.
  add_library(ringsmith_galois STATIC galois/GpuTransform.cu)
  target_include_directories(ringsmith_galois SYSTEM PUBLIC
                             ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  target_compile_definitions(ringsmith_galois INTERFACE RINGSMITH_HAS_CUDA)
  target_compile_options(ringsmith_galois PRIVATE --expt-relaxed-constexpr -Werror=all-warnings)
  target_link_libraries(ringsmith_galois PUBLIC ringsmith_runtime)

  ringsmith_benchmark(transform-bench Transforms.cpp)
  target_link_libraries(transform-bench PRIVATE ringsmith_galois)
endif()
