ringsmith_tablegen(ringsmith_exec_generated ExecOps.td
  ExecDialect.h.inc "-gen-dialect-decls" ExecDialect.cpp.inc "-gen-dialect-defs"
  ExecEnums.h.inc "-gen-enum-decls" ExecEnums.cpp.inc "-gen-enum-defs"
  ExecTypes.h.inc "-gen-typedef-decls" ExecTypes.cpp.inc "-gen-typedef-defs"
  ExecAttrs.h.inc "-gen-attrdef-decls" ExecAttrs.cpp.inc "-gen-attrdef-defs"
  ExecOps.h.inc "-gen-op-decls" ExecOps.cpp.inc "-gen-op-defs")
ringsmith_tablegen(ringsmith_steps_generated Steps.td
  ExecInterfaces.h.inc "-gen-attr-interface-decls" ExecInterfaces.cpp.inc "-gen-attr-interface-defs")

add_library(ringsmith_exec_dialect STATIC ExecDialect.cpp Steps.cpp)
add_dependencies(ringsmith_exec_dialect ringsmith_exec_generated ringsmith_steps_generated)
target_link_libraries(ringsmith_exec_dialect PUBLIC ringsmith_number_attr)
