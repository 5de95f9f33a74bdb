# Gathers beside the runtime the licenses of what NOTICE lists as linked. The first line of each
# names its package. An installation adds those of the libraries that it carries.
set(licenses ${RINGSMITH_RUNTIME_DIR}/licenses)
file(REMOVE_RECURSE ${licenses})
foreach(name IN ITEMS LICENSE NOTICE)
  configure_file(${name} ${licenses}/${name} COPYONLY)
endforeach()

foreach(package IN ITEMS gmp libsodium xxhash zlib cli11 nlohmann_json libstdcxx mlir)
  file(COPY ${RINGSMITH_TOOLCHAIN}/licenses/${package}.txt DESTINATION ${licenses})
endforeach()
# GMP's package has the LGPL 3 without the GPL that it adds to, and glibc's has no LGPL 2.1.
function(ringsmith_copy_license_text package name)
  file(READ ${RINGSMITH_TOOLCHAIN}/licenses/${package}.txt text)
  string(FIND "${text}" "\n" heading)
  string(SUBSTRING "${text}" ${heading} -1 text)
  file(WRITE ${licenses}/${name} "${text}")
endfunction()
ringsmith_copy_license_text(readline GPL-3)
ringsmith_copy_license_text(libiconv LGPL-2.1)

if(RINGSMITH_HAS_CUDA)
  # nvcc is asked for its toolkit, since the nvcc on the PATH may be a script in another folder.
  file(REAL_PATH ${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT} toolkit)
  # Where NVIDIA's installer, its Debian packages and its wheels have the agreement.
  file(GLOB agreements ${toolkit}/EULA.txt /usr/share/doc/cuda-cudart-*/copyright
       ${toolkit}/../../nvidia_cuda_runtime-*/licenses/License.txt
       ${toolkit}/*/nvidia_cuda_runtime-*/licenses/License.txt)
  if(agreements)
    list(GET agreements 0 agreement)
    file(COPY_FILE ${agreement} ${licenses}/cuda-runtime.txt)
  else()
    message(WARNING "The CUDA toolkit in ${toolkit} has no EULA.txt. Add it to ${licenses} before "
                    "you distribute Ringsmith or its programs.")
  endif()
endif()
