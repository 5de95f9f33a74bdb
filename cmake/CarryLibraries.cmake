# Run at install time: copies `linker`, and the libraries that it and `compiler` load, into the tree.
include(${CMAKE_CURRENT_LIST_DIR}/CopyLicense.cmake)

set(folder ${CMAKE_INSTALL_PREFIX}/lib/ringsmith)
file(REAL_PATH ${linker} linker)
file(REMOVE $ENV{DESTDIR}${folder}/bin/ld.lld)
file(INSTALL ${linker} DESTINATION ${folder}/bin TYPE PROGRAM RENAME ld.lld)

file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${compiler} ${linker} RESOLVED_DEPENDENCIES_VAR libraries
     CONFLICTING_DEPENDENCIES_PREFIX twice
     PRE_EXCLUDE_REGEXES "^(ld-linux.*|libc|libm)\\.so") # These must be the system's own.
foreach(name IN LISTS twice_FILENAMES) # Links in two folders, to one library.
  list(GET twice_${name} 0 library)
  list(APPEND libraries ${library})
endforeach()
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  file(REAL_PATH ${library} library) # A wheel holds no links.
  file(INSTALL ${library} DESTINATION ${folder}/lib RENAME ${name})
  cmake_path(GET library FILENAME file)
  execute_process(COMMAND dpkg-query --search */${file} OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" package "${owner}${name}")
  ringsmith_copy_license(${package} $ENV{DESTDIR}${folder}/licenses)
endforeach()
