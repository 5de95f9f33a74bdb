// The dialect's registration, its type and its attributes.
#include "dialects/FHE/FHEOps.h"
#include "runtime/common/support/Error.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

#include "dialects/FHE/FHEDialect.cpp.inc"
#include "dialects/FHE/FHEEnums.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "dialects/FHE/FHETypes.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "dialects/FHE/FHEAttrs.cpp.inc"
#define GET_OP_CLASSES
#include "dialects/FHE/FHEOps.cpp.inc"

using namespace mlir;

namespace ringsmith::fhe {
namespace {

ParseResult parseField(AsmParser &parser, int &field, StringRef name, int least, int most) {
  field = CiphertextType::kUndecided;
  if (succeeded(parser.parseOptionalQuestion()))
    return success();
  const SMLoc location = parser.getCurrentLocation();
  if (parser.parseInteger(field))
    return failure();
  if (field < least || field > most)
    return parser.emitError(location) << "the " << name << " must be " << least << " to " << most;
  return success();
}

std::string fieldText(int field) {
  return field == CiphertextType::kUndecided ? "?" : std::to_string(field);
}

Parameters makeParameters(uint32_t ring, ArrayRef<int64_t> chain, ArrayRef<int64_t> special,
                          ArrayAttr keys, StringAttr scheme, DenseI64ArrayAttr plain,
                          uint32_t auxiliary, uint32_t word, uint32_t lookup) {
  Parameters parameters{
      Ring(ring), {chain.begin(), chain.end()}, {special.begin(), special.end()}, {}};
  for (const KeyAttr key : keys.getAsRange<KeyAttr>())
    parameters.keys.push_back(
        {{key.getChain(), key.getSpecial()}, key.getDigit(), key.getGalois()});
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

void FHEDialect::initialize() {
  addTypes<CiphertextType, LweType>();
  addAttributes<GateKindAttr, GatesAttr, KeyAttr, ParametersAttr>();
  addOperations<
#define GET_OP_LIST
#include "dialects/FHE/FHEOps.cpp.inc"
      >();
}

Type CiphertextType::parse(AsmParser &parser) {
  int degree = 0;
  int limbs = 0;
  FailureOr<Form> form = Form::Undecided;
  if (parser.parseLess() || parseField(parser, degree, "degree", 0, 2) || parser.parseComma())
    return {};
  if (failed(parser.parseOptionalQuestion()))
    form = FieldParser<Form>::parse(parser);
  if (failed(form) || parser.parseComma() ||
      parseField(parser, limbs, "number of limbs", 1, Parameters::kMaxLimbs))
    return {};
  CiphertextType type = get(parser.getContext(), degree, *form, limbs);
  if (succeeded(parser.parseOptionalComma())) {
    const SMLoc location = parser.getCurrentLocation();
    Attribute attribute;
    if (parser.parseKeyword("factor") || parser.parseAttribute(attribute))
      return {};
    const Number factor = toNumber(attribute);
    if (factor == 0) {
      parser.emitError(location, "the factor must be a number other than 0");
      return {};
    }
    type = type.withFactor(factor);
  }
  return parser.parseGreater() ? Type() : type;
}

CiphertextType CiphertextType::withFactor(const Number &factor) const {
  return get(getContext(), getDegree(), getForm(), getLimbs(),
             factor == 1 ? Attribute() : toAttribute(getContext(), factor));
}

void CiphertextType::print(AsmPrinter &printer) const {
  printer << '<' << fieldText(getDegree()) << ", "
          << (getForm() == Form::Undecided ? "?" : stringifyForm(getForm())) << ", "
          << fieldText(getLimbs());
  if (getFactor()) {
    printer << ", factor ";
    // A double that prints in hex would be read back as an integer without its type.
    if (isa<FloatAttr>(getFactor()))
      printer.printAttribute(getFactor());
    else
      printer.printAttributeWithoutType(getFactor());
  }
  printer << '>';
}

LogicalResult ParametersAttr::verify(function_ref<InFlightDiagnostic()> emitError, uint32_t ring,
                                     uint64_t batch, DenseI64ArrayAttr chain,
                                     DenseI64ArrayAttr special, ArrayAttr keys, StringAttr scheme,
                                     DenseI64ArrayAttr plain, uint32_t auxiliary, uint32_t word,
                                     uint32_t lookup) {
  if (!llvm::all_of(keys, llvm::IsaPred<KeyAttr>))
    return emitError() << "each of the keys must be a #fhe.key";
  if (batch == 0 || batch > UINT32_MAX)
    return emitError() << "the batch must have 1 to " << UINT32_MAX << " rows";
  try {
    makeParameters(ring, chain, special, keys, scheme, plain, auxiliary, word, lookup).validate();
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
                        attribute.getAuxiliary(), attribute.getWord(), attribute.getLookup());
}

void setParameters(ModuleOp module, const Parameters &parameters, uint64_t batchRows) {
  Builder builder(module);
  auto array = [&](const std::vector<Prime> &primes) {
    return builder.getDenseI64ArrayAttr(SmallVector<int64_t>(primes.begin(), primes.end()));
  };
  SmallVector<Attribute> keys;
  for (const KeyShape &key : parameters.keys)
    keys.push_back(
        builder.getAttr<KeyAttr>(key.basis.chain, key.basis.special, key.digitLimbs, key.galois));
  StringAttr scheme;
  DenseI64ArrayAttr plain;
  if (parameters.ring.isPowerOfTwo() || parameters.scheme != SchemeKind::Bgv)
    scheme = builder.getStringAttr(schemeName(parameters.scheme));
  if (scheme && !parameters.plain.empty())
    plain = builder.getDenseI64ArrayAttr(llvm::to_vector_of<int64_t>(parameters.plain));
  module->setAttr(kParametersAttrName,
                  builder.getAttr<ParametersAttr>(
                      parameters.ring.index(), batchRows, array(parameters.chain),
                      array(parameters.special), builder.getArrayAttr(keys), scheme, plain,
                      parameters.auxiliary, parameters.wordBits, parameters.lookupRing));
}

} // namespace ringsmith::fhe
