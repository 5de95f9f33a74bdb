add_library(ringsmith_gates_model STATIC Choice.cpp GateModel.cpp GateProgram.cpp Once.cpp Schedule.cpp
            SecretPart.cpp tfhe/BootstrapNoise.cpp tfhe/Cover.cpp tfhe/Cuts.cpp
            tfhe/Phase.cpp tfhe/TfheModel.cpp gentry_halevi/GentryHaleviModel.cpp
            gentry_halevi/Recrypts.cpp)
target_link_libraries(ringsmith_gates_model PUBLIC ringsmith_common)
