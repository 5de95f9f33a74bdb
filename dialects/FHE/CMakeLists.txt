ringsmith_tablegen(ringsmith_fhe_generated FHEOps.td
  FHEDialect.h.inc "-gen-dialect-decls" FHEDialect.cpp.inc "-gen-dialect-defs"
  FHEEnums.h.inc "-gen-enum-decls" FHEEnums.cpp.inc "-gen-enum-defs"
  FHETypes.h.inc "-gen-typedef-decls" FHETypes.cpp.inc "-gen-typedef-defs"
  FHEAttrs.h.inc "-gen-attrdef-decls" FHEAttrs.cpp.inc "-gen-attrdef-defs"
  FHEOps.h.inc "-gen-op-decls" FHEOps.cpp.inc "-gen-op-defs")

add_library(ringsmith_fhe_dialect STATIC FHEDialect.cpp FHEOps.cpp ModuleAttrs.cpp)
add_dependencies(ringsmith_fhe_dialect ringsmith_fhe_generated)
target_link_libraries(ringsmith_fhe_dialect PUBLIC ringsmith_number_attr ringsmith_common)
