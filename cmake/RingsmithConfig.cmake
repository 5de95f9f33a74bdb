# find_package(Ringsmith) gives the compiler as Ringsmith::ringsmith, and ringsmith_add_circuit.
if(CMAKE_VERSION VERSION_LESS 3.21)
  message(FATAL_ERROR "Ringsmith's package needs CMake 3.21 or later")
endif()

if(NOT TARGET Ringsmith::ringsmith)
  get_filename_component(Ringsmith_EXECUTABLE "${CMAKE_CURRENT_LIST_DIR}/../../../bin/ringsmith"
                         REALPATH)
  add_executable(Ringsmith::ringsmith IMPORTED GLOBAL)
  set_target_properties(Ringsmith::ringsmith PROPERTIES IMPORTED_LOCATION "${Ringsmith_EXECUTABLE}")
endif()

# ringsmith_add_circuit(NAME CIRCUIT [MORE.v...] [CLIENT] [OPTIONS FLAG...])
# Makes the target NAME. What links it can include NAME.h, and loads libNAME.so.
function(ringsmith_add_circuit name circuit)
  cmake_parse_arguments(PARSE_ARGV 2 given CLIENT "" OPTIONS)
  set(sources)
  foreach(source IN ITEMS "${circuit}" ${given_UNPARSED_ARGUMENTS})
    if(source MATCHES "^-")
      message(FATAL_ERROR "ringsmith_add_circuit: put OPTIONS before ${source}")
    endif()
    get_filename_component(source "${source}" ABSOLUTE)
    list(APPEND sources "${source}")
  endforeach()
  if(given_CLIENT)
    list(APPEND given_OPTIONS --client)
  endif()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}-circuit")
  set(library "${folder}/lib${name}.so")
  string(REPLACE - _ header "${name}.h")
  file(MAKE_DIRECTORY "${folder}")
  add_custom_command(
    OUTPUT "${library}" "${folder}/${header}"
    COMMAND Ringsmith::ringsmith compile ${sources} --shared -o "${library}"
            --depfile "${library}.d" ${given_OPTIONS}
    DEPENDS ${sources} Ringsmith::ringsmith
    DEPFILE "${library}.d"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Compiling the circuit ${name}"
    VERBATIM)
  add_custom_target(${name}-circuit ALL DEPENDS "${library}")

  add_library(${name} SHARED IMPORTED GLOBAL)
  set_target_properties(${name} PROPERTIES IMPORTED_LOCATION "${library}"
                        IMPORTED_SONAME "lib${name}.so" INTERFACE_INCLUDE_DIRECTORIES "${folder}")
  add_dependencies(${name} ${name}-circuit)
endfunction()
