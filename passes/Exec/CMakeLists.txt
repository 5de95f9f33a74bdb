ringsmith_tablegen(ringsmith_exec_passes_generated Passes.td Passes.h.inc
                   "-gen-pass-decls -name=Exec")

add_library(ringsmith_exec_passes STATIC
  Batch.cpp CanonicalOrder.cpp Dependence.cpp ExecToLLVM.cpp FHEToExec.cpp Fuse.cpp KernelShape.cpp
  LowerKernel.cpp LowerNumbers.cpp Lowering.cpp PlanBuffers.cpp Regions.cpp Rematerialize.cpp
  Tasks.cpp)
add_dependencies(ringsmith_exec_passes ringsmith_exec_passes_generated)
target_link_libraries(ringsmith_exec_passes PUBLIC ringsmith_exec_dialect ringsmith_fhe_passes)
