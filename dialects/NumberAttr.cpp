#include "dialects/NumberAttr.h"

#include "runtime/common/netlist/NumberText.h"

#include "mlir/IR/Builders.h"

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

} // namespace ringsmith
