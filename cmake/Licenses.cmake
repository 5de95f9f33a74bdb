# Gathers beside the runtime the licenses of what NOTICE lists, from the packages that are linked.
include(CopyLicense)

set(licenses ${RINGSMITH_RUNTIME_DIR}/licenses)
file(REMOVE_RECURSE ${licenses})
foreach(name IN ITEMS LICENSE NOTICE)
  configure_file(${name} ${licenses}/${name} COPYONLY)
endforeach()

foreach(package IN ITEMS libgmp-dev libsodium-dev libxxhash-dev libcli11-dev nlohmann-json3-dev
                         libminizip-dev zlib1g-dev libstdc++6 libc6-dev libmpfr-dev libcadical-dev
                         libonnx-dev libprotobuf-dev)
  ringsmith_copy_license(${package} ${licenses})
endforeach()
file(GLOB texts /usr/share/common-licenses/GPL-3 /usr/share/common-licenses/LGPL-[23]*)
file(COPY ${texts} DESTINATION ${licenses})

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
