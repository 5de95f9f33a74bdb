#include "runtime/program/EvalInputs.h"

#include "runtime/common/netlist/PortIndex.h"
#include "runtime/common/netlist/RangeCheck.h"
#include "runtime/common/params/Security.h"
#include "runtime/common/support/Error.h"
#include "runtime/common/support/Renames.h"

#include <algorithm>
#include <utility>

namespace ringsmith {

static void checkRenames(std::span<const RecordReader *const> files,
                         const std::map<std::string, std::string> &newNames) {
  std::vector<Port> arrived;
  for (const RecordReader *file : files)
    std::ranges::copy(portsOf(file->header().ports), std::back_inserter(arrived));
  const PortIndex arrivals(arrived);
  for (const auto &[name, newName] : newNames)
    if (!arrivals.find(name))
      throw Error(Status::BadUsage, "--rename: no --input holds the port '" + name +
                                        "'; they hold " + listNames(arrived));
}

KeptFile::KeptFile(Evaluation &evaluation, RecordReader &file) : head({file.name(), {}}, file) {
  const Header &header = file.header();
  CiphertextStream stream(file);
  const auto keep = [&](const Header &part) {
    std::ranges::move(evaluation.keepInputs(part.ports, [&] { return stream.next(); }),
                      std::back_inserter(records));
  };
  keep(header.uniformPart());
  const Header rows = header.rowPart();
  for (uint64_t batch = 0; batch < header.batches() && !rows.ports.empty(); ++batch)
    keep(rows);
  stream.finish();
  digest = file.digest();
}

EvalInputs::EvalInputs(const Program &program, std::vector<InputFile> ciphertexts,
                       std::optional<RowSource> publicRows, const std::vector<std::string> &renames,
                       const KeyName &key, const KeptFiles &kept)
    : program(program), runs(program.layout, publicRows ? publicRows->count : 1) {
  const std::map<std::string, std::string> newNames = parseRenames(renames);
  if (ciphertexts.empty() && (!program.secretPorts.empty() || program.publicPorts.empty()))
    throw Error(Status::BadUsage, "--input is required");
  std::vector<const RecordReader *> files;
  for (InputFile &file : ciphertexts) {
    const auto held = kept.find(files.size());
    const RecordReader &opened = held == kept.end()
                                     ? sources.emplace_back(std::move(file)).file
                                     : sources.emplace_back(std::move(file), *held->second).file;
    // A copy under another name is found only once it has been read.
    if (std::ranges::count(files, opened.name(), &RecordReader::name) != 0)
      opened.fail("it is given twice");
    checkFits(program, opened, FileKind::Ciphertext);
    checkSameKey(opened, key);
    if (endsInCheck(portsOf(opened.header().ports)))
      opened.fail("these results hold only if their ranges did, which only decrypt can tell, so "
                  "they cannot be inputs");
    files.push_back(&opened);
  }
  checkRenames(files, newNames);
  InputMatch match = matchInputs(program, files, newNames);
  auto use = match.uses.begin();
  for (Source &source : sources)
    source.use = std::move(*use++);
  if (match.runs) {
    runs = std::move(*match.runs);
    checkRowLimit(program, runs.rows(), match.rowsFrom);
    checkBatchLimit(match.rowsFrom);
  }
  matchPublicRows(std::move(publicRows), match.rowsFrom);
}

/// Each batch adds noise to a ring's totals however few rows it has, and the compiler has bounded
/// that for only so many.
void EvalInputs::checkBatchLimit(const std::string &rowsFrom) const {
  if (runs.rows() > kMostRows)
    throw Error(Status::BadInput, rowsFrom + ": there are more than 2^40 rows");
  const uint64_t most = program.manifest.mostBatches;
  if (program.sumsRows() && !program.manifest.gates && runs.batches() > most)
    throw Error(Status::BadInput,
                rowsFrom + ": these rows take " + std::to_string(runs.batches()) +
                    " batches, as each file begins one, but the circuit has room to sum " +
                    std::to_string(most) + "; declare it over at least " +
                    std::to_string(runs.batches() * program.layout.rows()) + " rows");
}

void EvalInputs::matchPublicRows(std::optional<RowSource> given, const std::string &rowsFrom) {
  if (!given && !program.publicPorts.empty())
    throw Error(Status::BadUsage,
                "--public is required, for the public ports " + listNames(program.publicPorts));
  publicRows = given ? std::move(*given) : rowsWithoutWires(program, rows());
  if (publicRows.count != rows())
    throw Error(Status::BadInput, publicRows.name + ": the number of rows is " +
                                      std::to_string(publicRows.count) + ", but in " + rowsFrom +
                                      " it is " + std::to_string(rows()));
}

Header EvalInputs::outputHeader(const std::string &fingerprint) const {
  Header header = program.outputHeader(fingerprint, rows());
  if (!program.manifest.givesOneRow() && runs.lengths().size() > 1)
    header.runs = runs.lengths();
  return header;
}

void EvalInputs::load(Evaluation &evaluation, Source &source, std::span<const size_t> inputs,
                      uint32_t rows, Transfers *transfers) const {
  for (const size_t input : inputs) {
    const bool isUsed = input != FileUse::kIgnored && program.manifest.inputs[input].limbs != 0;
    if (source.kept != nullptr) {
      if (const KeptInput &loadKept = source.kept->records.at(source.nextKept++); isUsed)
        loadKept(input, rows);
    } else if (CiphertextRecord record = source.stream.value().next(); isUsed) {
      if (transfers != nullptr)
        transfers->receive(input, std::move(record));
      else
        evaluation.loadInput(input, record, rows);
    }
  }
}

void EvalInputs::evaluateOnce(Evaluation &evaluation) {
  evaluation.start(publicRows);
  for (Source &source : sources)
    load(evaluation, source, source.use.uniformInputs, program.uniformRows());
  evaluation.evaluateOnce();
}

void EvalInputs::loadSecrets(Evaluation &evaluation, Batch batch, Transfers *transfers) {
  for (Source &source : sources)
    if (source.use.hasBatch(batch.index))
      load(evaluation, source, source.use.rowInputs, batch.rows, transfers);
}

void EvalInputs::evaluateLoaded(Evaluation &evaluation, Batch batch) const {
  evaluation.loadPublicInputs(publicRows.read(batch), batch);
  evaluation.evaluate(batch);
}

void EvalInputs::openStreams(Batch batch) {
  for (Source &source : sources) {
    if (source.kept != nullptr || source.stream || !source.use.hasBatch(batch.index))
      continue;
    if (batch.pass > 0)
      source.file.rewind();
    source.stream.emplace(source.file);
    for (size_t left = source.use.uniformInputs.size(); left > 0; --left)
      source.stream->next();
  }
}

void EvalInputs::closeStreams(Batch batch) {
  for (Source &source : sources) {
    if (source.use.endBatch != batch.index + 1)
      continue;
    if (source.stream)
      source.stream->finish();
    source.stream.reset();
    source.nextKept = source.use.uniformInputs.size();
    if (batch.pass > 0)
      continue;
    const uint64_t digest = source.kept != nullptr ? source.kept->digest : source.file.digest();
    if (const auto [earlier, isNew] = digests.emplace(digest, &source); !isNew)
      source.file.fail("it is the same file as " + earlier->second->file.name() +
                       ", whose rows would count twice");
  }
}

void EvalInputs::evaluate(Evaluation &evaluation, RecordWriter &output, Process process) {
  for (Source &source : sources) {
    if (source.kept != nullptr)
      continue;
    if (program.passesOver(runs) > 1)
      source.file.mark();
    // The others wait for their first batch, so that many files take no more memory than one.
    if (!source.use.uniformInputs.empty() || source.use.endBatch == 0)
      source.stream.emplace(source.file);
  }
  evaluateOnce(evaluation);
  for (Source &source : sources)
    if (source.stream && source.use.endBatch == 0 && source.use.rowInputs.empty())
      source.stream->finish();
  if (process == Process::Own && runs.batches() > 1)
    if (const std::unique_ptr<Transfers> transfers = evaluation.overlapTransfers())
      return evaluateOverlapping(evaluation, *transfers, output);
  for (const Batch batch : program.eachBatch(runs)) {
    openStreams(batch);
    if (process == Process::Own && batch.index > 0)
      evaluation.record();
    loadSecrets(evaluation, batch);
    evaluateLoaded(evaluation, batch);
    closeStreams(batch);
    if (program.givesOutputs(batch))
      evaluation.writeOutputs(output);
  }
}

/// While the device evaluates one batch, it receives the next, and the one before is written.
void EvalInputs::evaluateOverlapping(Evaluation &evaluation, Transfers &transfers,
                                     RecordWriter &output) {
  bool hasOutputs = false;
  for (const Batch batch : program.eachBatch(runs)) {
    openStreams(batch);
    loadSecrets(evaluation, batch, &transfers);
    closeStreams(batch);
    if (std::exchange(hasOutputs, program.givesOutputs(batch)))
      transfers.send(output);
    if (batch.index > 0)
      evaluation.record();
    transfers.loadReceived();
    evaluateLoaded(evaluation, batch);
  }
  transfers.send(output);
  transfers.finish();
}

void EvalInputs::start(Evaluation &evaluation) {
  if (program.passesOver(runs) > 1)
    throw Error(Status::BadInput,
                "this circuit reads its rows in several passes, so its batches cannot be "
                "shared out; evaluate the whole file on one device");
  for (Source &source : sources) {
    if (source.use.firstBatch != 0 || !source.file.header().runs.empty())
      source.file.fail("joined rows cannot be shared out; evaluate them on one device");
    source.stream.emplace(source.file, CiphertextStream::Extent{true, 0, 0});
  }
  evaluateOnce(evaluation);
  for (Source &source : sources)
    source.stream.value().finish();
}

void EvalInputs::evaluateBatch(Evaluation &evaluation, Batch batch,
                               std::span<const std::span<const std::byte>> parts) {
  auto part = parts.begin();
  for (Source &source : sources) {
    source.stream.reset();
    const Header &header = source.file.header();
    source.file.resume(*part++, header.uniformRecords() + batch.index * header.batchRecords());
    if (source.use.hasBatch(batch.index))
      source.stream.emplace(source.file,
                            CiphertextStream::Extent{false, batch.index, batch.index + 1});
  }
  try {
    loadSecrets(evaluation, batch);
    evaluateLoaded(evaluation, batch);
    for (Source &source : sources)
      if (source.stream)
        source.stream->finish();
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
