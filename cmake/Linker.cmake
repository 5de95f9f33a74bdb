# Puts the linker beside the runtime, with the start-up files and archives that g++ would give it,
# and stubs of the sysroot's C library. So compiling a circuit needs no other compiler, and a program
# needs nothing of the compiling machine's glibc.
set(system ${RINGSMITH_RUNTIME_DIR}/system)
file(MAKE_DIRECTORY ${RINGSMITH_RUNTIME_DIR}/bin ${system})
file(CREATE_LINK ${RINGSMITH_TOOLCHAIN}/bin/ld.lld ${RINGSMITH_RUNTIME_DIR}/bin/ld.lld SYMBOLIC)

foreach(name IN ITEMS Scrt1.o crti.o crtn.o crtbeginS.o crtendS.o libc_nonshared.a libgcc.a
                      libgcc_eh.a libstdc++.a)
  execute_process(COMMAND ${RINGSMITH_TOOLCHAIN}/bin/g++ -print-file-name=${name}
                  OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  configure_file(${path} ${system}/${name} COPYONLY)
endforeach()

set(script ${PROJECT_SOURCE_DIR}/scripts/stub_library.py)
set(stubs)
foreach(name IN ITEMS libm.so.6 libpthread.so.0 libdl.so.2 librt.so.1 libc.so.6 ld-linux-x86-64.so.2)
  add_custom_command(
    OUTPUT ${system}/${name}.stub
    COMMAND Python3::Interpreter -B ${script} ${RINGSMITH_TOOLCHAIN}/bin
            ${RINGSMITH_SYSROOT}/lib64/${name} ${system}/${name}.stub
    DEPENDS ${script}
    VERBATIM)
  list(APPEND stubs ${system}/${name}.stub)
endforeach()
add_custom_target(glibc-stubs ALL DEPENDS ${stubs})
