#include "passes/Circuit/Samples.h"

#include "dialects/Circuit/Ports.h"
#include "runtime/common/netlist/Evaluate.h"

#include "mlir/IR/Builders.h"

using namespace mlir;

namespace ringsmith {

void setSamples(ModuleOp module, const NumberRows &rows) {
  std::vector<double> values;
  values.reserve(rows.count() * rows.wires());
  for (size_t row = 0; row < rows.count(); ++row)
    llvm::transform(rows.row(row), std::back_inserter(values), toDouble);
  module->setAttr(circuit::kSamplesAttrName, Builder(module).getDenseF64ArrayAttr(values));
}

numbers::SampleRows getSamples(ModuleOp module) {
  const auto values = module->getAttrOfType<DenseF64ArrayAttr>(circuit::kSamplesAttrName);
  size_t wires = 0;
  for (const Port &port : circuit::getInputPorts(module))
    wires += circuit::holdsThresholds(port) ? 0 : port.elements();
  if (!values || wires == 0)
    return {};
  const auto thresholds = module->getAttrOfType<DenseI64ArrayAttr>(circuit::kThresholdsAttrName);
  numbers::SampleRows rows{values.size() / wires, {}};
  for (size_t row = 0; row < rows.count; ++row) {
    llvm::append_range(rows.values, values.asArrayRef().slice(row * wires, wires));
    for (const int64_t key : thresholds ? thresholds.asArrayRef() : ArrayRef<int64_t>())
      rows.values.push_back(static_cast<double>(key));
  }
  return rows;
}

} // namespace ringsmith
