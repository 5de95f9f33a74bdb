#pragma once

#include <map>
#include <string>

namespace ringsmith {

enum class Format { Circ, Bristol, Blif, Aiger, Eqn, Slp, Bench, Pla, Verilog, Mlir, Onnx };

/// As `--format` spells them.
inline const std::map<std::string, Format> kFormats = {
    {"circ", Format::Circ},   {"bristol", Format::Bristol}, {"blif", Format::Blif},
    {"aiger", Format::Aiger}, {"eqn", Format::Eqn},         {"slp", Format::Slp},
    {"bench", Format::Bench}, {"pla", Format::Pla},         {"verilog", Format::Verilog},
    {"mlir", Format::Mlir},   {"onnx", Format::Onnx}};

} // namespace ringsmith
