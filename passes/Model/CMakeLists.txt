# Plain C++ with no MLIR, so that it is optimized in full and quick to build and to test.
find_library(CADICAL_LIBRARY cadical REQUIRED)
find_library(MPFR_LIBRARY mpfr REQUIRED)

add_library(ringsmith_model STATIC
  Target.cpp exact/Arithmetic.cpp exact/BitArithmetic.cpp exact/Digits.cpp exact/HoldAsReals.cpp
  exact/HoldInBits.cpp exact/HoldInDigits.cpp exact/InputTables.cpp exact/Lowering.cpp
  exact/NumberArithmetic.cpp exact/Source.cpp exact/Steps.cpp exact/Tournament.cpp exact/Words.cpp
  gates/Choice.cpp gates/Fold.cpp gates/GateModel.cpp gates/GateProgram.cpp gates/Once.cpp
  gates/Schedule.cpp gates/SecretPart.cpp gates/gentry_halevi/GentryHaleviModel.cpp
  gates/gentry_halevi/Recrypts.cpp gates/tfhe/BootstrapNoise.cpp gates/tfhe/Counters.cpp
  gates/tfhe/Cover.cpp gates/tfhe/Cuts.cpp gates/tfhe/Phase.cpp gates/tfhe/TfheModel.cpp
  levelled/ApproximateOutputs.cpp levelled/Bgv.cpp levelled/BootstrapPlacement.cpp
  levelled/Chain.cpp levelled/Ckks.cpp levelled/Dataflow.cpp levelled/Decomposition.cpp
  levelled/ExactOutputs.cpp levelled/GradedChain.cpp levelled/IntegerSchemes.cpp
  levelled/KeyPlan.cpp levelled/LookupCost.cpp levelled/MinCut.cpp levelled/Noise.cpp
  levelled/Ntru.cpp levelled/NumberAnalysis.cpp levelled/NumberCost.cpp
  levelled/NumberSelection.cpp levelled/PlainModulus.cpp levelled/PowerOfTwo.cpp levelled/Reuse.cpp
  levelled/RingModel.cpp levelled/RotationGroups.cpp levelled/Selection.cpp
  levelled/TargetSearch.cpp logic/Adders.cpp logic/Balance.cpp logic/Chains.cpp logic/Collapse.cpp
  logic/Compressors.cpp logic/Cuts.cpp logic/Equivalence.cpp logic/Estimate.cpp logic/Graph.cpp
  logic/Recipes.cpp logic/Resubstitute.cpp logic/Search.cpp logic/Sums.cpp numbers/Affine.cpp
  numbers/Approximate.cpp numbers/Balance.cpp numbers/Budget.cpp numbers/Calibrate.cpp
  numbers/Errors.cpp numbers/Exact.cpp numbers/Fitter.cpp numbers/Fold.cpp numbers/Functions.cpp
  numbers/Guards.cpp numbers/InStages.cpp numbers/Iterations.cpp numbers/JoinTensors.cpp
  numbers/Lattice.cpp numbers/LookupTable.cpp numbers/Magnify.cpp numbers/Measure.cpp
  numbers/Minimax.cpp numbers/Polynomial.cpp numbers/Precise.cpp numbers/Prepare.cpp
  numbers/Ranges.cpp numbers/RealBuilder.cpp numbers/SampleRun.cpp numbers/Samples.cpp
  numbers/Sign.cpp numbers/Squarings.cpp numbers/Staged.cpp numbers/Totals.cpp numbers/Traced.cpp
  numbers/Univariate.cpp scheduling/Arena.cpp scheduling/Batching.cpp scheduling/DenseSums.cpp
  scheduling/Placement.cpp tables/NormalForm.cpp tables/ProductCover.cpp tables/Search.cpp
  tables/Synthesis.cpp tensors/ChooseLanes.cpp tensors/Diagonals.cpp tensors/Layout.cpp
  tensors/Layouts.cpp words/GateBuilder.cpp words/WordGates.cpp)
target_link_libraries(ringsmith_model PUBLIC ringsmith_common ${LLVM_LIBRARY}
                      PRIVATE ${MPFR_LIBRARY} ${CADICAL_LIBRARY})
# Its loops over tensors take most of the time of a large model, and -O2 does not vectorize them.
set_source_files_properties(numbers/SampleRun.cpp PROPERTIES COMPILE_OPTIONS -O3)
