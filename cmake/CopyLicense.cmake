# ringsmith_copy_license(PACKAGE FOLDER)
# Copies the license of a Debian package, and adds its source and version to FOLDER/versions.txt.
function(ringsmith_copy_license package folder)
  set(copyright /usr/share/doc/${package}/copyright)
  if(NOT EXISTS ${copyright})
    message(WARNING "There is no ${copyright}. Add that license to ${folder} before you distribute "
                    "Ringsmith or its programs.")
    return()
  endif()
  execute_process(COMMAND dpkg-query --show "--showformat=\${source:Package};\${source:Version};"
                          ${package} OUTPUT_VARIABLE fields COMMAND_ERROR_IS_FATAL ANY)
  list(POP_FRONT fields source version)
  if(NOT EXISTS ${folder}/${source}.txt)
    file(COPY_FILE ${copyright} ${folder}/${source}.txt)
    file(APPEND ${folder}/versions.txt "Debian's source package ${source}, version ${version}\n")
  endif()
endfunction()
