find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

add_library(ringsmith_driver STATIC Compilation.cpp explain/Dot.cpp explain/Gather.cpp
            explain/Html.cpp explain/Layers.cpp explain/Page.cpp)
set_source_files_properties(Compilation.cpp PROPERTIES UNITY_GROUP tools_ringsmith_explain)
target_link_libraries(ringsmith_driver PUBLIC ringsmith_frontend ringsmith_passes)

add_executable(ringsmith Clients.cpp Depfile.cpp Inspect.cpp Options.cpp Outputs.cpp Progress.cpp
               Serve.cpp main.cpp)
target_compile_definitions(ringsmith PRIVATE RINGSMITH_VERSION="${PROJECT_VERSION}")
target_link_libraries(ringsmith PRIVATE ringsmith_driver ringsmith_tool_support CLI11::CLI11
                      nlohmann_json::nlohmann_json)
