#include "passes/FHE/Adopt.h"

#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToFormula.h"
#include "dialects/FHE/FHEOps.h"
#include "runtime/common/files/Header.h"
#include "runtime/common/netlist/PortIndex.h"

#include <queue>

using namespace mlir;

namespace ringsmith::fhe {
namespace {

template <typename Element, typename List>
std::vector<Element> getList(ModuleOp module, StringRef name) {
  const auto list = module->getAttrOfType<List>(name);
  return list ? std::vector<Element>(list.asArrayRef().begin(), list.asArrayRef().end())
              : std::vector<Element>();
}

/// The bits of a vector, or else 0, and the shape. Both are as the port was declared.
using Extents = std::pair<uint32_t, std::vector<uint32_t>>;

Extents extentsOf(const Port &held) {
  const Port port = held.written();
  const bool isVector = port.notation.kind == Notation::Kind::Bits;
  return {!port.number ? port.width : isVector ? port.notation.digits : 0, port.shape};
}

void adoptInputs(ModuleOp module, const Header &stored) {
  std::vector<Port> inputs = circuit::getInputPorts(module);
  std::erase_if(inputs, [](const Port &port) { return port.isPublic; });
  SmallVector<int32_t> limbs;
  SmallVector<double> scales;
  SmallVector<double> noise;
  const bool hasScales = isApproximate(stored.parameters.scheme);
  for (const auto [input, pair] : llvm::zip(inputs, pairPorts(inputs, stored)))
    for (size_t i = 0; i < stored.layout().ciphertexts(input.wires()); ++i) {
      const StoredCiphertext *has =
          pair != nullptr && pair->port.wires() == input.wires() ? &pair->ciphertexts[i] : nullptr;
      const bool isThere = has != nullptr && has->limbs != 0;
      limbs.push_back(has != nullptr ? static_cast<int32_t>(has->limbs) : INT32_MAX);
      scales.push_back(isThere && hasScales ? has->factor.get_d() : 0);
      noise.push_back(isThere ? has->log2Noise : 0);
    }
  Builder builder(module);
  module->setAttr(kInputLimbsAttrName, builder.getDenseI32ArrayAttr(limbs));
  module->setAttr(kInputScalesAttrName, builder.getDenseF64ArrayAttr(scales));
  module->setAttr(kInputNoiseAttrName, builder.getDenseF64ArrayAttr(noise));
  if (stored.parameters.holdsNumbers())
    setCount(module, kLanesAttrName, stored.lanes);
}

} // namespace

std::vector<const EncryptedPort *> pairPorts(const std::vector<Port> &inputs,
                                             const Header &stored) {
  std::vector<const EncryptedPort *> pairs(inputs.size());
  const PortIndex byName(inputs);
  std::map<Extents, std::queue<const EncryptedPort *>> unpaired;
  for (const EncryptedPort &each : stored.ports)
    if (const std::optional<size_t> input = byName.find(each.port.name);
        input && pairs[*input] == nullptr && !inputs[*input].isPublic &&
        extentsOf(inputs[*input]) == extentsOf(each.port))
      pairs[*input] = &each;
    else
      unpaired[extentsOf(each.port)].push(&each);
  for (const auto [input, pair] : llvm::zip(inputs, pairs))
    if (auto &alike = unpaired[extentsOf(input)];
        pair == nullptr && !input.isPublic && !alike.empty()) {
      pair = alike.front();
      alike.pop();
    }
  return pairs;
}

void adoptParameters(ModuleOp module, const Header &stored) {
  if (!stored.promisedBits && circuit::getMaxRows(module) != 0)
    module->setAttr(kUnjoinedAttrName, UnitAttr::get(module.getContext()));
  const bool hasPorts = stored.kind == FileKind::Ciphertext;
  if (stored.gates) {
    // A key remembers its program's batches too, so that their ciphertexts serve each other.
    setCount(module, kBatchRowsAttrName, stored.gates->rows);
    return;
  }
  setParameters(module, stored.parameters, 1);
  module->setAttr(kGivenAttrName, module->removeAttr(kParametersAttrName));
  if (hasPorts)
    adoptInputs(module, stored);
}

void setSpareDepth(ModuleOp module, uint32_t depth) {
  setCount(module, kSpareDepthAttrName, depth);
}

Reuse readReuse(ModuleOp module) {
  Reuse reuse{std::nullopt, getList<uint32_t, DenseI32ArrayAttr>(module, kInputLimbsAttrName),
              getList<double, DenseF64ArrayAttr>(module, kInputScalesAttrName),
              getCount(module, kSpareDepthAttrName), module->hasAttr(kResidentAttrName)};
  if (const auto given = module->getAttrOfType<ParametersAttr>(kGivenAttrName))
    reuse.given = toParameters(given);
  return reuse;
}

void forgetReuse(ModuleOp module) {
  if (module->hasAttr(kGivenAttrName))
    module->setAttr(kStoredAttrName, UnitAttr::get(module.getContext()));
  for (const StringRef name : {kGivenAttrName, kInputLimbsAttrName, kInputScalesAttrName,
                               kSpareDepthAttrName, kResidentAttrName})
    module->removeAttr(name);
}

std::vector<double> getInputNoise(ModuleOp module) {
  return getList<double, DenseF64ArrayAttr>(module, kInputNoiseAttrName);
}

uint32_t getStoredBatchRows(ModuleOp module) { return getCount(module, kBatchRowsAttrName); }

} // namespace ringsmith::fhe
