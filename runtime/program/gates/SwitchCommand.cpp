#include "runtime/common/support/Progress.h"
#include "runtime/program/Commands.h"
#include "runtime/program/DeviceChoice.h"
#include "runtime/program/SwitchFit.h"
#include "runtime/program/files/CiphertextStream.h"
#include "runtime/program/files/KeyStreams.h"
#include "runtime/program/levelled/SelfCheck.h"
#include "runtime/ring/cpu/CpuBackend.h"
#include "runtime/ring/cuda/CudaBackend.h"
#include "runtime/schemes/Entry.h"
#include "runtime/schemes/GateScheme.h"

#include <cmath>
#include <numeric>

namespace ringsmith {
namespace {

/// Both schemes on one device.
struct SwitchDevice {
  std::unique_ptr<Backend> ring;
  std::unique_ptr<GateScheme> gates;
};

/// With room for a batch of the program's rows, or for all rows if they are fewer.
std::unique_ptr<SwitchDevice> openForSwitch(const Program &program, const SwitchSource &source,
                                            const Header &results, bool onGpu) {
  GateParameters gates = program.manifest.gates.value();
  gates.rows = std::min<uint64_t>(gates.rows, results.rows);
  const auto wires = static_cast<uint32_t>(countRecords(results.ports));
  const uint32_t widest = (slot_switching::kMostAtOnce + gates.rows - 1) / gates.rows;
  const Parameters working = slot_switching::workingParameters(source.ring);
  auto opened =
      std::make_unique<SwitchDevice>(onGpu ? openCudaBackend(working) : openCpuBackend(working),
                                     program.code.scheme->openGates(gates, onGpu, SecretRandom()));
  checkKnownAnswers(*opened->ring, working);
  requireMemory(gates.peakBytes(wires, widest) +
                    slot_switching::deviceBytes(*findTfheParameters(gates.ring), source, wires),
                opened->ring->availableBytes(), opened->ring->description());
  opened->gates->reserve({wires, widest, gates.rows, {}});
  return opened;
}

/// Each bit is the result of a bootstrap of its own.
Header switchedHeader(const Program &program, const Header &results, const Header &key) {
  const GateParameters &gates = program.manifest.gates.value();
  const double deviation = std::sqrt(findTfheParameters(gates.ring)->rotationVariance());
  Header header = program.header(FileKind::Ciphertext, key.fingerprint);
  header.rows = results.rows;
  header.runs = results.runs;
  for (const EncryptedPort &given : results.ports)
    header.ports.push_back(
        {.port = given.port,
         .ciphertexts = std::vector(given.ciphertexts.size(),
                                    StoredCiphertext{1, std::log2(kBoundDeviations * deviation)}),
         .wires = gates.resultLayout()});
  return header;
}

/// The results were sanitized under BGV, and nothing secret has been done to them since.
void writeWires(GateScheme &scheme, const Header &header, uint32_t rows, RecordWriter &file) {
  std::vector<uint32_t> wires(countRecords(header.ports));
  std::iota(wires.begin(), wires.end(), 0);
  if (header.isPacked())
    for (const PackedRecord &record : scheme.pack(wires, rows, {}))
      file.write(record);
  else
    for (const uint32_t wire : wires)
      file.write(scheme.store(wire, rows));
}

/// Cuts the rows of BGV's batches into those of TFHE.
void switchRows(RecordReader &results, SlotSwitcher &switcher, GateScheme &scheme,
                const Header &header, RecordWriter &output) {
  const Parameters &parameters = results.header().parameters;
  const std::vector<StoredCiphertext> stored = results.header().ciphertexts();
  const RowRuns given = results.header().rowRuns();
  const RowRuns wanted = header.rowRuns();
  CiphertextStream stream(results);
  Progress progress("switching", wanted.batches());
  uint64_t nextGiven = 0;
  uint32_t slots = 0;
  uint32_t slot = 0;
  for (uint64_t index = 0; index < wanted.batches(); ++index, progress.advance()) {
    const uint32_t rows = wanted.batch(index).rows;
    for (uint32_t row = 0; row < rows;) {
      if (slot == slots) {
        for (uint32_t wire = 0; wire < stored.size(); ++wire)
          switcher.load(wire, stream.next().words, parameters.primes({stored[wire].limbs, 0}));
        slots = given.batch(nextGiven++).rows;
        slot = 0;
      }
      const uint32_t run = std::min(rows - row, slots - slot);
      switcher.switchSlots(slot, run, row);
      slot += run;
      row += run;
    }
    writeWires(scheme, header, rows, output);
  }
  stream.finish();
}

} // namespace

void switchCommand(const Program &program, const Options &options) {
  RecordReader key(options.key);
  checkFits(program, key, FileKind::EvalKey);
  RecordReader results(options.input);
  const SwitchSource &source = checkSwitchable(results, key);
  warnIfWeaker(program, results);
  const Header header = switchedHeader(program, results.header(), key.header());

  const std::unique_ptr<SwitchDevice> device = openDevice(
      options.device,
      [&](bool onGpu) { return openForSwitch(program, source, results.header(), onGpu); },
      [](const SwitchDevice &opened) { return opened.ring->description(); });
  device->gates->usePublicKey(sourceOf(key));
  device->gates->useEvalKey(sourceOf(key));
  const std::unique_ptr<SlotSwitcher> switcher =
      device->gates->openSlotSwitcher(*device->ring, source, sourceOf(key));
  key.expectEnd();

  RecordWriter output(options.output, header);
  switchRows(results, *switcher, *device->gates, header, output);
  output.commit();
}

} // namespace ringsmith
