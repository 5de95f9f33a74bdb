#include "frontend/circ/Weights.h"

#include "dialects/Circuit/Numbers.h"
#include "runtime/common/arrays/ArrayTable.h"
#include "runtime/common/arrays/Elements.h"
#include "runtime/common/io/Matrix.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith::circ {
namespace {

std::vector<Number> readValues(const Source &source, Type type) try {
  const Type leaf = getLeafType(type);
  auto number = dyn_cast<ScalarType>(leaf);
  const NumberType declared = number ? toNumberType(number) : NumberType();
  const Notation notation = number ? toNotation(number) : Notation();
  CellType cells =
      isBits(leaf) ? CellType::ofBits(countWires(leaf)) : CellType::of(declared, notation);
  if (cells.kind == CellType::Kind::Decimal && !number.hasRange()) // It may have any places.
    cells.kind = CellType::Kind::Real;
  if (!number || !number.hasRange() || number.isModular()) // Any integer stands for its residue.
    cells.range = nullptr;
  std::vector<uint64_t> shape;
  for (Type inner = type; isa<ArrayType>(inner); inner = getItemType(inner))
    shape.push_back(countItems(inner));
  if (source.text.starts_with(kNpyMagic))
    return readElements(NpyArray(source.name.str(), source.text.str()), shape, cells, spell(type));
  const size_t columns = shape.empty() ? 1 : shape.back();
  const size_t values = countWires(type) / countWires(leaf);
  InputFile file(source.name.str(),
                 std::as_bytes(std::span(source.text.data(), source.text.size())));
  if (holdsArrays(file))
    throw Error(Status::BadInput, file.name() + ": weights are one array, as `numpy.save` writes "
                                                "it, and not a zip archive");
  return readMatrix(file, {values / columns, columns, cells, spell(type)});
} catch (const CsvError &error) {
  fail(source.locate(error.line, error.column), error.reason);
} catch (const Error &error) {
  fail(UnknownLoc::get(type.getContext()), error.what());
}

/// Takes as many of `values` as make one `type`.
Attribute takeConstant(Emitter &emitter, Location loc, ArrayRef<Number> &values, Type type) {
  if (!isa<ArrayType>(type)) {
    const Number &value = values.consume_front();
    auto number = dyn_cast<ScalarType>(type);
    const Term term = number && (number.isReal() || number.getNotation())
                          ? Term::ofNumber(withoutRange(type), value / toNotation(number).scale())
                          : Term::ofInteger(loc.getContext(), value.get_num());
    return emitter.convert(loc, term, type).constant;
  }
  SmallVector<Attribute> elements;
  while (std::ssize(elements) < countItems(type))
    elements.push_back(takeConstant(emitter, loc, values, getItemType(type)));
  return ArrayAttr::get(type.getContext(), elements);
}

} // namespace

Term readWeights(Emitter &emitter, const Source &source, Type type) {
  const std::vector<Number> values = readValues(source, type);
  ArrayRef<Number> rest = values;
  return {type, takeConstant(emitter, source.locate(1, 1), rest, type), {}};
}

} // namespace ringsmith::circ
