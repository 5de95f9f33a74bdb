find_package(CLI11 REQUIRED)

add_executable(ringsmith Compilation.cpp Depfile.cpp Options.cpp Outputs.cpp main.cpp)
target_compile_definitions(ringsmith PRIVATE RINGSMITH_VERSION="${PROJECT_VERSION}")
target_link_libraries(ringsmith PRIVATE ringsmith_codegen ringsmith_explain ringsmith_frontend
                      ringsmith_common ringsmith_passes CLI11::CLI11)
