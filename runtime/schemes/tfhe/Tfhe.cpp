#include "runtime/schemes/tfhe/Tfhe.h"

#include "runtime/common/support/Error.h"
#include "runtime/schemes/tfhe/CheckedEngine.h"
#include "runtime/schemes/tfhe/Client.h"
#include "runtime/schemes/tfhe/OnEngine.h"
#include "runtime/schemes/tfhe/Packer.h"
#include "runtime/schemes/tfhe/SlotSwitch.h"

namespace ringsmith::tfhe {
namespace {

void requireRoom(uint64_t needed, uint64_t reserved, const char *things) {
  if (needed > reserved)
    throw Error(Status::BadUsage, "the evaluation needs " + std::to_string(needed) + " " + things +
                                      ", but has room for " + std::to_string(reserved));
}

class Tfhe final : public GateScheme {
public:
  Tfhe(std::shared_ptr<Engine> opened, const TfheParameters &set, SecretRandom random)
      : set(set), engine(std::move(opened)), client(set, std::move(random)),
        bootstrapper(*engine, set, set.width(), set.keySwitch), packer(*engine, set, bootstrapper) {
  }

  [[nodiscard]] Device &device() const override { return *engine; }

  SecretKey drawSecretKey() override { return client.drawSecretKey(); }
  void useSecretKey(const SecretKey &key) override { client.useSecretKey(key); }
  void makePublicKey(const RecordSink &sink) override { client.makePublicKey(sink); }
  void usePublicKey(const RecordSource &source) override { client.usePublicKey(source); }
  void makeEvalKey(const RecordSink &sink) override { client.makeEvalKey(sink); }
  void useEvalKey(const RecordSource &source) override {
    bootstrapper.useKeys(source);
    if (set.packsResults())
      packer.useKeys(source);
  }

  std::vector<uint32_t> encrypt(const WireBits &bits) override { return client.encrypt(bits); }
  std::vector<uint32_t> encryptWithSeed(const WireBits &bits, const PublicSeed &seed,
                                        uint64_t index) override {
    return client.encryptWithSeed(bits, seed, index);
  }
  [[nodiscard]] std::vector<uint32_t> expandSeed(std::span<const uint32_t> bodies,
                                                 const PublicSeed &seed,
                                                 uint64_t index) const override {
    return client.expandSeed(bodies, seed, index);
  }
  void encryptZeros(std::span<std::vector<uint32_t>> records, uint32_t rows,
                    double flood) override {
    client.encryptZeros(records, rows, flood);
  }
  std::optional<WireBits> decrypt(std::span<const uint32_t> record, WireLayout layout,
                                  uint32_t rows) override {
    return client.decrypt(record, layout, rows);
  }
  std::vector<double> measureNoise(std::span<const uint32_t> record, uint32_t rows) override {
    return client.measureNoise(record, WireLayout::Evaluated, rows);
  }
  std::vector<double> measurePackedNoise(std::span<const uint32_t> record, uint32_t rows) override {
    return client.measureNoise(record, WireLayout::Packed, rows);
  }

  void reserve(const GateRoom &wanted) override {
    room = {};
    wireWords =
        engine->allocateArray<uint32_t>(size_t{wanted.wires} * wanted.rows * (set.width() + 1));
    fresh = engine->allocateArray<uint32_t>(set.width() + wanted.rows);
    table = engine->allocateArray<uint32_t>(wanted.table.size());
    engine->copyBytes(wanted.table.data(), table.get(), wanted.table.size_bytes());
    bootstrapper.reserve(std::max<uint64_t>(uint64_t{wanted.gates} * wanted.rows,
                                            set.packsResults() ? packing::kMostAtOnce : 0));
    if (set.packsResults())
      packer.reserve({wireWords.get(), set.width(), wanted.rows});
    room = wanted;
  }

  void load(uint32_t wire, std::span<const uint32_t> record, WireLayout layout,
            uint32_t rows) override {
    checkWire(wire, rows);
    client.checkRecord(record.size(), layout, rows);
    if (layout == WireLayout::Packed)
      return packer.unpack(wire, record);
    packer.finishUnpacking();
    if (layout == WireLayout::Evaluated)
      return engine->copyBytes(record.data(), wires().at(wire, 0), record.size_bytes());
    engine->copyBytes(record.data(), fresh.get(), record.size_bytes());
    engine->runWordOp("unpack", Unpack{fresh.get(), set.degree, wires(), wire}, rows);
  }

  void loadClear(uint32_t wire, const WireBits &bits) override {
    std::vector<uint32_t> record(set.width());
    for (const uint8_t bit : bits)
      record.push_back(bit * cellWidth(set.cells));
    load(wire, record, WireLayout::Fresh, bits.size());
  }

  void launch(const GateLaunch &launch, uint32_t rows) override {
    if (launch.count == 0)
      return;
    requireRoom(rows, room.rows, "rows");
    requireRoom(uint64_t{launch.table} + launch.count, room.table.size(), "words of table");
    packer.finishUnpacking();
    const Gates gates{wires(), table.get() + launch.table, rows, set.degree, set.cells};
    if (launch.kind == RS_GATE_NOT)
      engine->runWordOp("not", Complement{gates}, launch.count * rows);
    else if (launch.kind == RS_GATE_BOOTSTRAP)
      bootstrapper.bootstrap(gates, launch.count * rows);
    else
      throw Error(Status::BadUsage, "TFHE has no gate of kind " + std::to_string(launch.kind));
  }

  std::vector<uint32_t> store(uint32_t wire, uint32_t rows) override {
    checkWire(wire, rows);
    packer.finishUnpacking();
    std::vector<uint32_t> record(size_t{rows} * (set.width() + 1));
    engine->copyBytes(wires().at(wire, 0), record.data(), record.size() * sizeof(uint32_t));
    return record;
  }

  std::vector<PackedRecord> pack(std::span<const uint32_t> outputs, uint32_t rows,
                                 std::span<const std::vector<uint32_t>> zeros) override {
    if (!zeros.empty())
      requireRoom(outputs.size(), zeros.size(), "encryptions of zero");
    for (const uint32_t wire : outputs)
      checkWire(wire, rows);
    for (const std::vector<uint32_t> &zero : zeros)
      client.checkRecord(zero.size(), WireLayout::Evaluated, rows);
    packer.finishUnpacking();
    return packer.pack(outputs, rows, zeros);
  }

  void makeSwitchKey(const SecretKey &from, Gadget gadget, const RecordSink &sink) override {
    client.makeSwitchKey(from, gadget, sink);
  }
  std::unique_ptr<SlotSwitcher> openSlotSwitcher(Backend &backend, const SwitchSource &from,
                                                 const RecordSource &key) override {
    return std::make_unique<SlotSwitch>(*engine, set, bootstrapper, backend, from, key, wires(),
                                        room.wires);
  }

private:
  [[nodiscard]] Wires wires() const { return {wireWords.get(), set.width(), room.rows}; }

  void checkWire(uint32_t wire, uint32_t rows) const {
    requireRoom(uint64_t{wire} + 1, room.wires, "wires");
    requireRoom(rows, room.rows, "rows");
  }

  TfheParameters set;
  std::shared_ptr<Engine> engine;
  Client client;
  Bootstrapper bootstrapper;
  Packer packer;
  GateRoom room{};
  DeviceArray<uint32_t> wireWords;
  DeviceArray<uint32_t> fresh;
  DeviceArray<uint32_t> table;
};

} // namespace

std::unique_ptr<GateScheme> gatesOn(std::shared_ptr<Engine> engine, const TfheParameters &set,
                                    SecretRandom random) {
  return std::make_unique<Tfhe>(std::move(engine), set, std::move(random));
}

std::unique_ptr<GateScheme> open(const GateParameters &parameters, bool onGpu,
                                 SecretRandom random) {
  parameters.validate();
  const TfheParameters &set = *findTfheParameters(parameters.ring);
  return gatesOn(openCheckedEngine(set, onGpu), set, std::move(random));
}

} // namespace ringsmith::tfhe
