// The dialect's registration, and its type of ciphertexts.
#include "dialects/FHE/FHEOps.h"
#include "runtime/common/support/Error.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

namespace ringsmith::fhe {

static mlir::FailureOr<uint32_t> parseRingId(mlir::AsmParser &parser) {
  const llvm::SMLoc location = parser.getCurrentLocation();
  llvm::SmallVector<int64_t> numbers;
  if (parser.parseDimensionList(numbers, /*allowDynamic=*/false, /*withTrailingX=*/false))
    return mlir::failure();
  try {
    return Ring::parseId(llvm::join(llvm::map_range(numbers, llvm::itostr), "x"));
  } catch (const Error &error) {
    return parser.emitError(location, error.what());
  }
}

} // namespace ringsmith::fhe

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

} // namespace

void FHEDialect::initialize() {
  addTypes<CiphertextType, LweType>();
  addAttributes<BootstrappingAttr, CheckedAttr, GateKindAttr, GatesAttr, KeyAttr, ParametersAttr,
                SourceAttr>();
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

} // namespace ringsmith::fhe
