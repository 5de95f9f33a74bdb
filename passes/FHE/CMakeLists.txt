ringsmith_tablegen(ringsmith_fhe_passes_generated Passes.td Passes.h.inc
                   "-gen-pass-decls -name=FHE")

add_library(ringsmith_fhe_passes STATIC
  Adopt.cpp ApplySelection.cpp CancelSums.cpp Check.cpp CheckNumbers.cpp CircuitToFHE.cpp
  ConvertNumbers.cpp Formulas.cpp LaneBuilder.cpp LaneValues.cpp
  Netlists.cpp NumberProgram.cpp OutputPlanner.cpp
  PackArrays.cpp PackedValues.cpp PlaceBootstraps.cpp PlaceSwitches.cpp Program.cpp Relinearize.cpp ScheduleNoise.cpp SelectNumbers.cpp
  SelectParameters.cpp SpreadRows.cpp TensorValues.cpp)
add_dependencies(ringsmith_fhe_passes ringsmith_fhe_passes_generated)
target_link_libraries(ringsmith_fhe_passes PUBLIC ringsmith_circuit_dialect ringsmith_fhe_dialect
                      ringsmith_model)
