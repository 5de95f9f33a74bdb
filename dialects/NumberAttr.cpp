#include "dialects/NumberAttr.h"

#include "runtime/common/netlist/NumberText.h"

#include "mlir/IR/Builders.h"

#include <bit>
#include <cmath>

using namespace mlir;

namespace ringsmith {

Attribute toAttribute(MLIRContext *context, const Number &number) {
  Builder builder(context);
  if (number.get_den() == 1 && number.get_num().fits_slong_p())
    return builder.getI64IntegerAttr(number.get_num().get_si());
  if (const double real = number.get_d(); std::isfinite(real) && real == number)
    return builder.getF64FloatAttr(real);
  return builder.getStringAttr(formatExact(number));
}

std::optional<Number> readNumber(Attribute attribute) {
  if (auto integer = dyn_cast<IntegerAttr>(attribute);
      integer && integer.getType().isSignlessInteger(64))
    return Number(integer.getInt());
  if (auto real = dyn_cast<FloatAttr>(attribute);
      real && real.getType().isF64() && real.getValue().isFinite())
    return Number(real.getValueAsDouble());
  if (auto text = dyn_cast<StringAttr>(attribute))
    return parseExact(text.getValue());
  return std::nullopt;
}

ArrayAttr toAttribute(MLIRContext *context, ArrayRef<Number> numbers) {
  return ArrayAttr::get(context, llvm::map_to_vector(numbers, [&](const Number &number) {
                          return toAttribute(context, number);
                        }));
}

std::vector<Number> toNumbers(ArrayAttr list) {
  std::vector<Number> numbers(list.size());
  llvm::transform(list, numbers.begin(), toNumber);
  return numbers;
}

Attribute toAttribute(MLIRContext *context, const WeightLanes &lanes) {
  Builder builder(context);
  return builder.getDictionaryAttr({{"greatest", builder.getF64FloatAttr(lanes.greatest)},
                                    {"pattern", builder.getDenseI32ArrayAttr(lanes.pattern)},
                                    {"weights", builder.getDenseF64ArrayAttr(lanes.weights)}});
}

std::optional<WeightLanes> readWeightLanes(Attribute attribute) {
  const auto fields = dyn_cast<DictionaryAttr>(attribute);
  if (!fields)
    return std::nullopt;
  const auto weights = fields.getAs<DenseF64ArrayAttr>("weights");
  const auto pattern = fields.getAs<DenseI32ArrayAttr>("pattern");
  const auto greatest = fields.getAs<FloatAttr>("greatest");
  if (!weights || !pattern || !greatest)
    return std::nullopt;
  return WeightLanes{weights, pattern, greatest.getValueAsDouble()};
}

bool areLanes(Attribute attribute) {
  if (const auto list = dyn_cast<ArrayAttr>(attribute))
    return std::has_single_bit(list.size()) &&
           llvm::all_of(list, [](Attribute lane) { return readNumber(lane).has_value(); });
  const std::optional<WeightLanes> lanes = readWeightLanes(attribute);
  if (!lanes)
    return false;
  uint32_t last = 0;
  for (const int32_t position : lanes->pattern)
    last = std::max(last, static_cast<uint32_t>(position));
  return std::has_single_bit(lanes->pattern.size()) && last < lanes->weights.size() &&
         std::isfinite(lanes->greatest) &&
         llvm::all_of(
             lanes->weights, [&](double weight) { return std::abs(weight) <= lanes->greatest; });
}

} // namespace ringsmith
