# All of the runtime that the compiler may use. It serves both sizes of word, and depends on neither.
add_library(ringsmith_common STATIC
  support/Cancellation.cpp support/HostMemory.cpp support/Notes.cpp support/Progress.cpp
  params/GateParameters.cpp params/GentryHalevi.cpp params/Lookup.cpp params/Parameters.cpp
  params/PrimePool.cpp params/Primes.cpp params/Ring.cpp params/Security.cpp
  params/SlotSwitching.cpp params/Torus.cpp params/TorusPacking.cpp params/TorusTimes.cpp
  params/Unsafe.cpp
  params/bootstrap/Choice.cpp params/bootstrap/EvalMod.cpp params/bootstrap/Plan.cpp
  params/bootstrap/Precision.cpp params/bootstrap/Resources.cpp
  netlist/Dates.cpp netlist/Evaluate.cpp netlist/LinearMap.cpp netlist/Netlist.cpp
  netlist/Notation.cpp netlist/NumberText.cpp netlist/PortForm.cpp netlist/PortText.cpp
  netlist/Stages.cpp netlist/Tensors.cpp
  manifest/Footprint.cpp manifest/Manifest.cpp
  io/AtomicFile.cpp io/Cells.cpp io/Columns.cpp io/Csv.cpp io/CsvStream.cpp io/CsvTable.cpp
  io/InputFile.cpp io/Matrix.cpp io/NumberRows.cpp io/Numeral.cpp io/ParseRows.cpp io/Parts.cpp
  io/Reference.cpp io/RowTable.cpp io/Rows.cpp io/Simulate.cpp
  arrays/ArrayTable.cpp arrays/ArrayWriter.cpp arrays/Elements.cpp arrays/Npy.cpp arrays/Zip.cpp
  files/Contents.cpp files/Header.cpp files/Migration.cpp files/PackedBits.cpp
  files/RecordFile.cpp)
target_link_libraries(ringsmith_common PUBLIC ${GMP_ARCHIVE} ${XXHASH_ARCHIVE} ${ZLIB_ARCHIVE}
                      PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(netlist/LinearMap.cpp PROPERTIES COMPILE_OPTIONS -O3)
