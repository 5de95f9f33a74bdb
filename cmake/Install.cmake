# An installation is a tree that can be moved, and needs only glibc. The .deb and the wheel hold it.
include(CMakePackageConfigHelpers)

set(tools ringsmith ringsmith-opt ringsmith-translate)
foreach(tool IN LISTS tools)
  target_link_options(${tool} PRIVATE LINKER:--disable-new-dtags)
endforeach()
install(TARGETS ${tools} DESTINATION bin)
# Its `bin` holds links into the toolchain.
install(DIRECTORY ${RINGSMITH_RUNTIME_DIR} DESTINATION lib REGEX "/ringsmith/bin$" EXCLUDE)
install(DIRECTORY examples docs DESTINATION share/ringsmith)
install(FILES README.md LICENSE NOTICE DESTINATION share/ringsmith)
install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${Python3_EXECUTABLE} -IB
  \"${PROJECT_SOURCE_DIR}/scripts/carry.py\" ${RINGSMITH_TOOLCHAIN}
  \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}\" ${tools})")

write_basic_package_version_file(RingsmithConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/RingsmithConfig.cmake ${PROJECT_BINARY_DIR}/RingsmithConfigVersion.cmake
        DESTINATION lib/cmake/Ringsmith)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME ringsmith)
set(CPACK_PACKAGE_CONTACT "The Ringsmith maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Compiler of circuits for encrypted data")
set(CPACK_PACKAGE_DESCRIPTION
    "It turns a boolean or arithmetic circuit into one program that evaluates\nit under homomorphic encryption, on a GPU or a CPU.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE amd64)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.28)")
include(CPack)
