add_library(ringsmith_params STATIC params/Parameters.cpp params/Primes.cpp params/Ring.cpp
                                    params/Security.cpp)

add_library(ringsmith_ring STATIC ring/Conversion.cpp ring/Twiddles.cpp)
target_link_libraries(ringsmith_ring PUBLIC ringsmith_params)

find_package(nlohmann_json 3.11 REQUIRED)

add_library(ringsmith_netlist STATIC netlist/Netlist.cpp)

add_library(ringsmith_manifest STATIC manifest/Footprint.cpp manifest/Manifest.cpp)
target_link_libraries(ringsmith_manifest PUBLIC ringsmith_netlist ringsmith_params
                      PRIVATE nlohmann_json::nlohmann_json)

add_library(ringsmith_io STATIC io/AtomicFile.cpp io/Csv.cpp io/InputFile.cpp io/ParseRows.cpp
                                io/Rows.cpp)
target_link_libraries(ringsmith_io PUBLIC ringsmith_netlist)
