# Registers the lit suite, test/lit.cfg.py, with ctest.
find_program(LIT lit REQUIRED)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/test/lit.site.cfg.py CONTENT [[
config.ringsmith_source = "@PROJECT_SOURCE_DIR@"
config.ringsmith_build = "@PROJECT_BINARY_DIR@"
config.ringsmith_has_cuda = "@RINGSMITH_HAS_CUDA@" == "ON"
config.nvcc = "@CMAKE_CUDA_COMPILER@"
config.toolchain = "@RINGSMITH_TOOLCHAIN@"
config.sysroot = "@RINGSMITH_SYSROOT@"
lit_config.load_config(config, "@PROJECT_SOURCE_DIR@/test/lit.cfg.py")
]] @ONLY)
add_test(NAME lit COMMAND ${LIT} --verbose --show-unsupported ${PROJECT_BINARY_DIR}/test)
set_tests_properties(lit PROPERTIES RUN_SERIAL ON TIMEOUT 7200)
