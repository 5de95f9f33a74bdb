ringsmith_tablegen(ringsmith_select_passes_generated Passes.td Passes.h.inc
                   "-gen-pass-decls -name=Select")

add_library(ringsmith_select_passes STATIC
  Advice.cpp ChooseCarries.cpp ChooseFamily.cpp ChooseForms.cpp ChooseLayout.cpp ChooseRing.cpp
  ChooseTables.cpp FileBytes.cpp LaunchTimes.cpp Lowerings.cpp Optimize.cpp PredictCost.cpp
  Predictor.cpp)
add_dependencies(ringsmith_select_passes ringsmith_select_passes_generated)
target_link_libraries(ringsmith_select_passes PUBLIC ringsmith_circuit_passes ringsmith_exec_passes
                      ringsmith_gates_passes)
