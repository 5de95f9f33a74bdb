#include "dialects/FHE/ModuleAttrs.h"

#include "runtime/common/support/Error.h"

#include "mlir/IR/Builders.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace ringsmith::fhe {
namespace {

Parameters makeParameters(uint32_t ring, ArrayRef<int64_t> chain, ArrayRef<int64_t> special,
                          ArrayAttr keys, StringAttr scheme, DenseI64ArrayAttr plain,
                          uint32_t auxiliary, uint32_t word, uint32_t lookup,
                          BootstrappingAttr bootstrap) {
  Parameters parameters{
      Ring(ring), {chain.begin(), chain.end()}, {special.begin(), special.end()}, {}};
  for (const KeyAttr key : keys.getAsRange<KeyAttr>()) {
    if (key.getSparse() > static_cast<uint32_t>(KeyShape::Sparse::From))
      throw Error(Status::BadInput, "a key's 'sparse' must be 0, 1 or 2");
    parameters.keys.push_back({{key.getChain(), key.getSpecial()},
                               key.getDigit(),
                               key.getGalois(),
                               static_cast<KeyShape::Sparse>(key.getSparse())});
  }
  const auto list = [](ArrayRef<int32_t> limbs) {
    return std::vector<uint32_t>(limbs.begin(), limbs.end());
  };
  if (bootstrap)
    parameters.bootstrap = {bootstrap.getPrecision(),   bootstrap.getInput(),
                            list(bootstrap.getLower()), list(bootstrap.getUpper()),
                            bootstrap.getFirstKey(),    bootstrap.getPeriod()};
  parameters.auxiliary = auxiliary;
  parameters.wordBits = word;
  parameters.lookupRing = lookup;
  if (scheme) {
    const std::optional<SchemeKind> kind = findScheme(scheme.getValue());
    if (!kind)
      throw Error(Status::BadInput, "the scheme must be bgv, bfv, ckks or ntru");
    parameters.scheme = *kind;
    parameters.plain.clear();
  }
  if (plain)
    parameters.plain.assign(plain.asArrayRef().begin(), plain.asArrayRef().end());
  return parameters;
}

} // namespace

LogicalResult FHEDialect::verifyOperationAttribute(Operation *op, NamedAttribute attribute) {
  const Attribute value = attribute.getValue();
  const auto unless = [](bool holds, const char *type) { return holds ? nullptr : type; };
  const char *wanted =
      llvm::StringSwitch<const char *>(attribute.getName())
          .Cases({kParametersAttrName, kGivenAttrName},
                 unless(isa<ParametersAttr>(value), "a #fhe.parameters"))
          .Case(kGatesAttrName, unless(isa<GatesAttr>(value), "a #fhe.gates"))
          .Cases({kLanesAttrName, kKeptLimbsAttrName, kSpareDepthAttrName, kBatchRowsAttrName},
                 unless(isa<IntegerAttr>(value), "an integer"))
          .Case(kUnjoinedAttrName, unless(isa<UnitAttr>(value), "without a value"))
          .Cases({kStoredAttrName, kResidentAttrName},
                 unless(isa<UnitAttr>(value), "without a value"))
          .Case(kLookupDeviationsAttrName, unless(isa<FloatAttr>(value), "a float"))
          .Case(kRewrittenAttrName, unless(isa<StringAttr>(value), "a string"))
          .Case(kInputLimbsAttrName, unless(isa<DenseI32ArrayAttr>(value), "an array<i32>"))
          .Cases({kInputScalesAttrName, kInputNoiseAttrName},
                 unless(isa<DenseF64ArrayAttr>(value), "an array<f64>"))
          .Default(nullptr);
  if (wanted == nullptr)
    return success();
  return emitError(op->getLoc()) << attribute.getName().getValue() << " must be " << wanted;
}

void setCount(ModuleOp module, StringRef name, int64_t count) {
  module->setAttr(name, Builder(module).getI64IntegerAttr(count));
}

void setChecked(ModuleOp module, uint32_t reachedBits, uint32_t askedBits, double log2Failure,
                uint64_t failureRows, bool floods) {
  Builder builder(module);
  module->setAttr(kCheckedAttrName, builder.getAttr<CheckedAttr>(
                                        reachedBits, std::min(reachedBits, askedBits),
                                        builder.getF64FloatAttr(log2Failure), failureRows, floods));
}

LogicalResult ParametersAttr::verify(function_ref<InFlightDiagnostic()> emitError, uint32_t ring,
                                     uint64_t batch, DenseI64ArrayAttr chain,
                                     DenseI64ArrayAttr special, ArrayAttr keys, StringAttr scheme,
                                     DenseI64ArrayAttr plain, uint32_t auxiliary, uint32_t word,
                                     uint32_t lookup, BootstrappingAttr bootstrap) {
  if (!llvm::all_of(keys, llvm::IsaPred<KeyAttr>))
    return emitError() << "each of the keys must be a #fhe.key";
  if (batch == 0 || batch > UINT32_MAX)
    return emitError() << "the batch must have 1 to " << UINT32_MAX << " rows";
  try {
    makeParameters(ring, chain, special, keys, scheme, plain, auxiliary, word, lookup, bootstrap)
        .validate();
  } catch (const Error &error) {
    return emitError() << std::string(error.what());
  }
  return success();
}

LogicalResult GatesAttr::verify(function_ref<InFlightDiagnostic()> emitError, StringRef scheme,
                                uint32_t ring, uint64_t batch) {
  const std::optional<GateSchemeKind> kind = findGateScheme(scheme);
  if (!kind)
    return emitError() << "'" << scheme << "' is not a scheme of gates";
  if (batch == 0 || batch > UINT32_MAX)
    return emitError() << "the batch must have 1 to " << UINT32_MAX << " rows";
  try {
    GateParameters{*kind, ring, 1}.validate();
  } catch (const Error &error) {
    return emitError() << std::string(error.what());
  }
  return success();
}

GateParameters toParameters(GatesAttr attribute) {
  return {findGateScheme(attribute.getScheme()).value(), attribute.getRing(), 1};
}

Parameters toParameters(ParametersAttr attribute) {
  return makeParameters(attribute.getRing(), attribute.getChain(), attribute.getSpecial(),
                        attribute.getKeys(), attribute.getScheme(), attribute.getPlain(),
                        attribute.getAuxiliary(), attribute.getWord(), attribute.getLookup(),
                        attribute.getBootstrap());
}

void setParameters(ModuleOp module, const Parameters &parameters, uint64_t batchRows) {
  Builder builder(module);
  auto array = [&](const std::vector<Prime> &primes) {
    return builder.getDenseI64ArrayAttr(SmallVector<int64_t>(primes.begin(), primes.end()));
  };
  SmallVector<Attribute> keys;
  for (const KeyShape &key : parameters.keys)
    keys.push_back(builder.getAttr<KeyAttr>(key.basis.chain, key.basis.special, key.digitLimbs,
                                            key.galois, static_cast<uint32_t>(key.sparse)));
  const auto list = [&](const std::vector<uint32_t> &limbs) {
    return builder.getDenseI32ArrayAttr(llvm::to_vector_of<int32_t>(limbs));
  };
  BootstrappingAttr bootstrap;
  if (const std::optional<BootstrapParameters> &own = parameters.bootstrap)
    bootstrap =
        builder.getAttr<BootstrappingAttr>(own->precisionBits, own->inputBits, list(own->lower),
                                           list(own->upper), own->firstKey, own->period);
  StringAttr scheme;
  DenseI64ArrayAttr plain;
  if (parameters.holdsNumbers() || parameters.scheme != SchemeKind::Bgv)
    scheme = builder.getStringAttr(schemeName(parameters.scheme));
  if (scheme && !parameters.plain.empty())
    plain = builder.getDenseI64ArrayAttr(llvm::to_vector_of<int64_t>(parameters.plain));
  module->setAttr(kParametersAttrName,
                  builder.getAttr<ParametersAttr>(
                      parameters.ring.id(), batchRows, array(parameters.chain),
                      array(parameters.special), builder.getArrayAttr(keys), scheme, plain,
                      parameters.auxiliary, parameters.wordBits, parameters.lookupRing, bootstrap));
}

} // namespace ringsmith::fhe
