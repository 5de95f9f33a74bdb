#include "runtime/program/gates/GateEvaluation.h"

#include "runtime/common/params/Unsafe.h"
#include "runtime/common/support/Progress.h"
#include "runtime/program/RsEvaluation.h"
#include "runtime/program/files/KeyStreams.h"
#include "runtime/program/gates/Folder.h"
#include "runtime/rlwe/KeysInMemory.h"

#include <algorithm>
#include <cmath>

namespace ringsmith {
namespace {

struct GateLaunches : RsEvaluation {
  GateScheme &scheme;
  uint32_t rows;
};

uint32_t wireOf(const CiphertextPlace &place) { return place.polys[0].offset; }

Rows withRowNumbers(const Rows &rows, uint64_t firstRow, uint32_t bits) {
  Rows numbered(rows.wires() + bits, rows.count());
  for (size_t row = 0; row < rows.count(); ++row)
    for (size_t wire = 0; wire < numbered.wires(); ++wire)
      numbered.setBit(row, wire,
                      wire < rows.wires() ? rows.bit(row, wire)
                                          : ((firstRow + row) >> (wire - rows.wires()) & 1) != 0);
  return numbered;
}

class GateEvaluation final : public Evaluation {
public:
  GateEvaluation(const GateSession &session, GateKeys &keys)
      : program(session.program), manifest(program.manifest), scheme(*session.scheme), keys(keys) {
    if (program.sumsRows())
      folder.emplace(manifest, scheme, std::bind_front(&GateEvaluation::launch, this));
  }

  void readEvalKey(RecordReader &file) override {
    if (evalKeyHasPublicKey(manifest.schemeName()))
      keys.readPublicKey(file);
    scheme.useEvalKey(sourceOf(file));
    if (file.header().switchesFrom) // Only `switch` needs the rest.
      file.forEachRecord([](std::span<const std::byte>) {});
  }

  void makeKeys() override {
    scheme.useSecretKey(scheme.drawSecretKey());
    KeysInMemory publicKey;
    scheme.makePublicKey(publicKey.sink());
    scheme.usePublicKey(publicKey.source());
    KeysInMemory evalKey;
    scheme.makeEvalKey(evalKey.sink());
    scheme.useEvalKey(evalKey.source());
  }

  std::unique_ptr<Decryption> startDecrypting(uint64_t rows) override {
    return keys.startDecrypting(program.outputHeader("", rows), "the result", &results);
  }

  void start(const RowSource &) override { exchangeTotals({}); }

  void loadInput(size_t input, const CiphertextRecord &record, uint32_t rows) override {
    withMask(scheme, record, [&](std::span<const uint32_t> words) {
      scheme.load(wireOf(manifest.inputs[input]), words, record.layout, rows);
    });
  }

  void encryptInputs(const ClearRows &rows, const InputGroup &group) override {
    const Rows bits = rows.toBits(portsOf(group.ports));
    Progress progress("encrypting", group.inputs.size());
    for (size_t wire = 0; wire < group.inputs.size(); ++wire, progress.advance())
      if (manifest.inputs[group.inputs[wire]].limbs != 0)
        loadInput(group.inputs[wire],
                  {scheme.encrypt(bitsOf(bits, wire)), std::nullopt, WireLayout::Fresh},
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
      kept.push_back(scheme.store(wire, 1));
  }

  void computeOutputs(Batch batch) override {
    for (size_t i = 0; i < kept.size(); ++i) {
      std::vector<uint32_t> record;
      for (uint32_t row = 0; row < batch.rows; ++row)
        record.insert(record.end(), kept[i].begin(), kept[i].end());
      scheme.load(manifest.keptWires[i], record, WireLayout::Evaluated, batch.rows);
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
      printNoise(1, log2Greatest(scheme.measureNoise(scheme.store(wireOf(place), rows), rows)),
                 place.log2Noise, "");
    printNoise(1, log2Greatest(results.measureFirst()), results.log2Bound(), "result");
  }

  Profile profile(Batch batch) override {
    return scheme.device().profile([&] { evaluate(batch); });
  }

  void record() override {} // A launch takes milliseconds, so a replay would save nothing.

  void writeOutputs(RecordWriter &file) override { results.write(file); }

  std::vector<Word> exchangeTotals(std::span<const Word> totals) override {
    return folder ? folder->exchange(totals) : std::vector<Word>();
  }

private:
  void loadPlaintexts(const Rows &rows) {
    const Rows clear = rows.through(manifest.clear);
    for (size_t wire = 0; wire < manifest.plaintexts.size(); ++wire)
      if (const PlaintextPlace &place = manifest.plaintexts[wire]; place.limbs != 0)
        scheme.loadClear(place.poly.offset, bitsOf(clear, wire));
  }

  void launch(uint64_t first, uint64_t end, uint32_t rows) {
    Progress progress("evaluating", end - first);
    GateLaunches{{first, end, [&] { progress.advance(); }}, scheme, rows}.run(
        program.code.evaluate);
  }

  const Program &program;
  const Manifest &manifest;
  GateScheme &scheme;
  GateKeys &keys;
  std::vector<std::vector<uint32_t>> kept; ///< One row of each of `Manifest::keptWires`.
  ResultWires results{manifest, scheme};
  Rows publicRows{0};
  std::optional<Folder> folder;
};

} // namespace

std::unique_ptr<Evaluation> openEvaluation(const GateSession &session, GateKeys &keys) {
  return std::make_unique<GateEvaluation>(session, keys);
}

} // namespace ringsmith

void rs_gates(RsEvaluation *evaluation, uint32_t table, uint32_t count, uint32_t kind) {
  auto &gates = *static_cast<ringsmith::GateLaunches *>(evaluation);
  gates.launch([&] { gates.scheme.launch({table, count, kind}, gates.rows); });
}
