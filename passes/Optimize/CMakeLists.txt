find_library(CADICAL_ARCHIVE libcadical.a REQUIRED)

# Plain C++ on LLVM's containers, so that it is optimized in full and quick to build.
add_library(ringsmith_logic STATIC
  Logic/Adders.cpp Logic/Balance.cpp Logic/Chains.cpp Logic/Collapse.cpp Logic/Compressors.cpp
  Logic/Cuts.cpp Logic/Equivalence.cpp Logic/Estimate.cpp Logic/Graph.cpp Logic/Recipes.cpp
  Logic/Resubstitute.cpp Logic/Search.cpp Logic/Sums.cpp)
target_include_directories(ringsmith_logic SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_link_libraries(ringsmith_logic PUBLIC ringsmith_common LLVM
                      PRIVATE ringsmith_fhe_model ${CADICAL_ARCHIVE})

ringsmith_tablegen(ringsmith_optimize_passes_generated Passes.td Passes.h.inc
                   "-gen-pass-decls -name=Optimize")

add_library(ringsmith_optimize_passes STATIC ChooseTables.cpp Optimize.cpp PredictCost.cpp)
add_dependencies(ringsmith_optimize_passes ringsmith_optimize_passes_generated)
target_link_libraries(ringsmith_optimize_passes PUBLIC ringsmith_circuit_passes ringsmith_fhe_passes
                      PRIVATE ringsmith_exec_passes ringsmith_gates_model ringsmith_logic)
