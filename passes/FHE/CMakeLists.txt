add_library(ringsmith_fhe_model STATIC Model/Bgv.cpp Model/Dataflow.cpp Model/KeyPlan.cpp
            Model/MinCut.cpp Model/Noise.cpp Model/Selection.cpp)
target_link_libraries(ringsmith_fhe_model PUBLIC ringsmith_params)

ringsmith_tablegen(ringsmith_fhe_passes_generated Passes.td Passes.h.inc "-gen-pass-decls -name=FHE")

add_library(ringsmith_fhe_passes STATIC CancelSums.cpp Check.cpp CircuitToFHE.cpp Netlists.cpp
            PlaceSwitches.cpp Program.cpp Relinearize.cpp ScheduleNoise.cpp SelectParameters.cpp)
add_dependencies(ringsmith_fhe_passes ringsmith_fhe_passes_generated)
target_link_libraries(ringsmith_fhe_passes PUBLIC ringsmith_circuit_dialect ringsmith_fhe_dialect
                      ringsmith_fhe_model)
