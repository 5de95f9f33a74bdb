#include "runtime/program/gates/GateEngine.h"

#include "runtime/common/params/Unsafe.h"
#include "runtime/common/support/HostMemory.h"
#include "runtime/common/support/Progress.h"
#include "runtime/program/DeviceChoice.h"
#include "runtime/program/Evaluation.h"
#include "runtime/program/files/JoinedWires.h"
#include "runtime/program/files/KeyStreams.h"
#include "runtime/program/gates/Folder.h"
#include "runtime/program/gates/ResultWires.h"
#include "runtime/rlwe/KeysInMemory.h"
#include "runtime/schemes/Entry.h"
#include "runtime/schemes/GateScheme.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ringsmith {
namespace {

struct GateEvaluation : RsEvaluation {
  GateScheme &scheme;
  uint32_t rows;
};

uint32_t wireOf(const CiphertextPlace &place) { return place.polys[0].offset; }

WireBits bitsOf(const Rows &rows, size_t wire) {
  WireBits bits(rows.count());
  for (size_t row = 0; row < rows.count(); ++row)
    bits[row] = static_cast<uint8_t>(rows.bit(row, wire));
  return bits;
}

Rows withRowNumbers(const Rows &rows, uint64_t firstRow, uint32_t bits) {
  Rows numbered(rows.wires() + bits, rows.count());
  for (size_t row = 0; row < rows.count(); ++row)
    for (size_t wire = 0; wire < numbered.wires(); ++wire)
      numbered.setBit(row, wire,
                      wire < rows.wires() ? rows.bit(row, wire)
                                          : ((firstRow + row) >> (wire - rows.wires()) & 1) != 0);
  return numbered;
}

/// Calls `use` with the record's words, its mask included.
template <typename Use>
auto withMask(const GateScheme &scheme, const CiphertextRecord &record, const Use &use) {
  return record.seed ? use(scheme.expandSeed(record.words, *record.seed, record.maskIndex))
                     : use(record.words);
}

class WireDecryption final : public Decryption {
public:
  WireDecryption(GateScheme &scheme, const ResultWires &results, const Header &header,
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
    results.forEachWire([&](const CiphertextRecord &record) { add(record); });
  }

  ClearRows takeBatch() override { return ClearRows(std::exchange(bits, Rows(bits.wires()))); }

private:
  [[nodiscard]] Batch nextBatch() const { return runs.batch(added / bits.wires()); }

  GateScheme &scheme;
  const ResultWires &results;
  Header header;
  RowRuns runs;
  std::string source;
  std::vector<Port> printedPorts;
  std::vector<size_t> portOfWire;
  Rows bits;
  uint64_t added = 0;
};

std::unique_ptr<GateScheme> openScheme(const Program &program, Role role, bool onGpu) {
  const Manifest &manifest = program.manifest;
  const GateParameters &parameters = manifest.gates.value();
  std::unique_ptr<GateScheme> scheme =
      program.code.scheme->openGates(parameters, onGpu, SecretRandom());
  if (role == Role::Evaluator) {
    requireMemory(footprint(manifest).peakBytes,
                  scheme->device().availableBytes() + scheme->device().peakBytes(),
                  scheme->device().description());
    requireMemory(footprint(manifest).hostBytes, availableHostBytes(), "the host");
    scheme->reserve({manifest.arenaUnits,
                     manifest.widestLaunch,
                     parameters.rows,
                     {program.code.table, program.code.table_size}});
  }
  return scheme;
}

class GateEngine final : public Engine {
public:
  GateEngine(const Program &program, DeviceChoice device, Role role)
      : program(program), manifest(program.manifest),
        scheme(openDevice(
            device, [&](bool onGpu) { return openScheme(program, role, onGpu); },
            [](const GateScheme &opened) { return opened.device().description(); })) {
    if (role == Role::Evaluator && program.sumsRows())
      folder.emplace(manifest, *scheme, std::bind_front(&GateEngine::launch, this));
  }

  [[nodiscard]] std::string description() const override { return scheme->device().description(); }
  [[nodiscard]] size_t peakBytes() const override { return scheme->device().peakBytes(); }
  void synchronize() override { scheme->device().synchronize(); }

  SecretKey drawSecretKey() override { return scheme->drawSecretKey(); }
  void useSecretKey(const SecretKey &key) override { scheme->useSecretKey(key); }
  void writePublicKey(RecordWriter &file) override { scheme->makePublicKey(sinkOf(file)); }
  void readPublicKey(RecordReader &file) override {
    scheme->usePublicKey(sourceOf(file));
    hasPublicKey = true;
  }

  void writeEvalKey(RecordWriter &file) override {
    if (evalKeyHasPublicKey(manifest.schemeName()))
      writePublicKey(file);
    scheme->makeEvalKey(sinkOf(file));
  }

  void readEvalKey(RecordReader &file) override {
    if (evalKeyHasPublicKey(manifest.schemeName()))
      readPublicKey(file);
    scheme->useEvalKey(sourceOf(file));
  }

  void makeKeys() override {
    scheme->useSecretKey(scheme->drawSecretKey());
    KeysInMemory publicKey;
    scheme->makePublicKey(publicKey.sink());
    scheme->usePublicKey(publicKey.source());
    KeysInMemory evalKey;
    scheme->makeEvalKey(evalKey.sink());
    scheme->useEvalKey(evalKey.source());
  }

  [[nodiscard]] bool makesSeeds() const override {
    return !hasPublicKey && manifest.gates.value().scheme == GateSchemeKind::Tfhe;
  }

  void encrypt(const ClearRows &rows, std::span<const EncryptedPort> ports,
               RecordWriter &file) override {
    const Rows bits = rows.toBits(portsOf(ports));
    Progress progress("encrypting", bits.wires());
    const bool joins = manifest.gates.value().resultLayout() == WireLayout::Packed;
    JoinedWireWriter joined(file);
    const auto write = [&](const EncryptedPort &port, const WireBits &clear) {
      if (!port.maskSeed)
        return file.write(scheme->encrypt(clear));
      const auto seed = std::bit_cast<PublicSeed>(*port.maskSeed);
      if (joins)
        return joined.add(scheme->encryptWithSeed(clear, seed, joined.nextMaskIndex()));
      file.write(scheme->encryptWithSeed(clear, seed, file.nextRecord()));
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

  std::unique_ptr<Decryption> startDecrypting(const Header &header, std::string source) override {
    return joiningParts(
        std::make_unique<WireDecryption>(*scheme, results, header, std::move(source)));
  }

  void start(const RowSource &) override { exchangeTotals({}); }

  void loadInput(size_t input, const CiphertextRecord &record, uint32_t rows) override {
    withMask(*scheme, record, [&](std::span<const uint32_t> words) {
      scheme->load(wireOf(manifest.inputs[input]), words, record.layout, rows);
    });
  }

  void encryptInputs(const ClearRows &rows, const InputGroup &group) override {
    const Rows bits = rows.toBits(portsOf(group.ports));
    Progress progress("encrypting", group.inputs.size());
    for (size_t wire = 0; wire < group.inputs.size(); ++wire, progress.advance())
      if (manifest.inputs[group.inputs[wire]].limbs != 0)
        loadInput(group.inputs[wire],
                  {scheme->encrypt(bitsOf(bits, wire)), std::nullopt, WireLayout::Fresh},
                  rows.count());
  }

  void loadPublicInputs(const ClearRows &rows, Batch batch) override {
    publicRows = rows.toBits(program.publicPorts);
    if (!folder)
      loadPlaintexts(publicRows);
  }

  void evaluateOnce() override {
    launch(0, manifest.onceLaunches, 1);
    kept.clear();
    for (const uint32_t wire : manifest.keptWires)
      kept.push_back(scheme->store(wire, 1));
  }

  void computeOutputs(Batch batch) override {
    for (size_t i = 0; i < kept.size(); ++i) {
      std::vector<uint32_t> record;
      for (uint32_t row = 0; row < batch.rows; ++row)
        record.insert(record.end(), kept[i].begin(), kept[i].end());
      scheme->load(manifest.keptWires[i], record, WireLayout::Evaluated, batch.rows);
    }
    if (!folder)
      return launch(manifest.onceLaunches, manifest.statistics.kernelLaunches, batch.rows);
    loadPlaintexts(withRowNumbers(publicRows, batch.firstRow, manifest.fold.rowBits));
    launch(manifest.onceLaunches, manifest.fold.firstMerging, batch.rows);
    folder->add(batch);
  }

  void makeResults(Batch batch) override {
    if (program.givesOutputs(batch))
      results.make(folder ? 1 : batch.rows);
  }

  void evaluateTracingNoise(Batch batch) override {
    evaluate(batch);
    const uint32_t rows = folder ? 1 : batch.rows;
    const auto log2Greatest = [&](const std::vector<double> &noises) {
      double greatest = 0;
      for (const double noise : noises)
        greatest = std::max(greatest, std::abs(noise));
      return std::log2(greatest);
    };
    for (const CiphertextPlace &place : manifest.outputs)
      printNoise(1, log2Greatest(scheme->measureNoise(scheme->store(wireOf(place), rows), rows)),
                 place.log2Noise, "");
    printNoise(1, log2Greatest(results.measureFirst()), results.log2Bound(), "result");
  }

  Profile profile(Batch batch) override {
    return scheme->device().profile([&] { evaluate(batch); });
  }

  void record() override {} // A launch takes milliseconds, so a replay would save nothing.

  void writeOutputs(Batch, RecordWriter &file) override { results.write(file); }

  std::vector<Word> exchangeTotals(std::span<const Word> totals) override {
    return folder ? folder->exchange(totals) : std::vector<Word>();
  }

private:
  void loadPlaintexts(const Rows &rows) {
    const Rows clear = rows.through(manifest.clear);
    for (size_t wire = 0; wire < manifest.plaintexts.size(); ++wire)
      if (const PlaintextPlace &place = manifest.plaintexts[wire]; place.limbs != 0)
        scheme->loadClear(place.poly.offset, bitsOf(clear, wire));
  }

  void launch(uint64_t first, uint64_t end, uint32_t rows) {
    Progress progress("evaluating", end - first);
    GateEvaluation{{first, end, [&] { progress.advance(); }}, *scheme, rows}.run(
        program.code.evaluate);
  }

  const Program &program;
  const Manifest &manifest;
  std::unique_ptr<GateScheme> scheme;
  bool hasPublicKey = false;
  std::vector<std::vector<uint32_t>> kept; ///< One row of each of `Manifest::keptWires`.
  ResultWires results{manifest, *scheme};
  Rows publicRows{0};
  std::optional<Folder> folder;
};

} // namespace

std::unique_ptr<Engine> openGateEngine(const Program &program, DeviceChoice device, Role role) {
  return std::make_unique<GateEngine>(program, device, role);
}

} // namespace ringsmith

void rs_gates(RsEvaluation *evaluation, uint32_t table, uint32_t count, uint32_t kind) {
  auto &gates = *static_cast<ringsmith::GateEvaluation *>(evaluation);
  gates.launch([&] { gates.scheme.launch({table, count, kind}, gates.rows); });
}
