#include "runtime/schemes/tfhe/Bootstrapper.h"

#include "runtime/common/support/Error.h"
#include "runtime/schemes/tfhe/EvalKeys.h"

#include <algorithm>

namespace ringsmith::tfhe {

Bootstrapper::Bootstrapper(Engine &engine, const TfheParameters &set, uint32_t dimension,
                           Gadget gadget)
    : engine(engine), set(set), switcher(engine, dimension, gadget, set.lweDimension + 1) {}

void Bootstrapper::useKeys(const RecordSource &source) {
  hasKeys = false;
  if (!rotationKey)
    rotationKey = engine.allocateArray<double>(size_t{keyGgsws(set)} * ggswDoubles(set));
  readSwitchKey(set, switcher.rows(), source, engine, switcher.key());
  readRotationKey(set, source, engine, rotationKey.get());
  hasKeys = true;
}

void Bootstrapper::reserve(uint64_t mostAtOnce) {
  const size_t count = std::clamp<uint64_t>(mostAtOnce, 1, kMostAtOnce);
  switcher.reserve(count);
  switched = engine.allocateArray<uint32_t>(count * (set.lweDimension + 1));
  angles = engine.allocateArray<uint32_t>(count * (set.lweDimension + 1));
  halfErrors = engine.allocateArray<uint32_t>(count * kRoundingParts);
  accumulators = engine.allocateArray<uint32_t>(count * (set.width() + set.degree));
  values = engine.allocateArray<uint32_t>(set.degree);
  atOnce = count;
}

void Bootstrapper::inParts(uint32_t items, const std::function<void(uint32_t, uint32_t)> &body) {
  if (!hasKeys)
    throw Error(Status::BadUsage, "a bootstrap needs the evaluation key, which has not been given");
  for (uint32_t first = 0; first < items; first += atOnce)
    body(first, std::min(atOnce, items - first));
}

template <typename Batch>
void Bootstrapper::rotatePart(const Batch &batch, uint32_t first, uint32_t count,
                              const uint32_t *from) {
  const uint32_t droppedBits = 32 - std::countr_zero(2 * set.degree);
  const ModulusSwitch rounding{from, set.lweDimension, droppedBits, angles.get(), halfErrors.get()};
  engine.runWordOp("mod_switch", RoundMask{rounding}, count);
  engine.runWordOp("mod_switch", RoundBody{rounding}, count);
  engine.runWordOp("table",
                   StartRotation<Batch>{batch, first, angles.get(), set.lweDimension,
                                        accumulators.get(), set.width()},
                   count);
  engine.rotate({angles.get(), rotationKey.get(), set.lweDimension, accumulators.get(), count});
  engine.runWordOp("extract", Extract<Batch>{batch, first, accumulators.get(), set.width()}, count);
}

template <typename Batch>
void Bootstrapper::switchAndRotate(const Batch &batch, uint32_t items, KeySwitcher &by) {
  inParts(items, [&](uint32_t first, uint32_t count) {
    by.apply(batch, first, count, switched.get());
    rotatePart(batch, first, count, switched.get());
  });
}

void Bootstrapper::bootstrap(const Gates &gates, uint32_t items) {
  switchAndRotate(gates, items, switcher);
}

void Bootstrapper::unpack(const PackedInputs &inputs, uint32_t items, KeySwitcher &fromPacked) {
  switchAndRotate(inputs, items, fromPacked);
}

void Bootstrapper::switchKeys(const uint32_t *from, uint32_t *to, uint32_t count) {
  inParts(count, [&](uint32_t first, uint32_t part) {
    switcher.apply(Lookups{from, switcher.dimension + 1}, first, part,
                   to + size_t{first} * (set.lweDimension + 1));
  });
}

void Bootstrapper::rotate(const uint32_t *from, std::span<const uint32_t> table, uint32_t *to,
                          uint32_t count) {
  if (table.size() != set.degree)
    throw Error(Status::BadInput, "a table has " + std::to_string(table.size()) +
                                      " entries, but the ring takes " + std::to_string(set.degree));
  engine.copyBytes(table.data(), values.get(), table.size_bytes());
  const Lookups lookups{from, set.lweDimension + 1, values.get(), set.degree, to, set.width() + 1};
  inParts(count, [&](uint32_t first, uint32_t part) {
    rotatePart(lookups, first, part, from + size_t{first} * lookups.fromWords);
  });
}

} // namespace ringsmith::tfhe
