ringsmith_tablegen(ringsmith_gates_passes_generated Passes.td Passes.h.inc
                   "-gen-pass-decls -name=Gates")

add_library(ringsmith_gates_passes STATIC
  Check.cpp CircuitToGates.cpp GatesToExec.cpp Mappings.cpp Module.cpp)
add_dependencies(ringsmith_gates_passes ringsmith_gates_passes_generated)
target_link_libraries(ringsmith_gates_passes PUBLIC ringsmith_exec_dialect ringsmith_fhe_passes)
