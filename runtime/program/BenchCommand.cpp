#include "runtime/common/io/AtomicFile.h"
#include "runtime/common/support/Error.h"
#include "runtime/common/support/HostMemory.h"
#include "runtime/common/support/Stopwatch.h"
#include "runtime/program/Commands.h"
#include "runtime/program/Engine.h"
#include "runtime/program/RandomRows.h"
#include "runtime/program/RoundTrip.h"
#include "runtime/program/Table.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace ringsmith {
namespace {

/// After the least number of evaluations, two more at a time follow while there is time.
constexpr size_t kLeastEvaluations = 3;
constexpr size_t kMostEvaluations = 9;
constexpr double kPatienceSeconds = 4;

uint64_t rowsToTime(const Program &program) {
  const uint64_t expected = program.manifest.statistics.batchRows;
  return program.sumsRows() ? std::min(expected, program.manifest.maxRows) : expected;
}

/// Random ones, or the first batch of `--input`, which is then taken over and over.
ClearRows chooseRows(const Program &program, const Options &options) {
  if (options.input.empty())
    return randomRows(program, rowsToTime(program));
  const RowSource file = openRowFile(program, InputFile(options.input), program.manifest.inputPorts,
                                     rowOptions(options));
  return file.read(program.layout.batch(0, file.count));
}

/// Rows that come again have the same results, unless they are added up.
ClearRows findExpected(const Program &program, const ClearRows &rows, uint64_t distinct) {
  if (program.sumsRows() || distinct >= rows.count())
    return rows.throughReference(program.manifest);
  return rows.slice(0, distinct).throughReference(program.manifest).cycle(rows.count());
}

/// Seconds for all the rows.
struct Timing {
  double encrypt = 0;
  double evaluate = 0;
  double decrypt = 0;
  double once = 0; ///< This and the next are parts of `evaluate`.
  Profile lookups;
};

class Benchmark {
public:
  Benchmark(const Program &program, const Options &options, const ClearRows &distinct)
      : program(program), engine(openEngine(program, options.device, Role::Evaluator)),
        rows(distinct.cycle(rowsToTime(program))),
        expected(findExpected(program, rows, distinct.count())),
        source{"", rows.count(),
               [this](Batch batch) { return rows.slice(batch.firstRow, batch.rows); }},
        client(program, *engine.evaluation, source),
        keygenSeconds(time([&] { engine.evaluation->makeKeys(); })) {
    const Stopwatch watch;
    while (timings.size() < kLeastEvaluations || timings.size() % 2 == 0 ||
           (timings.size() < kMostEvaluations && watch.seconds() < kPatienceSeconds)) {
      timings.push_back(roundTrip([&](Batch batch) { engine.evaluation->evaluate(batch); }));
      engine.evaluation->record();
    }
    if (!options.profile)
      return;
    roundTrip([&](Batch batch) {
      for (const auto &[kind, seconds] : engine.evaluation->profile(batch))
        profile[kind] += seconds;
    });
    bareSeconds = timeWithoutSanitizing();
  }

  [[nodiscard]] std::string json() const {
    nlohmann::json report = {{"device", engine.device->description()},
                             {"rows", rows.count()},
                             {"slots", program.layout.rows()},
                             {"verified", verified},
                             {"evaluations", timings.size()},
                             {"keygen_seconds", keygenSeconds},
                             {"encrypt_seconds", median(&Timing::encrypt)},
                             {"eval_seconds", median(&Timing::evaluate)},
                             {"decrypt_seconds", median(&Timing::decrypt)},
                             {"peak_device_bytes", engine.device->peakBytes()},
                             {"ntt_limbs", nttLimbs()}};
    if (const uint64_t bootstraps = program.manifest.statistics.bootstraps; bootstraps != 0)
      report["bootstraps"] = bootstraps * rows.count();
    if (const Profile steps = medianBy(&Timing::evaluate).lookups; !steps.empty())
      report["lookup_seconds"] = steps;
    if (program.manifest.onceLaunches != 0)
      report["once_seconds"] = medianBy(&Timing::evaluate).once;
    if (program.manifest.hasNumberRows())
      report["greatest_error"] = greatestError;
    if (!profile.empty()) {
      report["profile_seconds"] = profile;
      report["unsanitized_seconds"] = bareSeconds;
    }
    return report.dump(2) + '\n';
  }

  [[nodiscard]] std::string text() const {
    const double seconds = median(&Timing::evaluate);
    Table table;
    table.add("device", engine.device->description());
    table.add("rows", rows.count(), " (", program.layout.rows(), " slots)");
    table.add("verified", verified ? "yes" : "NO");
    table.add("key generation", std::setprecision(4), keygenSeconds, " s");
    table.add("encryption", median(&Timing::encrypt), " s");
    table.add("evaluation", seconds, " s (", 1000 * seconds / static_cast<double>(rows.count()),
              " ms a row; median of ", timings.size(), ")");
    if (program.manifest.onceLaunches != 0)
      table.add("  once for all batches", medianBy(&Timing::evaluate).once, " s");
    for (const auto &[step, share] : medianBy(&Timing::evaluate).lookups)
      table.add("  table: " + step, share, " s");
    for (const auto &[kind, share] : profile)
      table.add("  " + kind, share, " s");
    table.add("decryption", median(&Timing::decrypt), " s");
    if (!program.manifest.gates)
      table.add("single-limb transforms", nttLimbs());
    if (const uint64_t bootstraps = program.manifest.statistics.bootstraps; bootstraps != 0)
      table.add("bootstraps", bootstraps * rows.count());
    table.add("peak device memory", formatBytes(engine.device->peakBytes()));
    return table.str();
  }

  [[nodiscard]] bool isVerified() const { return verified; }

private:
  double time(const std::function<void()> &work) const {
    engine.device->synchronize();
    const Stopwatch watch;
    work();
    engine.device->synchronize();
    return watch.seconds();
  }

  /// An evaluation overwrites its inputs, so each one gets new ciphertexts, and is checked.
  Timing roundTrip(const std::function<void(Batch)> &evaluate) {
    Timing timing;
    const std::unique_ptr<Decryption> decryption = client.startDecrypting();
    timing.encrypt = time([&] { client.start(); });
    if (!program.uniformInputs.ports.empty())
      timing.evaluate = timing.once = time([&] { engine.evaluation->evaluateOnce(); });
    for (const Batch batch : program.eachBatch(rows.count())) {
      const RoundTrip::Inputs inputs = client.read(batch);
      timing.encrypt += time([&] { client.encrypt(inputs); });
      timing.evaluate += time([&] { evaluate(batch); });
      if (!program.givesOutputs(batch))
        continue;
      std::optional<ClearRows> results;
      timing.decrypt += time([&] {
        decryption->addOutputs();
        results = decryption->takeBatch();
      });
      const ClearRows wanted =
          program.manifest.givesOneRow() ? expected : expected.slice(batch.firstRow, batch.rows);
      verified &= results->agreesWith(wanted, decryption->ports());
      greatestError = std::max(greatestError, results->distanceTo(wanted));
    }
    timing.lookups = engine.evaluation->takeLookupSeconds();
    return timing;
  }

  /// The median of as many evaluations as a second has room for.
  double timeWithoutSanitizing() {
    std::vector<double> all;
    for (const Stopwatch watch;
         all.size() % 2 == 0 || (all.size() < kMostEvaluations && watch.seconds() < 1);) {
      double seconds = 0;
      const Timing timing = roundTrip([&](Batch batch) {
        seconds += time([&] { engine.evaluation->computeOutputs(batch); });
        engine.evaluation->makeResults(batch);
      });
      all.push_back(timing.once + seconds);
    }
    std::ranges::sort(all);
    return all[all.size() / 2];
  }

  [[nodiscard]] Timing medianBy(double Timing::*step) const {
    std::vector<Timing> sorted = timings;
    std::ranges::sort(sorted, {}, step);
    return sorted[sorted.size() / 2];
  }
  [[nodiscard]] double median(double Timing::*step) const { return medianBy(step).*step; }

  [[nodiscard]] uint64_t nttLimbs() const {
    return program.batches(rows.count()) * program.manifest.statistics.nttLimbs;
  }

  const Program &program;
  Engine engine;
  ClearRows rows;
  ClearRows expected;
  RowSource source;
  RoundTrip client;
  double keygenSeconds;
  std::vector<Timing> timings;
  Profile profile;
  double bareSeconds = 0;
  bool verified = true;
  double greatestError = 0;
};

} // namespace

void benchCommand(const Program &program, const Options &options) {
  const Benchmark benchmark(program, options, chooseRows(program, options));
  AtomicFile output("-");
  output.write(options.json ? benchmark.json() : benchmark.text());
  output.commit();
  if (!benchmark.isVerified())
    throw Error(Status::Resource, "the decrypted results differ from the circuit as written");
}

} // namespace ringsmith
