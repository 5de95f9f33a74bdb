#include "passes/Circuit/Wiring.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith {

FailureOr<int64_t> findPart(Operation *access, Value sequence, Value offset, Type part) {
  const Type type = sequence.getType();
  const int64_t item = getConstantIndex(offset).value_or(-1);
  if (failed(checkBounds(access->getLoc(), type, item, countItemsIn(type, part))))
    return failure();
  return item * countWires(getItemType(type));
}

} // namespace ringsmith
