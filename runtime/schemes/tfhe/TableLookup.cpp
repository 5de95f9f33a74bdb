#include "runtime/schemes/tfhe/TableLookup.h"

#include "runtime/common/support/Error.h"
#include "runtime/schemes/tfhe/Bootstrapper.h"
#include "runtime/schemes/tfhe/CheckedEngine.h"
#include "runtime/schemes/tfhe/EvalKeys.h"
#include "runtime/schemes/tfhe/OnEngine.h"
#include "runtime/schemes/tfhe/Sampling.h"

namespace ringsmith::tfhe {
namespace {

class Lookup final : public TableLookup {
public:
  Lookup(std::shared_ptr<Engine> opened, const TfheParameters &set, uint32_t sourceDimension,
         Gadget gadget, uint32_t mostAtOnce, SecretRandom random)
      : set(set), sourceDimension(sourceDimension), gadget(gadget), random(std::move(random)),
        engine(std::move(opened)), bootstrapper(*engine, set, sourceDimension, gadget) {
    bootstrapper.reserve(mostAtOnce);
  }

  SecretVector<uint32_t> makeKeys(std::span<const uint32_t> source,
                                  const RecordSink &sink) override {
    if (source.size() != sourceDimension)
      throw Error(Status::BadInput, "the key to switch from has " + std::to_string(source.size()) +
                                        " words, not " + std::to_string(sourceDimension));
    SecretVector<uint32_t> glweKey = drawBinaryKey(random, set.width());
    const SecretVector<uint32_t> shortKey = drawBinaryKey(random, set.lweDimension);
    writeSwitchKey(set, source, gadget, shortKey, random, sink);
    writeRotationKey(set, shortKey, glweKey, random, sink);
    return glweKey;
  }

  void useKeys(const RecordSource &source) override { bootstrapper.useKeys(source); }

  void switchKeys(const uint32_t *from, uint32_t *to, uint32_t count) override {
    bootstrapper.switchKeys(from, to, count);
    engine->synchronize();
  }

  void rotate(const uint32_t *from, std::span<const uint32_t> table, uint32_t *to,
              uint32_t count) override {
    bootstrapper.rotate(from, table, to, count);
    engine->synchronize();
  }

  [[nodiscard]] size_t peakBytes() const override { return engine->peakBytes(); }

private:
  TfheParameters set;
  uint32_t sourceDimension;
  Gadget gadget;
  SecretRandom random;
  std::shared_ptr<Engine> engine;
  Bootstrapper bootstrapper;
};

} // namespace

std::unique_ptr<TableLookup> lookupOn(std::shared_ptr<Engine> engine, const TfheParameters &set,
                                      uint32_t sourceDimension, Gadget gadget, uint32_t mostAtOnce,
                                      SecretRandom random) {
  return std::make_unique<Lookup>(std::move(engine), set, sourceDimension, gadget, mostAtOnce,
                                  std::move(random));
}

std::unique_ptr<TableLookup> openTableLookup(const TfheParameters &set, uint32_t sourceDimension,
                                             Gadget gadget, uint32_t mostAtOnce, bool onGpu,
                                             SecretRandom random) {
  return lookupOn(openCheckedEngine(set, onGpu), set, sourceDimension, gadget, mostAtOnce,
                  std::move(random));
}

} // namespace ringsmith::tfhe
