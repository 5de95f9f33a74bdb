find_package(BISON 3.8 REQUIRED)
find_package(FLEX REQUIRED)
foreach(tool IN ITEMS BISON FLEX) # Otherwise they look for m4 on the PATH.
  list(PREPEND ${tool}_EXECUTABLE ${CMAKE_COMMAND} -E env M4=${RINGSMITH_TOOLCHAIN}/bin/m4)
endforeach()
find_package(Protobuf REQUIRED CONFIG)
find_package(ONNX REQUIRED)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/circ)
file(MAKE_DIRECTORY ${generated})
bison_target(grammar circ/Grammar.y ${generated}/Grammar.cpp DEFINES_FILE ${generated}/Grammar.h
             COMPILE_FLAGS "-Wall -Werror --no-lines") # Its paths would defeat ccache.
flex_target(scanner circ/Scanner.l ${generated}/Scanner.cpp)
add_flex_bison_dependency(scanner grammar)

# scripts/setup.sh installs Yosys itself beside this.
configure_file(verilog/run_yosys.py ${RINGSMITH_RUNTIME_DIR}/yosys/run_yosys.py COPYONLY)
file(CREATE_LINK ${Python3_EXECUTABLE} ${RINGSMITH_RUNTIME_DIR}/bin/python SYMBOLIC)

add_library(ringsmith_frontend STATIC
  Read.cpp Source.cpp
  bristol/Header.cpp bristol/Reader.cpp bristol/Writer.cpp
  netlist/Aiger.cpp netlist/Bench.cpp netlist/Blif.cpp netlist/Cells.cpp netlist/Cover.cpp
  netlist/Draft.cpp netlist/Eqn.cpp netlist/Lines.cpp netlist/Pla.cpp netlist/Readers.cpp
  netlist/Slp.cpp
  verilog/Cut.cpp verilog/Files.cpp verilog/Netlist.cpp verilog/Outline.cpp
  verilog/Selectors.cpp verilog/Tables.cpp verilog/Verilog.cpp verilog/Words.cpp verilog/Yosys.cpp
  circ/Arithmetic.cpp circ/Ast.cpp circ/Builtins.cpp circ/Declarations.cpp
  circ/ElementRanges.cpp circ/Emitter.cpp
  circ/ExactOperators.cpp circ/Expressions.cpp circ/NumberBuiltins.cpp circ/NumberOperators.cpp
  circ/Operators.cpp circ/Ordering.cpp circ/Program.cpp circ/RealFunctions.cpp circ/Scope.cpp
  circ/Sequences.cpp circ/Statements.cpp circ/TensorBuiltins.cpp circ/Tensors.cpp circ/Term.cpp
  circ/Text.cpp circ/Types.cpp circ/Weights.cpp circ/Windows.cpp
  onnx/Classical.cpp onnx/Comparisons.cpp onnx/Constants.cpp onnx/Elementwise.cpp
  onnx/FixedPoint.cpp onnx/Forest.cpp onnx/Indexing.cpp onnx/Layers.cpp onnx/ModelPorts.cpp
  onnx/Node.cpp onnx/Reader.cpp onnx/Reductions.cpp onnx/Scalars.cpp onnx/Shapes.cpp
  onnx/Tensor.cpp onnx/Trees.cpp onnx/WholeTensors.cpp
  ${BISON_grammar_OUTPUTS} ${FLEX_scanner_OUTPUTS})
target_link_libraries(ringsmith_frontend PUBLIC ringsmith_circuit_dialect
                      PRIVATE ringsmith_common ringsmith_process ONNX::onnx_proto
                              $<LINK_ONLY:protobuf::libprotobuf>)
