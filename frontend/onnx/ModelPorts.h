// A graph's inputs and outputs as ports. Their first axis is the rows, which a port leaves out.
#pragma once

#include "frontend/Read.h"
#include "frontend/onnx/Node.h"

namespace onnx {
class GraphProto;
} // namespace onnx

namespace ringsmith::onnx_import {

/// Gives `import` their tensors and the size of a batch.
llvm::SmallVector<circuit::PortAttr> addInputs(Import &import, const onnx::GraphProto &graph,
                                               const ReadOptions &options);

/// The names of the outputs that are kept.
std::vector<std::string> chooseOutputs(const Import &import, const onnx::GraphProto &graph);

/// The port of a tensor that has been computed, and its value.
std::pair<circuit::PortAttr, circ::Term> makeOutput(Import &import, const std::string &name);

} // namespace ringsmith::onnx_import
