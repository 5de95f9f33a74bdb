# Comes before project(). Has scripts/setup.sh install the toolchain, and takes the compilers and
# every library from there, so that nothing of the system's enters the build.
set(RINGSMITH_SETUP_DIR ${CMAKE_BINARY_DIR} CACHE PATH "The build folder that holds the toolchain")
execute_process(COMMAND ${CMAKE_COMMAND} -E env PYTHON=${Python_EXECUTABLE} # That of a wheel's build.
                        ${CMAKE_CURRENT_SOURCE_DIR}/scripts/setup.sh build ${RINGSMITH_SETUP_DIR}
                COMMAND_ERROR_IS_FATAL ANY)
set(RINGSMITH_TOOLCHAIN ${RINGSMITH_SETUP_DIR}/toolchain)
set(RINGSMITH_SYSROOT ${RINGSMITH_TOOLCHAIN}/x86_64-conda-linux-gnu/sysroot)
list(PREPEND CMAKE_PREFIX_PATH ${RINGSMITH_TOOLCHAIN} ${RINGSMITH_SYSROOT}/usr)
set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)
set(Python3_EXECUTABLE ${RINGSMITH_TOOLCHAIN}/bin/python)

option(RINGSMITH_FUZZ "Instrument everything for libFuzzer, with Clang, and build its targets" OFF)
if(RINGSMITH_FUZZ)
  set(CMAKE_C_COMPILER ${RINGSMITH_TOOLCHAIN}/bin/clang)
  set(CMAKE_CXX_COMPILER ${RINGSMITH_TOOLCHAIN}/bin/clang++)
else()
  set(CMAKE_C_COMPILER ${RINGSMITH_TOOLCHAIN}/bin/gcc)
  set(CMAKE_CXX_COMPILER ${RINGSMITH_TOOLCHAIN}/bin/g++)
endif()
set(CMAKE_CUDA_HOST_COMPILER ${RINGSMITH_TOOLCHAIN}/bin/g++)
file(STRINGS ${RINGSMITH_SETUP_DIR}/nvcc.txt nvcc)
if(nvcc AND NOT CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_COMPILER ${nvcc} CACHE FILEPATH "The CUDA compiler" FORCE)
endif()
