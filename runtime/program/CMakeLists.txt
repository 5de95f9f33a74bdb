set_source_files_properties(files/JoinedWires.cpp files/PackedLimbs.cpp
                            PROPERTIES COMPILE_OPTIONS -O3)
# A program must not take this with the rest of its folder.
set_source_files_properties(library/StandardError.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

ringsmith_layer(program
  SOURCES
    BenchCommand.cpp ClearRows.cpp DecryptCommand.cpp DecryptFile.cpp Decryption.cpp
    DeviceChoice.cpp EncryptCommand.cpp Encryption.cpp Engine.cpp EvalCommand.cpp EvalInputs.cpp
    Evaluation.cpp Fit.cpp InfoCommand.cpp InputIndex.cpp InputMatch.cpp KeygenCommand.cpp Keys.cpp
    Main.cpp Program.cpp RandomRows.cpp RowSource.cpp RunCommand.cpp SwitchFit.cpp
    files/CiphertextStream.cpp files/JoinedWires.cpp files/PackedLimbs.cpp files/Records.cpp
    levelled/Decryptor.cpp levelled/Evaluator.cpp levelled/InPlaceInputs.cpp
    levelled/KeptBatches.cpp levelled/Launches.cpp levelled/LevelledEvaluation.cpp
    levelled/LevelledKeys.cpp levelled/Messages.cpp levelled/PortValues.cpp levelled/Results.cpp
    levelled/SelfCheck.cpp levelled/Session.cpp levelled/StagedTransfers.cpp library/Batches.cpp
    library/Boundary.cpp library/Circuit.cpp library/Serving.cpp library/StandardError.cpp
  SOURCES32
    gates/Folder.cpp gates/GateEvaluation.cpp gates/GateKeys.cpp gates/GateSession.cpp
    gates/ResultWires.cpp gates/SwitchCommand.cpp)

# The command line is slow to compile, and the same for both sizes of word.
add_library(ringsmith_command_line OBJECT Options.cpp)
target_link_libraries(ringsmith_command_line PRIVATE CLI11::CLI11)
foreach(runtime IN ITEMS ringsmith_runtime ringsmith_runtime64)
  target_sources(${runtime} PRIVATE $<TARGET_OBJECTS:ringsmith_command_line>)
endforeach()
