#include "runtime/schemes/gentry_halevi/GentryHalevi.h"

#include "runtime/schemes/gentry_halevi/Decryptor.h"
#include "runtime/schemes/gentry_halevi/Encryptor.h"
#include "runtime/schemes/gentry_halevi/EvalKey.h"
#include "runtime/schemes/gentry_halevi/Recryptor.h"
#include "runtime/schemes/gentry_halevi/bigint/CheckedProcessor.h"

#include <cmath>

namespace ringsmith::gentry_halevi {
namespace {

using namespace bigint;

template <typename Part>
Part &requireKey(std::optional<Part> &part, const char *key) {
  if (!part)
    throw Error(Status::BadUsage, std::string("Gentry-Halevi has not been given ") + key);
  return *part;
}

void requireOneRow(size_t rows) {
  if (rows != 1)
    throw Error(Status::BadUsage,
                "Gentry-Halevi takes one row at a time, not " + std::to_string(rows));
}

/// All that evaluation uses, which is made from the evaluation key alone.
struct Evaluator {
  Evaluator(const Set &set, Processor &processor, const mpz_class &d, const RecordSource &blocks)
      : check(set, d), residues(Recryptor::makeResidues(set, processor, d)),
        recryptor(set, residues, blocks), one(processor.allocateNumbers(1, 1)) {
    processor.upload(toWords(1, 1), one.data);
  }

  ResidueCheck check;
  Residues residues;
  Recryptor recryptor;
  Owning<Numbers> one;
};

class GentryHalevi final : public GateScheme {
public:
  GentryHalevi(const Set &set, bool onGpu, SecretRandom random)
      : set(set), processor(openCheckedProcessor(onGpu)), random(std::move(random)) {}

  [[nodiscard]] Device &device() const override { return *processor; }

  SecretKey drawSecretKey() override { return {toSecretRecord(set, drawKeys(set, random))}; }

  void useSecretKey(const SecretKey &key) override {
    keys = readKeyPair(set, key.coefficients);
    encryptor.reset();
    decryptor.emplace(set, *processor, *keys);
  }

  void makePublicKey(const RecordSink &sink) override { sink(toRecord(set, secret())); }

  void usePublicKey(const RecordSource &source) override {
    std::vector<Word> record(2 * set.words());
    source(record);
    encryptor.emplace(set, *processor, readPublicKey(set, record));
  }

  void makeEvalKey(const RecordSink &sink) override { writeEvalKey(set, secret(), random, sink); }

  void useEvalKey(const RecordSource &source) override {
    std::vector<Word> record(set.words());
    source(record);
    evaluator.emplace(set, *processor, readModulus(set, record), source);
  }

  std::vector<uint32_t> encrypt(const WireBits &bits) override {
    requireOneRow(bits.size());
    if (!encryptor)
      encryptor.emplace(set, *processor, secret());
    return encryptor->encrypt(bits[0] != 0, random);
  }

  std::optional<WireBits> decrypt(std::span<const uint32_t> record, WireLayout,
                                  uint32_t rows) override {
    const Decrypted found = decryptRow(record, rows);
    if (std::abs(found.noise) > kMostNoiseToDecrypt)
      return std::nullopt;
    return WireBits{static_cast<uint8_t>(found.bit)};
  }

  std::vector<double> measureNoise(std::span<const uint32_t> record, uint32_t rows) override {
    return {decryptRow(record, rows).noise};
  }

  void reserve(const GateRoom &wanted) override {
    requireOneRow(wanted.rows);
    room = {};
    wires = processor->allocateNumbers(set.words(), wanted.wires);
    room = wanted;
  }

  void load(uint32_t wire, std::span<const uint32_t> record, WireLayout, uint32_t rows) override {
    requireOneRow(rows);
    requireKey(evaluator, "an evaluation key").check.require(record, "a ciphertext");
    processor->upload(record, at(wire).data);
  }

  void loadClear(uint32_t wire, const WireBits &bits) override {
    requireOneRow(bits.size());
    processor->upload(toWords(bits[0], set.words()), at(wire).data);
  }

  void launch(const GateLaunch &gates, uint32_t rows) override {
    requireOneRow(rows);
    for (uint32_t gate = 0; gate < gates.count; ++gate)
      apply(gates.kind, uint64_t{gates.table} + entry(uint64_t{gates.table} + gate));
  }

  std::vector<uint32_t> store(uint32_t wire, uint32_t rows) override {
    requireOneRow(rows);
    return processor->download(at(wire));
  }

private:
  const KeyPair &secret() { return requireKey(keys, "a secret key"); }

  Decrypted decryptRow(std::span<const uint32_t> record, uint32_t rows) {
    requireOneRow(rows);
    return requireKey(decryptor, "a secret key").decrypt(record);
  }

  [[nodiscard]] Numbers at(uint32_t wire) const {
    if (wire >= room.wires)
      throw Error(Status::BadUsage, "wire " + std::to_string(wire) + " is not among the " +
                                        std::to_string(room.wires) + " that have room");
    return wires.from(wire);
  }

  [[nodiscard]] uint32_t entry(uint64_t position) const {
    if (position >= room.table.size())
      throw Error(Status::BadUsage, "a gate lies beyond the end of its table");
    return room.table[position];
  }

  void apply(uint32_t kind, uint64_t entries) {
    Evaluator &with = requireKey(evaluator, "an evaluation key");
    const auto wire = [&](uint32_t operand) { return at(entry(entries + operand)); };
    switch (kind) {
    case RS_GATE_NOT:
      return with.residues.add(wire(0), with.one, wire(1), 1);
    case RS_GATE_XOR:
      return with.residues.add(wire(0), wire(1), wire(2), 1);
    case RS_GATE_AND:
      return with.residues.multiply(wire(0), wire(1), wire(2), 1);
    case RS_GATE_RECRYPT:
      return with.recryptor.recrypt(wire(0), wire(1));
    default:
      throw Error(Status::BadUsage, "Gentry-Halevi has no gate of kind " + std::to_string(kind));
    }
  }

  const Set &set;
  std::unique_ptr<Processor> processor;
  SecretRandom random;
  std::optional<KeyPair> keys;
  std::optional<Encryptor> encryptor;
  std::optional<Decryptor> decryptor;
  std::optional<Evaluator> evaluator;
  GateRoom room{};
  Owning<Numbers> wires;
};

} // namespace

std::unique_ptr<GateScheme> open(const GateParameters &parameters, bool onGpu,
                                 SecretRandom random) {
  parameters.validate();
  return std::make_unique<GentryHalevi>(findSet(parameters.ring), onGpu, std::move(random));
}

} // namespace ringsmith::gentry_halevi
