add_library(ringsmith_fhe_model STATIC Model/Bgv.cpp Model/Dataflow.cpp Model/KeyPlan.cpp
            Model/MinCut.cpp Model/Noise.cpp Model/PrimePool.cpp Model/Selection.cpp
            Model/Chain.cpp Model/Ckks.cpp Model/IntegerSchemes.cpp Model/NumberAnalysis.cpp
            Model/NumberCost.cpp Model/NumberSelection.cpp Model/PlainModulus.cpp Model/PowerOfTwo.cpp
            Model/Reuse.cpp Model/LaneBuilder.cpp Model/PackArrays.cpp Model/SpreadRows.cpp
            Model/LookupCost.cpp Model/Ntru.cpp Model/Scheme.cpp Model/ApproximateOutputs.cpp
            Model/ExactOutputs.cpp)
target_link_libraries(ringsmith_fhe_model PUBLIC ringsmith_common)

ringsmith_tablegen(ringsmith_fhe_passes_generated Passes.td Passes.h.inc "-gen-pass-decls -name=FHE")

add_library(ringsmith_fhe_passes STATIC CancelSums.cpp Check.cpp CircuitToFHE.cpp Netlists.cpp
            PlaceSwitches.cpp Program.cpp Relinearize.cpp ScheduleNoise.cpp SelectParameters.cpp
            ApplySelection.cpp CheckNumbers.cpp ChooseLayout.cpp ConvertNumbers.cpp Formulas.cpp
            Adopt.cpp NumberProgram.cpp OutputPlanner.cpp PredictNumbers.cpp SelectNumbers.cpp)
add_dependencies(ringsmith_fhe_passes ringsmith_fhe_passes_generated)
target_link_libraries(ringsmith_fhe_passes PUBLIC ringsmith_circuit_dialect ringsmith_fhe_dialect
                      ringsmith_fhe_model)
