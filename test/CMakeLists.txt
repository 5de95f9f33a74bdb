add_subdirectory(runtime)
add_subdirectory(bench)
if(RINGSMITH_COMPILER)
  include(Lit)
  add_subdirectory(passes)

  # The fuzzers link only in a build of their own. This copy is for clang-tidy, which reads this build.
  file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.cpp)
  add_library(fuzz-sources OBJECT ${fuzz_sources})
  set_target_properties(fuzz-sources PROPERTIES RINGSMITH_APART ON)
  target_link_libraries(fuzz-sources PRIVATE ringsmith_frontend ringsmith_runtime)
  target_compile_definitions(fuzz-sources PRIVATE RINGSMITH_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")
endif()
