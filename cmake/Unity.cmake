# Most of a file's compile time goes to its headers, so each target compiles the sources of one folder
# as one unit. Names in unnamed namespaces must therefore differ within a folder. A source with flags
# of its own stays apart, and one with a UNITY_GROUP joins that group.
option(RINGSMITH_UNITY "Compile each folder of a target as one unit" ON)

# ringsmith_unite_folders(DIRECTORY): for every target of DIRECTORY and of those that it has added.
function(ringsmith_unite_folders directory)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(sources ${target} SOURCES)
    get_target_property(apart ${target} RINGSMITH_APART)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    list(LENGTH sources count)
    if(apart OR count LESS 2)
      continue()
    endif()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
                          UNITY_BUILD_RELOCATABLE ON) # For ccache.
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${directory} NORMALIZE)
      cmake_path(IS_PREFIX PROJECT_BINARY_DIR ${source} generated)
      get_source_file_property(group ${source} TARGET_DIRECTORY ${target} UNITY_GROUP)
      if(NOT group AND NOT generated)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
        string(MAKE_C_IDENTIFIER ${folder} group)
        set_source_files_properties(${source} TARGET_DIRECTORY ${target}
                                    PROPERTIES UNITY_GROUP ${group})
      endif()
    endforeach()
  endforeach()
  get_directory_property(children DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    ringsmith_unite_folders(${child})
  endforeach()
endfunction()
