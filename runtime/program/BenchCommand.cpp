#include "runtime/io/AtomicFile.h"
#include "runtime/program/Commands.h"
#include "runtime/program/RoundTrip.h"
#include "runtime/program/Table.h"
#include "runtime/support/Error.h"
#include "runtime/support/HostMemory.h"
#include "runtime/support/Stopwatch.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace ringsmith {
namespace {

/// After the least number of evaluations, two more at a time follow while there is time.
constexpr size_t kLeastEvaluations = 3;
constexpr size_t kMostEvaluations = 9;
constexpr double kPatienceSeconds = 4;

Rows randomRows(size_t wires, size_t count) {
  Rows rows(wires, count);
  std::vector<uint8_t> bits((wires * count + 7) / 8);
  systemRandom(std::as_writable_bytes(std::span(bits)));
  for (size_t bit = 0; bit < wires * count; ++bit)
    rows.setBit(bit / wires, bit % wires, (bits[bit / 8] >> bit % 8 & 1) != 0);
  return rows;
}

/// Seconds for all the rows.
struct Timing {
  double encrypt = 0;
  double evaluate = 0;
  double decrypt = 0;
};

class Benchmark {
public:
  Benchmark(const Program &program, const Options &options)
      : program(program), session(program, options.device, Role::Evaluator), evaluator(session),
        rows(randomRows(countWires(program.manifest.inputPorts),
                        program.manifest.statistics.batchRows)),
        expected(rows.through(program.manifest.reference)), client(session, evaluator, rows),
        keygenSeconds(time([&] { client.makeKeys(); })) {
    const Stopwatch watch;
    while (timings.size() < kLeastEvaluations || timings.size() % 2 == 0 ||
           (timings.size() < kMostEvaluations && watch.seconds() < kPatienceSeconds)) {
      timings.push_back(roundTrip([&] { evaluator.evaluate(); }));
      evaluator.record();
    }
    if (options.profile)
      roundTrip([&] {
        for (const auto &[kind, seconds] : evaluator.profile())
          profile[kind] += seconds;
      });
  }

  [[nodiscard]] std::string json() const {
    nlohmann::json report = {{"device", session.backend->description()},
                             {"rows", rows.count()},
                             {"slots", program.ring().slots()},
                             {"verified", verified},
                             {"evaluations", timings.size()},
                             {"keygen_seconds", keygenSeconds},
                             {"encrypt_seconds", median(&Timing::encrypt)},
                             {"eval_seconds", median(&Timing::evaluate)},
                             {"decrypt_seconds", median(&Timing::decrypt)},
                             {"peak_device_bytes", session.backend->peakBytes()},
                             {"ntt_limbs", nttLimbs()}};
    if (!profile.empty())
      report["profile_seconds"] = profile;
    return report.dump(2) + '\n';
  }

  [[nodiscard]] std::string text() const {
    const double seconds = median(&Timing::evaluate);
    Table table;
    table.add("device", session.backend->description());
    table.add("rows", rows.count(), " (", program.ring().slots(), " slots)");
    table.add("verified", verified ? "yes" : "NO");
    table.add("key generation", std::setprecision(4), keygenSeconds, " s");
    table.add("encryption", median(&Timing::encrypt), " s");
    table.add("evaluation", seconds, " s (", 1000 * seconds / static_cast<double>(rows.count()),
              " ms a row; median of ", timings.size(), ")");
    for (const auto &[kind, share] : profile)
      table.add("  " + kind, share, " s");
    table.add("decryption", median(&Timing::decrypt), " s");
    table.add("single-limb transforms", nttLimbs());
    table.add("peak device memory", formatBytes(session.backend->peakBytes()));
    return table.str();
  }

  [[nodiscard]] bool isVerified() const { return verified; }

private:
  double time(const std::function<void()> &work) const {
    session.backend->synchronize();
    const Stopwatch watch;
    work();
    session.backend->synchronize();
    return watch.seconds();
  }

  /// An evaluation overwrites its inputs, so each one gets new ciphertexts, and is checked.
  Timing roundTrip(const std::function<void()> &evaluate) {
    Timing timing;
    Decryptor decryptor = client.startDecrypting();
    for (uint64_t batch = 0; batch < program.batches(rows.count()); ++batch) {
      timing.encrypt += time([&] { client.encrypt(batch); });
      timing.evaluate += time(evaluate);
      timing.decrypt += time([&] { client.decrypt(decryptor); });
    }
    timing.decrypt += time([&] { verified &= decryptor.finish() == expected; });
    return timing;
  }

  [[nodiscard]] double median(double Timing::*step) const {
    std::vector<Timing> sorted = timings;
    std::ranges::sort(sorted, {}, step);
    return sorted[sorted.size() / 2].*step;
  }

  [[nodiscard]] uint64_t nttLimbs() const {
    return program.batches(rows.count()) * program.manifest.statistics.nttLimbs;
  }

  const Program &program;
  Session session;
  Evaluator evaluator;
  Rows rows;
  Rows expected;
  RoundTrip client;
  double keygenSeconds;
  std::vector<Timing> timings;
  Profile profile;
  bool verified = true;
};

} // namespace

void benchCommand(const Program &program, const Options &options) {
  const Benchmark benchmark(program, options);
  AtomicFile output("-");
  output.write(options.json ? benchmark.json() : benchmark.text());
  output.commit();
  if (!benchmark.isVerified())
    throw Error(Status::Resource, "the decrypted results differ from the circuit as written");
}

} // namespace ringsmith
