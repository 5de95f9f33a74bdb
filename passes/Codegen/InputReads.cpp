#include "passes/Codegen/InputReads.h"

#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToFormula.h"
#include "dialects/Exec/ExecOps.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace ringsmith {
namespace {

/// Follows the polynomials of the inputs through the arena. A value is always read at the offset at
/// which it was written, so only a write to that offset ends it.
class ReadTracer {
public:
  ReadTracer(ModuleOp planned, const Manifest &manifest)
      : manifest(manifest), isRefused(manifest.inputs.size()) {
    for (func::FuncOp function : planned.getOps<func::FuncOp>())
      if (function->hasAttr(exec::kKernelAttrName))
        kernelResults.push_back(function.getNumResults());
    const std::vector<bool> isUniform = circuit::findUniformInputs(planned, manifest.lanes);
    for (const auto [input, place] : llvm::enumerate(manifest.inputs))
      for (uint32_t k = 0; k < 2 && place.limbs != 0 && !isUniform[input]; ++k)
        held[place.polys[k].offset] = {static_cast<uint32_t>(2 * input + k), false};
  }

  void visit(uint32_t number, exec::LaunchOp launch) {
    const auto pointwise = dyn_cast<exec::PointwiseAttr>(launch.getStep());
    const bool transforms = isa<exec::ToNttAttr>(launch.getStep());
    const size_t results = pointwise ? kernelResults[pointwise.getKernel()]
                                     : launch.getStep().signature().results.value();
    const uint32_t arity = pointwise ? manifest.kernels[pointwise.getKernel()].arity : 1;
    for (uint32_t instance = 0; instance < launch.getCount(); ++instance) {
      const ArrayRef<int32_t> row = launch.row(instance);
      std::optional<Held> made;
      for (const auto [position, offset] : llvm::enumerate(row.drop_back(results)))
        if (const auto found = held.find(offset); found != held.end()) {
          const auto [poly, isTransformed] = found->second;
          if (isTransformed ? !pointwise : !transforms)
            isRefused[poly / 2] = true;
          reads.push_back({number, static_cast<uint32_t>(instance * arity + position), poly});
          made = {poly, true};
        }
      for (const int32_t offset : row.take_back(results))
        held.erase(offset);
      if (transforms && made)
        held[row.back()] = *made;
    }
  }

  std::vector<InputRead> finish() && {
    for (const CiphertextPlace &output : manifest.outputs)
      for (const Place poly : output.polys)
        if (const auto found = held.find(poly.offset); found != held.end())
          isRefused[found->second.poly / 2] = true;
    std::erase_if(reads, [&](const InputRead &read) { return isRefused[read.poly / 2]; });
    return std::move(reads);
  }

private:
  struct Held {
    uint32_t poly;
    bool isTransformed;
  };

  const Manifest &manifest;
  std::vector<size_t> kernelResults;
  std::map<int64_t, Held> held; ///< By offset.
  std::vector<bool> isRefused;
  std::vector<InputRead> reads;
};

} // namespace

std::vector<InputRead> findInputReads(ModuleOp planned, const Manifest &manifest) {
  if (manifest.gates || manifest.hostUnits != 0 || !manifest.parameters.ring.isPowerOfTwo() ||
      !dropsLimbs(manifest.parameters.scheme))
    return {};
  ReadTracer tracer(planned, manifest);
  auto main = planned.lookupSymbol<func::FuncOp>(circuit::kMainName);
  for (const auto [number, launch] : llvm::enumerate(main.getOps<exec::LaunchOp>()))
    if (number >= manifest.onceLaunches)
      tracer.visit(number, launch);
  return std::move(tracer).finish();
}

} // namespace ringsmith
