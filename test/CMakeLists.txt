add_subdirectory(runtime)
if(RINGSMITH_COMPILER)
  add_subdirectory(passes)
endif()
