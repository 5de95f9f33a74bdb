add_library(ringsmith_params STATIC params/Parameters.cpp params/Primes.cpp params/Ring.cpp
                                    params/Security.cpp)

add_library(ringsmith_ring STATIC ring/Conversion.cpp ring/Twiddles.cpp)
target_link_libraries(ringsmith_ring PUBLIC ringsmith_params)
