ringsmith_tablegen(ringsmith_circuit_passes_generated Passes.td Passes.h.inc "-gen-pass-decls")

add_library(ringsmith_circuit_passes STATIC
  Inline.cpp Pipelines.cpp RemoveDeadGates.cpp Simplify.cpp SplitWires.cpp SynthesizeTables.cpp
  Unroll.cpp Wiring.cpp
  tables/NormalForm.cpp tables/ProductCover.cpp tables/Search.cpp tables/Synthesis.cpp)
add_dependencies(ringsmith_circuit_passes ringsmith_circuit_passes_generated)
target_link_libraries(ringsmith_circuit_passes PUBLIC ringsmith_circuit_dialect)
