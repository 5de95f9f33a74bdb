add_library(ringsmith_exec_model STATIC Model/Arena.cpp Model/Batching.cpp Model/DenseSums.cpp
            Model/Placement.cpp)

ringsmith_tablegen(ringsmith_exec_passes_generated Passes.td Passes.h.inc "-gen-pass-decls -name=Exec")

add_library(ringsmith_exec_passes STATIC Batch.cpp CanonicalOrder.cpp ExecToLLVM.cpp FHEToExec.cpp Fuse.cpp
            Dependence.cpp KernelShape.cpp Lowering.cpp LowerKernel.cpp LowerNumbers.cpp
            PlanBuffers.cpp Regions.cpp Tasks.cpp)
add_dependencies(ringsmith_exec_passes ringsmith_exec_passes_generated)
target_link_libraries(ringsmith_exec_passes PUBLIC ringsmith_exec_dialect ringsmith_exec_model
                      ringsmith_fhe_passes ringsmith_common)
