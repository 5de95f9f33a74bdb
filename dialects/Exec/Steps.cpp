// What each step reads, needs, costs and calls.
#include "dialects/Exec/ExecTypes.h"
#include "runtime/common/abi/ringsmith_runtime.h"
#include "runtime/common/manifest/Manifest.h"

#include <bit>

using namespace mlir;

namespace ringsmith::exec {
namespace {

using Turn = StepTraits::Turn;
using Offsets = ArrayRef<int32_t>;
using Keys = SmallVector<uint32_t>;
using EmitError = function_ref<InFlightDiagnostic()>;

constexpr Form kCoeff = Form::Coefficients;
constexpr uint32_t kScratchOffset = 0;

LogicalResult requireKept(EmitError emitError, bool isValid, uint32_t limbs, uint32_t kept) {
  if (isValid && kept > 0)
    return success();
  return emitError() << "cannot keep " << kept << " of " << limbs << " limbs";
}

Keys listKeys(DenseI32ArrayAttr keys) { return llvm::to_vector_of<uint32_t>(keys.asArrayRef()); }

SmallVector<int32_t> pairKeys(DenseI32ArrayAttr keys, Offsets keysAt) {
  SmallVector<int32_t> pairs;
  for (const auto [key, at] : llvm::zip_equal(keys.asArrayRef(), keysAt))
    pairs.append({key, at});
  return pairs;
}

Work inverseTransform(uint32_t limbs) { return {.transforms = limbs, .moves = 3.0 * limbs}; }

Work relinearization(uint32_t limbs, uint32_t special, bool startsInNtt) {
  return {.keySwitches = 1, .keyBasis = {limbs, special}, .startsInNtt = startsInNtt};
}

template <typename Step>
RuntimeCall callRelinearize(StringRef function, Step step, Offsets keysAt) {
  return {function,
          {step.getLimbs(), step.getKept(), step.getSpecial(), step.getKey(),
           static_cast<uint32_t>(keysAt[0]), kScratchOffset}};
}

} // namespace

Signature PointwiseAttr::signature() const { return {}; }
StepTraits PointwiseAttr::traits() const { return {Turn::Pointwise, false}; }
Work PointwiseAttr::work(Offsets row) const {
  return {.moves = static_cast<double>(row.size()) * getLimbs() * getUnits()};
}
RuntimeCall PointwiseAttr::call(Offsets) const {
  return {"rs_pointwise", {getLimbs(), getKernel()}};
}

Signature MatrixAttr::signature() const {
  return {.operands = getInputs(),
          .results = getOutputs(),
          .weights = size_t{getInputs()} * getOutputs()};
}
StepTraits MatrixAttr::traits() const { return {Turn::Pointwise, false}; }
Work MatrixAttr::work(Offsets row) const {
  constexpr double kProductsInOneLoad = 48;
  return {.moves = getLimbs() * (static_cast<double>(row.size()) +
                                 getInputs() / kProductsInOneLoad * getOutputs())};
}
RuntimeCall MatrixAttr::call(Offsets) const {
  return {"rs_matrix", {getLimbs(), getInputs(), getOutputs()}};
}

Signature ToNttAttr::signature() const { return {1, kCoeff, 1, Form::Ntt}; }
StepTraits ToNttAttr::traits() const { return {Turn::Transform}; }
Work ToNttAttr::work(Offsets) const { return {.transforms = getLimbs()}; }
RuntimeCall ToNttAttr::call(Offsets) const { return {"rs_to_ntt", {getLimbs()}}; }

Signature ToCoefficientsAttr::signature() const { return {1, Form::Product, 1, kCoeff}; }
uint32_t ToCoefficientsAttr::scratchUnits(const Parameters &parameters) const {
  return parameters.ring.nttUnits() * getLimbs();
}
Work ToCoefficientsAttr::work(Offsets) const { return inverseTransform(getLimbs()); }
RuntimeCall ToCoefficientsAttr::call(Offsets) const {
  return {"rs_to_coefficients", {getLimbs(), kScratchOffset}};
}

LogicalResult ModSwitchAttr::verify(EmitError emitError, uint32_t limbs, uint32_t kept) {
  return requireKept(emitError, kept < limbs, limbs, kept);
}
Signature ModSwitchAttr::signature() const { return {1, kCoeff, 1, kCoeff}; }
StepTraits ModSwitchAttr::traits() const { return {Turn::ModSwitch, false}; }
Work ModSwitchAttr::work(Offsets) const { return {.moves = 2.0 * getLimbs()}; }
RuntimeCall ModSwitchAttr::call(Offsets) const {
  return {"rs_mod_switch", {getLimbs(), getKept()}};
}

LogicalResult RelinearizeAttr::verify(EmitError emitError, uint32_t limbs, uint32_t kept, uint32_t,
                                      uint32_t) {
  return requireKept(emitError, kept <= limbs, limbs, kept);
}
Signature RelinearizeAttr::signature() const { return {3, Form::Product, 2, kCoeff}; }
Keys RelinearizeAttr::usedKeys() const { return {getKey()}; }
uint32_t RelinearizeAttr::scratchUnits(const Parameters &parameters) const {
  return keySwitchScratchUnits(parameters.ring, parameters.keys[getKey()],
                               {getLimbs(), getSpecial()});
}
Work RelinearizeAttr::work(Offsets) const {
  return relinearization(getLimbs(), getSpecial(), true);
}
RuntimeCall RelinearizeAttr::call(Offsets keysAt) const {
  return callRelinearize("rs_relinearize", *this, keysAt);
}

LogicalResult RelinearizeNttAttr::verify(EmitError emitError, uint32_t limbs, uint32_t kept,
                                         uint32_t, uint32_t) {
  return requireKept(emitError, kept <= limbs, limbs, kept);
}
Signature RelinearizeNttAttr::signature() const { return {3, Form::Product, 2, Form::Ntt}; }
Keys RelinearizeNttAttr::usedKeys() const { return {getKey()}; }
uint32_t RelinearizeNttAttr::scratchUnits(const Parameters &parameters) const {
  return keySwitchScratchUnits(parameters.ring, parameters.keys[getKey()],
                               {getLimbs(), getSpecial()});
}
Work RelinearizeNttAttr::work(Offsets) const {
  return relinearization(getLimbs(), getSpecial(), true);
}
RuntimeCall RelinearizeNttAttr::call(Offsets keysAt) const {
  return callRelinearize("rs_relinearize_ntt", *this, keysAt);
}

LogicalResult RelinearizeSingleAttr::verify(EmitError emitError, uint32_t limbs, uint32_t kept,
                                            uint32_t, uint32_t) {
  return requireKept(emitError, kept <= limbs, limbs, kept);
}
Signature RelinearizeSingleAttr::signature() const { return {1, Form::Product, 1, kCoeff}; }
Keys RelinearizeSingleAttr::usedKeys() const { return {getKey()}; }
uint32_t RelinearizeSingleAttr::scratchUnits(const Parameters &parameters) const {
  return keySwitchScratchUnits(parameters.ring, parameters.keys[getKey()],
                               {getLimbs(), getSpecial()});
}
Work RelinearizeSingleAttr::work(Offsets) const {
  return relinearization(getLimbs(), getSpecial(), true);
}
RuntimeCall RelinearizeSingleAttr::call(Offsets keysAt) const {
  return callRelinearize("rs_relinearize_single", *this, keysAt);
}

Signature RelinearizeCoefficientsAttr::signature() const { return {3, kCoeff, 2, kCoeff}; }
Keys RelinearizeCoefficientsAttr::usedKeys() const { return {getKey()}; }
uint32_t RelinearizeCoefficientsAttr::scratchUnits(const Parameters &parameters) const {
  return sharedSwitchScratchUnits(parameters.keys[getKey()], {getLimbs(), getSpecial()}, 1);
}
Work RelinearizeCoefficientsAttr::work(Offsets) const {
  return relinearization(getLimbs(), getSpecial(), false);
}
RuntimeCall RelinearizeCoefficientsAttr::call(Offsets keysAt) const {
  return {"rs_relinearize_coefficients",
          {getLimbs(), getSpecial(), getKey(), static_cast<uint32_t>(keysAt[0]), kScratchOffset}};
}

LogicalResult RotateAttr::verify(EmitError emitError, uint32_t, uint32_t, DenseI32ArrayAttr keys) {
  return keys.empty() ? emitError() << "a rotation needs a key" : success();
}
Signature RotateAttr::signature() const { return {2, kCoeff, 2 * getKeys().size(), kCoeff}; }
Keys RotateAttr::usedKeys() const { return listKeys(getKeys()); }
uint32_t RotateAttr::scratchUnits(const Parameters &parameters) const {
  return sharedSwitchScratchUnits(parameters.keys[getKeys()[0]], {getLimbs(), getSpecial()},
                                  getKeys().size());
}
Work RotateAttr::work(Offsets) const {
  const auto count = static_cast<uint32_t>(getKeys().size());
  return {.keySwitches = count, .keyBasis = {getLimbs(), getSpecial()}, .rotations = count};
}
RuntimeCall RotateAttr::call(Offsets keysAt) const {
  return {"rs_rotate",
          {getLimbs(), getSpecial(), static_cast<uint32_t>(keysAt.size()), kScratchOffset},
          pairKeys(getKeys(), keysAt)};
}

LogicalResult AddRotationsAttr::verify(EmitError emitError, uint32_t limbs, uint32_t special,
                                       uint32_t, DenseI32ArrayAttr keys) {
  return RotateAttr::verify(emitError, limbs, special, keys);
}
Signature AddRotationsAttr::signature() const { return {2, kCoeff, 2, kCoeff}; }
Keys AddRotationsAttr::usedKeys() const { return listKeys(getKeys()); }
uint32_t AddRotationsAttr::scratchUnits(const Parameters &parameters) const {
  return hoistingScratchUnits(parameters.keys[getKeys()[0]], getLimbs(), 1);
}
Work AddRotationsAttr::work(Offsets) const {
  const auto count = static_cast<uint32_t>(getKeys().size());
  const uint32_t wide = getLimbs() + getSpecial();
  return {.transforms = getLimbs() + (getDigits() + 2) * wide,
          .moves = (2.0 * count * getDigits() + 8) * wide,
          .rotations = count,
          .kernels = 6};
}
RuntimeCall AddRotationsAttr::call(Offsets keysAt) const {
  return {"rs_add_rotations",
          {getLimbs(), getSpecial(), static_cast<uint32_t>(keysAt.size()), kScratchOffset},
          pairKeys(getKeys(), keysAt)};
}

// BFV's two steps use HPS. docs/performance.md has its time beside that of BEHZ.
LogicalResult ExtendAttr::verify(EmitError emitError, uint32_t limbs, uint32_t kept) {
  return requireKept(emitError, kept > limbs, limbs, kept);
}
Signature ExtendAttr::signature() const { return {1, kCoeff, 1, kCoeff}; }
uint32_t ExtendAttr::scratchUnits(const Parameters &) const { return 2 * getKept() + 2; }
Work ExtendAttr::work(Offsets) const { return {.moves = 2.0 * getLimbs()}; }
RuntimeCall ExtendAttr::call(Offsets) const {
  return {"rs_extend", {getLimbs(), getKept(), RS_METHOD_HPS, kScratchOffset}};
}

LogicalResult ScaleDownAttr::verify(EmitError emitError, uint32_t limbs, uint32_t kept) {
  return requireKept(emitError, kept < limbs, limbs, kept);
}
Signature ScaleDownAttr::signature() const { return {1, Form::Product, 1, kCoeff}; }
uint32_t ScaleDownAttr::scratchUnits(const Parameters &) const { return 2 * getLimbs() + 2; }
Work ScaleDownAttr::work(Offsets) const { return inverseTransform(getLimbs()); }
RuntimeCall ScaleDownAttr::call(Offsets) const {
  return {"rs_scale_down", {getLimbs(), getKept(), RS_METHOD_HPS, kScratchOffset}};
}

Signature AccumulateAttr::signature() const { return {1, kCoeff, 1, kCoeff}; }
StepTraits AccumulateAttr::traits() const { return {.followsRows = true, .addsToTotal = true}; }
Work AccumulateAttr::work(Offsets) const { return {.moves = 2.0 * getLimbs()}; }
RuntimeCall AccumulateAttr::call(Offsets) const { return {"rs_accumulate", {getLimbs()}}; }

LogicalResult LookupAttr::verify(EmitError emitError, uint32_t limbs, uint32_t kept, uint32_t,
                                 DenseI32ArrayAttr keys, FloatAttr, uint32_t results,
                                 DenseI32ArrayAttr luts) {
  if (keys.empty() || results == 0 || luts.empty() || luts.size() % results != 0)
    return emitError() << "a look-up needs keys, and a LUT for each result";
  return requireKept(emitError, true, limbs, kept);
}
Signature LookupAttr::signature() const { return {2, kCoeff, size_t{2} * getResults(), kCoeff}; }
StepTraits LookupAttr::traits() const {
  // It works only on the rows that a batch has.
  return {.sharesTwiddles = false, .followsRows = true, .restoresLimbs = true};
}
Keys LookupAttr::usedKeys() const { return listKeys(getKeys()); }
uint32_t LookupAttr::scratchUnits(const Parameters &parameters) const {
  return sharedSwitchScratchUnits(parameters.keys[getKeys()[0]], {getKept(), getSpecial()}, 1);
}
Work LookupAttr::work(Offsets) const { return {.luts = getResults()}; }
RuntimeCall LookupAttr::call(Offsets keysAt) const {
  SmallVector<int32_t> preamble = pairKeys(getKeys(), keysAt);
  llvm::append_range(preamble,
                     std::bit_cast<std::array<int32_t, 2>>(getScale().getValueAsDouble()));
  llvm::append_range(preamble, getLuts().asArrayRef());
  return {"rs_lookup",
          {getLimbs(), getKept(), getSpecial(), static_cast<uint32_t>(keysAt.size()), getResults(),
           kScratchOffset},
          std::move(preamble)};
}

StringRef CkksBootstrapAttr::label() const { return stringifyBootstrapKind(getKind()); }
Signature CkksBootstrapAttr::signature() const {
  return {size_t{2} * getInputs(), kCoeff, size_t{2} * getOutputs(), kCoeff};
}
StepTraits CkksBootstrapAttr::traits() const {
  return {.sharesTwiddles = false, .restoresLimbs = getKind() == BootstrapKind::ModRaise};
}
Keys CkksBootstrapAttr::usedKeys() const {
  return llvm::to_vector(llvm::seq(getFirstKey(), getFirstKey() + getKeys()));
}
uint32_t CkksBootstrapAttr::scratchUnits(const Parameters &) const { return getScratch(); }
Work CkksBootstrapAttr::work(Offsets) const {
  return {.transforms = getTransforms(),
          .moves = static_cast<double>(getMoves()),
          .kernels = getKernels()};
}
RuntimeCall CkksBootstrapAttr::call(Offsets keysAt) const {
  return {"rs_ckks_bootstrap",
          {getStage(), getInputs(), getOutputs(), kScratchOffset},
          llvm::to_vector(keysAt)};
}

Signature SpillAttr::signature() const { return {.results = 0}; }
Work SpillAttr::work(Offsets row) const { return {.transfers = static_cast<uint32_t>(row.back())}; }
RuntimeCall SpillAttr::call(Offsets) const { return {"rs_spill"}; }

Signature FillAttr::signature() const { return {.results = 0}; }
Work FillAttr::work(Offsets row) const { return {.transfers = static_cast<uint32_t>(row.back())}; }
RuntimeCall FillAttr::call(Offsets) const { return {"rs_fill"}; }

StringRef GatesAttr::label() const { return stringifyGateKind(getKind()); }
Signature GatesAttr::signature() const { return {.results = 0}; }
StepTraits GatesAttr::traits() const { return {.hasRaggedRows = true}; }
Work GatesAttr::work(Offsets) const { return {}; } // `GateModel` prices a whole launch.
RuntimeCall GatesAttr::call(Offsets) const {
  return {"rs_gates", {static_cast<uint32_t>(getKind())}};
}

} // namespace ringsmith::exec
