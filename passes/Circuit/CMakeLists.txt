ringsmith_tablegen(ringsmith_circuit_passes_generated Passes.td Passes.h.inc
                   "-gen-pass-decls -name=Circuit")

add_library(ringsmith_circuit_passes STATIC
  ApproximateMain.cpp ExpandWords.cpp Flatten.cpp Hold.cpp Inline.cpp Layers.cpp NumberModule.cpp
  ReadNumbers.cpp RemoveDeadGates.cpp RewriteNumbers.cpp Samples.cpp ScaledFormula.cpp Simplify.cpp
  SplitNumbers.cpp SplitWires.cpp SynthesizeTables.cpp Thresholds.cpp Unroll.cpp Vectors.cpp
  Wiring.cpp)
add_dependencies(ringsmith_circuit_passes ringsmith_circuit_passes_generated)
target_link_libraries(ringsmith_circuit_passes PUBLIC ringsmith_circuit_dialect ringsmith_model)
