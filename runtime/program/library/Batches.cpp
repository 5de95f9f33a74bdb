#include "runtime/program/library/batches.h"

#include "runtime/common/support/Error.h"
#include "runtime/program/EvalInputs.h"
#include "runtime/program/library/Boundary.h"

#include <cstring>

using namespace ringsmith;
using namespace ringsmith::library;

struct rs_circuit_rows {
  RowSource source;
};

struct rs_circuit_job {
  rs_circuit_key *key;
  size_t files;
  ringsmith_bytes publicRows = {}; ///< The public rows of the batch in hand.
  std::optional<EvalInputs> inputs = std::nullopt;
};

namespace {

Batch findBatch(uint64_t index, uint64_t rows) {
  if (index >= program().batches(rows))
    throw Error(Status::BadUsage, "there is no batch " + std::to_string(index));
  return program().layout.batch(index, rows);
}

RowSource rowsOfEachBatch(const rs_circuit_job &job, uint64_t count) {
  return {"public rows", count, [&job](Batch batch) {
            const RowSource part =
                openPublicRows(program(), open(job.publicRows, "public rows"), RowFormat::Csv);
            if (part.count != batch.rows)
              throw Error(Status::BadUsage, "the public rows are not those of this batch");
            return part.read(findBatch(0, part.count));
          }};
}

/// The prime of each limb of the totals.
std::vector<Word> totalPrimes() {
  std::vector<Word> primes;
  const std::vector<Prime> &chain = program().parameters().chain;
  for (const uint32_t limbs : program().manifest.totalLimbs)
    primes.insert(primes.end(), chain.begin(), chain.begin() + limbs);
  return primes;
}

/// Without bytes, those of no rows.
std::vector<Word> readTotals(ringsmith_bytes given) {
  const std::span<const std::byte> bytes = view(given, "totals");
  const bool areStates = program().manifest.gates.has_value();
  const std::vector<Word> primes = totalPrimes();
  const size_t unit = program().ring().unitWords();
  std::vector<Word> words(areStates ? bytes.size() / sizeof(Word) : primes.size() * unit);
  if (!bytes.empty() && bytes.size() != words.size() * sizeof(Word))
    throw Error(Status::BadInput, "the totals do not have the size of this circuit's");
  std::ranges::copy(bytes, reinterpret_cast<std::byte *>(words.data()));
  for (size_t i = 0; i < primes.size() * unit; ++i)
    if (words[i] >= primes[i / unit])
      throw Error(Status::BadInput, "the totals hold a word that is not below its prime");
  return words;
}

} // namespace

int rs_circuit_private_open_rows(const char *path, rs_circuit_rows **rows, uint64_t *count,
                                 int *is_needed_whole) {
  return guard([&] {
    RowSource source = openPublicRows(program(), InputFile(path), RowFormat::Csv);
    *count = source.count;
    *is_needed_whole = needsAllPublicRows(program()) ? 1 : 0;
    *rows = new rs_circuit_rows{std::move(source)};
  });
}

int rs_circuit_private_read_rows(rs_circuit_rows *rows, uint64_t batch, ringsmith_bytes *text) {
  return guard([&] {
    const ClearRows part = rows->source.read(findBatch(batch, rows->source.count));
    Result result;
    result.appendText(part.formatHeader(program().publicPorts, RowFormat::Csv));
    result.appendText(part.formatLines(program().publicPorts, RowFormat::Csv));
    *text = result.release();
  });
}

void rs_circuit_private_close_rows(rs_circuit_rows *rows) { delete rows; }

int rs_circuit_private_start_job(rs_circuit_key *key, const ringsmith_bytes *heads,
                                 const char *const *names, size_t count, uint64_t public_count,
                                 ringsmith_bytes all_public_rows, const char *rename,
                                 rs_circuit_job **job, uint64_t *batches, ringsmith_bytes *head) {
  return guard([&] {
    const auto turn = useKey(key, {FileKind::EvalKey});
    auto made = std::make_unique<rs_circuit_job>(key, count);
    std::vector<InputFile> files;
    files.reserve(count);
    for (size_t i = 0; i < count; ++i)
      files.push_back(open(heads[i], names[i]));
    std::optional<RowSource> publicRows;
    if (all_public_rows.data != nullptr) // The caller keeps these until the job ends.
      publicRows = openPublicRows(program(), open(all_public_rows, "public rows"), RowFormat::Csv);
    else if (public_count != 0)
      publicRows = rowsOfEachBatch(*made, public_count);
    EvalInputs &inputs = made->inputs.emplace(program(), std::move(files), std::move(publicRows),
                                              splitList(rename), key->name);
    inputs.start(*key->engine.evaluation);
    Result bytes;
    const RecordWriter file(bytes.sink(), inputs.outputHeader(key->name.fingerprint));
    *batches = program().batches(inputs.rows());
    *head = bytes.release();
    *job = made.release();
  });
}

int rs_circuit_private_eval_batch(rs_circuit_job *job, uint64_t index, const ringsmith_bytes *parts,
                                  ringsmith_bytes public_rows, ringsmith_bytes totals,
                                  ringsmith_bytes *result) {
  return guard([&] {
    const auto turn = useKey(job->key, {FileKind::EvalKey});
    Evaluation &evaluation = *job->key->engine.evaluation;
    const Batch batch = findBatch(index, job->inputs->rows());
    std::vector<std::span<const std::byte>> views;
    views.reserve(job->files);
    for (size_t i = 0; i < job->files; ++i)
      views.push_back(view(parts[i], "a part"));
    job->publicRows = public_rows;
    const std::vector<Word> earlier = readTotals(totals);
    evaluation.exchangeTotals(earlier);
    job->inputs->evaluateBatch(evaluation, batch, views);
    Result bytes;
    if (program().givesOutputs(batch)) {
      RecordWriter file(bytes.sink(), program().sumsRows()
                                          ? 0
                                          : index * job->inputs->outputHeader("").batchRecords());
      evaluation.writeOutputs(file);
    } else {
      const std::vector<Word> sums = evaluation.exchangeTotals(earlier);
      bytes.append(std::as_bytes(std::span(sums)));
    }
    *result = bytes.release();
  });
}

void rs_circuit_private_end_job(rs_circuit_job *job) { delete job; }

int rs_circuit_private_add_totals(ringsmith_bytes first, ringsmith_bytes second,
                                  ringsmith_bytes *sum) {
  return guard([&] {
    std::vector<Word> words = readTotals(first);
    const std::vector<Word> more = readTotals(second);
    const std::vector<Word> primes = totalPrimes();
    const size_t unit = program().ring().unitWords();
    for (size_t i = 0; i < primes.size() * unit; ++i)
      words[i] = addMod(words[i], more[i], primes[i / unit]);
    if (program().manifest.gates) // Only an evaluation can merge states, so the last batch does.
      words.insert(words.end(), more.begin(), more.end());
    Result bytes;
    bytes.append(std::as_bytes(std::span(words)));
    *sum = bytes.release();
  });
}
