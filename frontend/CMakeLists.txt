add_library(ringsmith_frontend STATIC Read.cpp Source.cpp bristol/Header.cpp bristol/Lines.cpp
            bristol/Reader.cpp)
target_link_libraries(ringsmith_frontend PUBLIC ringsmith_circuit_dialect)
