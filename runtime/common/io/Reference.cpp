#include "runtime/common/io/Reference.h"

#include "runtime/common/io/Parts.h"
#include "runtime/common/netlist/RangeCheck.h"
#include "runtime/common/support/Error.h"

namespace ringsmith {

NumberRows throughReference(const Manifest &manifest, const NumberRows &inputs) {
  if (manifest.referenceKind == ReferenceKind::None)
    throw Error(Status::BadInput, "at this stage the circuit takes values from row to row, and "
                                  "cannot be evaluated in the clear; start from its source");
  if (manifest.referenceKind == ReferenceKind::Written)
    return inputs.through(manifest.referenceFormula, manifest.maxRows);
  const PartRows parts(inputs, manifest.inputPorts);
  if (manifest.referenceFormula.nodes.empty())
    return joinParts(parts.toBits().through(manifest.reference), manifest.outputPorts);
  return joinParts(parts.toNumbers().through(manifest.referenceFormula, manifest.maxRows),
                   withoutCheck(manifest.outputPorts));
}

} // namespace ringsmith
