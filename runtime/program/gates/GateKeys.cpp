#include "runtime/program/gates/GateKeys.h"

#include "runtime/common/support/Progress.h"
#include "runtime/program/files/JoinedWires.h"
#include "runtime/program/files/KeyStreams.h"

#include <utility>

namespace ringsmith {
namespace {

class WireDecryption final : public Decryption {
public:
  WireDecryption(GateScheme &scheme, const ResultWires *results, const Header &header,
                 std::string source)
      : scheme(scheme), results(results), header(header), runs(header.rowRuns()),
        source(std::move(source)), printedPorts(portsOf(header.ports)),
        bits(countPortWires(printedPorts)) {
    for (size_t port = 0; port < printedPorts.size(); ++port)
      portOfWire.insert(portOfWire.end(), printedPorts[port].wires(), port);
  }

  [[nodiscard]] const std::vector<Port> &ports() const override { return printedPorts; }

  void add(const CiphertextRecord &record) override {
    const Batch batch = nextBatch();
    const size_t wire = added++ % bits.wires();
    const EncryptedPort &port = header.ports[portOfWire[wire]];
    const std::optional<WireBits> decrypted =
        withMask(scheme, record, [&](std::span<const uint32_t> words) {
          return scheme.decrypt(words, record.layout, batch.rows);
        });
    if (!decrypted)
      refuseDecryption(source, port.port, batch, "has too much noise to decrypt reliably");
    bits.resize(batch.rows);
    for (uint32_t row = 0; row < batch.rows; ++row)
      bits.setBit(row, wire, (*decrypted)[row] != 0);
  }

  void addOutputs() override {
    results->forEachWire([&](const CiphertextRecord &record) { add(record); });
  }

  ClearRows takeBatch() override { return ClearRows(std::exchange(bits, Rows(bits.wires()))); }

private:
  [[nodiscard]] Batch nextBatch() const { return runs.batch(added / bits.wires()); }

  GateScheme &scheme;
  const ResultWires *results; ///< Null for a client.
  Header header;
  RowRuns runs;
  std::string source;
  std::vector<Port> printedPorts;
  std::vector<size_t> portOfWire;
  Rows bits;
  uint64_t added = 0;
};

} // namespace

void GateKeys::writePublicKey(RecordWriter &file) { scheme.makePublicKey(sinkOf(file)); }

void GateKeys::usePublicKey(RecordReader &file) { scheme.usePublicKey(sourceOf(file)); }

void GateKeys::writeSwitchingKeys(RecordWriter &file) { scheme.makeEvalKey(sinkOf(file)); }

bool GateKeys::schemeHasSeeds() const {
  return manifest.gates.value().scheme == GateSchemeKind::Tfhe;
}

void GateKeys::writeSlotSwitchKey(const SecretKey &from, Gadget gadget, RecordWriter &file) {
  scheme.makeSwitchKey(from, gadget, sinkOf(file));
}

void GateKeys::encrypt(const ClearRows &rows, std::span<const EncryptedPort> ports,
                       RecordWriter &file) {
  const Rows bits = rows.toBits(portsOf(ports));
  Progress progress("encrypting", bits.wires());
  const bool joins = manifest.gates.value().resultLayout() == WireLayout::Packed;
  JoinedWireWriter joined(file);
  const auto write = [&](const EncryptedPort &port, const WireBits &clear) {
    if (!port.maskSeed)
      return file.write(scheme.encrypt(clear));
    const auto seed = std::bit_cast<PublicSeed>(*port.maskSeed);
    if (joins)
      return joined.add(scheme.encryptWithSeed(clear, seed, joined.nextMaskIndex()));
    file.write(scheme.encryptWithSeed(clear, seed, file.nextRecord()));
  };
  size_t wire = 0;
  for (const EncryptedPort &port : ports)
    for (const StoredCiphertext &stored : port.ciphertexts) {
      if (stored.limbs != 0)
        write(port, bitsOf(bits, wire));
      ++wire;
      progress.advance();
    }
  joined.finishBatch();
}

std::unique_ptr<Decryption> GateKeys::startDecrypting(const Header &header, std::string source) {
  return startDecrypting(header, std::move(source), nullptr);
}

std::unique_ptr<Decryption> GateKeys::startDecrypting(const Header &header, std::string source,
                                                      const ResultWires *results) {
  return joiningParts(std::make_unique<WireDecryption>(scheme, results, header, std::move(source)));
}

} // namespace ringsmith
