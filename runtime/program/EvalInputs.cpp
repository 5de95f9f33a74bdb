#include "runtime/program/EvalInputs.h"

#include "runtime/common/netlist/PortIndex.h"
#include "runtime/common/netlist/RangeCheck.h"
#include "runtime/common/support/Error.h"
#include "runtime/common/support/Renames.h"

#include <algorithm>
#include <utility>

namespace ringsmith {

EvalInputs::EvalInputs(const Program &program, std::vector<InputFile> ciphertexts,
                       std::optional<RowSource> publicRows, const std::vector<std::string> &renames,
                       const KeyName &key)
    : program(program), newNames(parseRenames(renames)) {
  if (ciphertexts.empty() && (!program.secretPorts.empty() || program.publicPorts.empty()))
    throw Error(Status::BadUsage, "--input is required");
  std::vector<Port> arrived;
  for (InputFile &file : ciphertexts) {
    const RecordReader &opened = sources.emplace_back(std::move(file)).file;
    checkFits(program, opened, FileKind::Ciphertext);
    checkSameKey(opened, key);
    if (endsInCheck(portsOf(opened.header().ports)))
      opened.fail("these results hold only if their ranges did, which only decrypt can tell, so "
                  "they cannot be inputs");
    std::ranges::copy(portsOf(opened.header().ports), std::back_inserter(arrived));
  }
  const PortIndex arrivals(arrived);
  for (const auto &[name, newName] : newNames)
    if (!arrivals.find(name))
      throw Error(Status::BadUsage, "--rename: no --input holds the port '" + name +
                                        "'; they hold " + listNames(arrived));
  matchPorts();
  for (const Source &source : sources)
    if (const Header part = source.file.header().rowPart(); !part.ports.empty())
      matchRows(part.rows, source.file.name());
  matchPublicRows(std::move(publicRows));
}

void EvalInputs::matchPorts() {
  const PortIndex secret(program.secretPorts);
  const std::vector<EncryptedPort> expected = program.describeInputs(program.manifest.inputs);
  std::vector<size_t> firstInputs{0};
  for (const EncryptedPort &port : expected)
    firstInputs.push_back(firstInputs.back() + port.ciphertexts.size());
  std::vector<const Source *> sourceOfPort(expected.size());
  for (Source &source : sources)
    for (const EncryptedPort &given : source.file.header().ports) {
      const auto renamed = newNames.find(given.port.name);
      const std::string &name = renamed != newNames.end() ? renamed->second : given.port.name;
      const std::optional<size_t> port = secret.find(name);
      if (!port)
        source.file.fail("does not fit this program: it holds the port '" + name +
                         "', but the secret ports are " + listNames(program.secretPorts) +
                         "; --rename gives a port another name");
      if (const Source *earlier = std::exchange(sourceOfPort[*port], &source))
        source.file.fail("the port '" + name + "' has already arrived in " + earlier->file.name());
      checkPortFits(program, source.file, given, expected[*port]);
      for (size_t i = 0; i < given.ciphertexts.size(); ++i)
        if (given.ciphertexts[i].limbs != 0)
          (given.isUniform ? source.uniformInputs : source.rowInputs)
              .push_back(firstInputs[*port] + i);
    }
  for (size_t port = 0; port < expected.size(); ++port)
    if (sourceOfPort[port] == nullptr)
      throw Error(Status::BadInput, "no --input holds the port '" + expected[port].port.name + "'");
}

void EvalInputs::matchRows(uint64_t count, const std::string &name) {
  if (rowCount != 0 && count != rowCount)
    throw Error(Status::BadInput, name + ": the number of rows is " + std::to_string(count) +
                                      ", but in " + rowsFrom + " it is " +
                                      std::to_string(rowCount));
  checkRowLimit(program, count, name);
  rowCount = count;
  rowsFrom = name;
}

void EvalInputs::matchPublicRows(std::optional<RowSource> given) {
  if (given) {
    publicRows = std::move(*given);
    return matchRows(publicRows.count, publicRows.name);
  }
  if (!program.publicPorts.empty())
    throw Error(Status::BadUsage,
                "--public is required, for the public ports " + listNames(program.publicPorts));
  rowCount = std::max<uint64_t>(rowCount, 1); // Every port may be uniform.
  publicRows = rowsWithoutWires(program, rowCount);
}

void EvalInputs::load(Engine &engine, Source &source, std::span<const size_t> inputs,
                      uint32_t rows) const {
  for (const size_t input : inputs) {
    const CiphertextRecord record = source.stream->next();
    if (program.manifest.inputs[input].limbs != 0)
      engine.loadInput(input, record, rows);
  }
}

void EvalInputs::evaluateOnce(Engine &engine) {
  engine.start(publicRows);
  for (Source &source : sources)
    load(engine, source, source.uniformInputs, program.uniformRows());
  engine.evaluateOnce();
}

void EvalInputs::evaluateLoading(Engine &engine, Batch batch) {
  for (Source &source : sources)
    load(engine, source, source.rowInputs, batch.rows);
  engine.loadPublicInputs(publicRows.read(batch), batch);
  engine.evaluate(batch);
}

void EvalInputs::finishStreams() {
  for (Source &source : sources)
    source.stream->finish();
}

void EvalInputs::rewindStreams() {
  finishStreams();
  for (Source &source : sources) {
    source.stream.reset();
    source.file.rewind();
    source.stream.emplace(source.file);
    for (size_t left = source.uniformInputs.size(); left > 0; --left)
      source.stream->next();
  }
}

void EvalInputs::evaluate(Engine &engine, RecordWriter &output, bool mayRecord) {
  for (Source &source : sources) {
    if (program.passesOver(rowCount) > 1)
      source.file.mark();
    source.stream.emplace(source.file);
  }
  evaluateOnce(engine);
  for (const Batch batch : program.eachBatch(rowCount)) {
    if (batch.pass > 0 && batch.index == 0)
      rewindStreams();
    if (mayRecord && batch.index > 0)
      engine.record();
    evaluateLoading(engine, batch);
    if (program.givesOutputs(batch))
      engine.writeOutputs(batch, output);
  }
  finishStreams();
}

void EvalInputs::start(Engine &engine) {
  if (program.passesOver(rowCount) > 1)
    throw Error(Status::BadInput,
                "this circuit reads its rows in several passes, so its batches cannot be "
                "shared out; evaluate the whole file on one device");
  for (Source &source : sources)
    source.stream.emplace(source.file, CiphertextStream::Extent{true, 0, 0});
  evaluateOnce(engine);
  finishStreams();
}

void EvalInputs::evaluateBatch(Engine &engine, Batch batch,
                               std::span<const std::span<const std::byte>> parts) {
  auto part = parts.begin();
  for (Source &source : sources) {
    source.file.resume(*part++,
                       source.uniformInputs.size() + batch.index * source.rowInputs.size());
    source.stream.emplace(source.file,
                          CiphertextStream::Extent{false, batch.index, batch.index + 1});
  }
  try {
    evaluateLoading(engine, batch);
    finishStreams();
  } catch (...) {
    for (Source &source : sources)
      source.stream.reset(); // Its thread may still be reading a part, which the caller owns.
    throw;
  }
}

RowSource openPublicRows(const Program &program, InputFile file, const RowOptions &options) {
  if (program.publicPorts.empty())
    throw Error(Status::BadUsage, "--public was given, but the circuit has no public ports");
  return openRowFile(program, std::move(file), program.publicPorts, options);
}

} // namespace ringsmith
