# The component `tools` is a relocatable tree that needs LLVM 22's libraries and linker where they
# were at build time. A wheel adds `carried`, which has copies of them instead.
include(CMakePackageConfigHelpers)

set(tools ringsmith ringsmith-opt ringsmith-translate)
# An RPATH, unlike a RUNPATH, also serves the libraries of the libraries.
set_target_properties(${tools} PROPERTIES
                      INSTALL_RPATH "$ORIGIN/../lib/ringsmith/lib;${LLVM_LIBRARY_DIR}")
foreach(tool IN LISTS tools)
  target_link_options(${tool} PRIVATE LINKER:--disable-new-dtags)
endforeach()
install(TARGETS ${tools} DESTINATION bin COMPONENT tools)
install(DIRECTORY ${RINGSMITH_RUNTIME_DIR} DESTINATION lib COMPONENT tools)
install(DIRECTORY examples docs DESTINATION share/ringsmith COMPONENT tools)
install(FILES README.md LICENSE NOTICE DESTINATION share/ringsmith COMPONENT tools)

write_basic_package_version_file(RingsmithConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/RingsmithConfig.cmake ${PROJECT_BINARY_DIR}/RingsmithConfigVersion.cmake
        DESTINATION lib/cmake/Ringsmith COMPONENT tools)

install(CODE "set(linker \"${LLD}\")\nset(compiler \"$<TARGET_FILE:ringsmith>\")"
        SCRIPT cmake/CarryLibraries.cmake COMPONENT carried EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME ringsmith)
set(CPACK_PACKAGE_CONTACT "The Ringsmith maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Compiler of circuits for encrypted data")
set(CPACK_PACKAGE_DESCRIPTION
    "It turns a boolean or arithmetic circuit into one program that evaluates\nit under homomorphic encryption, on a GPU or a CPU.")
set(CPACK_COMPONENTS_ALL tools)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Yosys is a module for one version of Python.
execute_process(COMMAND /usr/bin/python3 -c "import sys; print(sys.version_info.minor, end='')"
                OUTPUT_VARIABLE minor)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "lld-${LLVM_VERSION_MAJOR}, python3 (>= 3.${minor}), python3 (<< 3.${minor}.99)")
include(CPack)
