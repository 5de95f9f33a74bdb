ringsmith_tablegen(ringsmith_circuit_generated CircuitOps.td
  CircuitDialect.h.inc "-gen-dialect-decls" CircuitDialect.cpp.inc "-gen-dialect-defs"
  CircuitEnums.h.inc "-gen-enum-decls" CircuitEnums.cpp.inc "-gen-enum-defs"
  CircuitTypes.h.inc "-gen-typedef-decls -typedefs-dialect=circuit"
  CircuitTypes.cpp.inc "-gen-typedef-defs -typedefs-dialect=circuit"
  CircuitAttrs.h.inc "-gen-attrdef-decls -attrdefs-dialect=circuit"
  CircuitAttrs.cpp.inc "-gen-attrdef-defs -attrdefs-dialect=circuit"
  CircuitOps.h.inc "-gen-op-decls" CircuitOps.cpp.inc "-gen-op-defs")

add_library(ringsmith_circuit_dialect STATIC CircuitDialect.cpp CircuitTypes.cpp Doubt.cpp
            Folders.cpp IndexArithmetic.cpp NumberVerifiers.cpp Numbers.cpp Ports.cpp Published.cpp
            ToFormula.cpp ToNetlist.cpp Verifiers.cpp)
add_dependencies(ringsmith_circuit_dialect ringsmith_circuit_generated)
target_link_libraries(ringsmith_circuit_dialect PUBLIC ringsmith_mlir ringsmith_common)
