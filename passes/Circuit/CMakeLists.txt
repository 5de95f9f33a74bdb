ringsmith_tablegen(ringsmith_circuit_passes_generated Passes.td Passes.h.inc "-gen-pass-decls")

add_library(ringsmith_number_algorithms STATIC
  numbers/Approximate.cpp numbers/Balance.cpp numbers/Budget.cpp numbers/Errors.cpp
  numbers/Fitter.cpp numbers/Fold.cpp numbers/Functions.cpp numbers/Lattice.cpp
  numbers/LookupTable.cpp numbers/Minimax.cpp numbers/Polynomial.cpp numbers/Precise.cpp
  numbers/Prepare.cpp numbers/Ranges.cpp numbers/Samples.cpp numbers/Totals.cpp numbers/Traced.cpp
  numbers/Univariate.cpp)
find_library(MPFR_ARCHIVE libmpfr.a REQUIRED)
add_library(ringsmith_mpfr STATIC IMPORTED GLOBAL)
set_target_properties(ringsmith_mpfr PROPERTIES IMPORTED_LOCATION ${MPFR_ARCHIVE}
                                                INTERFACE_LINK_LIBRARIES ${GMP_ARCHIVE})
target_link_libraries(ringsmith_number_algorithms PUBLIC ringsmith_common
                      PRIVATE ringsmith_mpfr)

add_library(ringsmith_circuit_passes STATIC
  ApproximateMain.cpp Inline.cpp NumberModule.cpp Pipelines.cpp ReadNumbers.cpp RemoveDeadGates.cpp
  RewriteNumbers.cpp Simplify.cpp SplitNumbers.cpp SplitWires.cpp SynthesizeTables.cpp Unroll.cpp
  Wiring.cpp
  tables/NormalForm.cpp tables/ProductCover.cpp tables/Search.cpp tables/Synthesis.cpp)
add_dependencies(ringsmith_circuit_passes ringsmith_circuit_passes_generated)
target_link_libraries(ringsmith_circuit_passes PUBLIC ringsmith_circuit_dialect
                      PRIVATE ringsmith_number_algorithms)
