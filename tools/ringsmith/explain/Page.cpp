#include "runtime/common/netlist/NumberText.h"
#include "runtime/common/netlist/RangeCheck.h"
#include "runtime/common/params/Primes.h"
#include "runtime/common/params/Security.h"
#include "runtime/common/params/Unsafe.h"
#include "runtime/common/support/HostMemory.h"
#include "tools/ringsmith/explain/Explanation.h"
#include "tools/ringsmith/explain/Html.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <cmath>

namespace ringsmith {
namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr const char *kHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem; }
h1, td { overflow-wrap: anywhere; }
h2 { margin-top: 2.2rem; }
table { border-collapse: collapse; margin: 1rem 0; }
th, td { border-bottom: 1px solid #8884; padding: .25rem .7rem; text-align: left; vertical-align: top; }
td:first-child, .number { white-space: nowrap; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
.path td { font: 12px/1.5 ui-monospace, monospace; }
svg { width: 100%; font-size: 13px; }
.grid { stroke: #8884; }
</style>
)";

std::string count(uint64_t number) { return llvm::formatv("{0:N}", number); }
std::string milliseconds(double seconds) {
  return llvm::formatv(seconds < 0.01 ? "{0:F3} ms" : "{0:F1} ms", 1e3 * seconds);
}
uint64_t batches(const Manifest &manifest, uint32_t slots) {
  return llvm::divideCeil(manifest.statistics.batchRows, slots);
}
double movedBytes(const Manifest &manifest) {
  const Footprint sizes = footprint(manifest);
  return static_cast<double>(sizes.inputBytes + sizes.outputBytes);
}
std::string describeRate(const Traffic &traffic) {
  const bool isFast = traffic.bitsPerSecond >= 1e9;
  return describe(Number(traffic.bitsPerSecond / (isFast ? 1e9 : 1e6)), 4) +
         (isFast ? " Gbit/s" : " Mbit/s");
}
bool hasNumbers(const Manifest &manifest) { return manifest.parameters.holdsNumbers(); }
std::string capitals(SchemeKind scheme) { return llvm::StringRef(schemeName(scheme)).upper(); }

std::string describeScheme(const Manifest &manifest) {
  const Parameters &parameters = manifest.parameters;
  if (!hasNumbers(manifest))
    return capitals(parameters.scheme) +
           " with plaintext modulus 2: XOR is a sum, and AND a product";
  if (isApproximate(parameters.scheme))
    return llvm::formatv(
        "CKKS, with scales that keep each output within its precision, which is {0}{1}",
        describePrecision(manifest),
        endsInCheck(manifest.outputPorts)
            ? ". Ranges that are not proved are checked under encryption"
            : "");
  return llvm::formatv("{0} with plaintext modulus {1:$[ x ]}, under which every result is exact",
                       capitals(parameters.scheme),
                       llvm::make_range(parameters.plain.begin(), parameters.plain.end()));
}

std::string parametersSection(const Manifest &manifest, const Explanation &explanation) {
  const Parameters &parameters = manifest.parameters;
  const Statistics &statistics = manifest.statistics;
  const Ring &ring = parameters.ring;
  const std::string unsafe(whyUnsafe(manifest.schemeName()));
  const std::string security =
      !unsafe.empty() ? "NOT SECURE: " + unsafe
      : statistics.securityBits == 0
          ? "NOT SECURE: the ring is too small for this modulus"
          : llvm::formatv("{0} bits, which allows a modulus of {1} bits at this dimension",
                          statistics.securityBits,
                          maxModulusBits(ring.dimension(), statistics.securityBits))
                .str();
  Rows rows{
      {"What", "Chosen"},
      {"Scheme", describeScheme(manifest)},
      {"Ring", llvm::formatv("m = {0}, with {1} slots, {2} for each row", ring.name(),
                             parameters.slots(), manifest.lanes)},
      {"Modulus",
       llvm::formatv("{0} primes of {1:F0} bits in all, sized to the noise of each level; {2} "
                     "more of {3:F0} bits for key switching",
                     parameters.ciphertextLimbs(),
                     log2Product(parameters.primes({parameters.ciphertextLimbs(), 0})),
                     parameters.special.size(), log2Product(parameters.special))},
      {"Security", security},
      {"Failure", llvm::formatv("At most 2^{0:F1} that any of {1} rows is wrong",
                                statistics.log2Failure, count(statistics.failureRows))}};
  for (const auto [index, key] : llvm::enumerate(parameters.circuitKeys()))
    rows.push_back({"Key " + std::to_string(index),
                    llvm::formatv("Up to {0} limbs, in digits of {1}, with {2} special primes{3}",
                                  key.basis.chain, key.digitLimbs, key.basis.special,
                                  key.galois != 0 ? ", for a rotation" : "")});

  const auto costOf = [&](const Explanation::RingOption &option) {
    return Price{option.cost, option.bytes}.total(explanation.traffic.byteCost());
  };
  double least = 0;
  for (const Explanation::RingOption &option : explanation.rings)
    if (option.cost != 0 && (least == 0 || costOf(option) < least))
      least = costOf(option);
  Rows rings{
      {"Ring", "Slots", "Batches", "Modulus bits", "Inputs and outputs", "Relative estimate"}};
  for (const Explanation::RingOption &option : explanation.rings)
    rings.push_back(
        {option.ring.name() + (hasNumbers(manifest) ? ", " + capitals(option.scheme) : "") +
             (option.ring == ring && option.scheme == parameters.scheme ? " (chosen)" : ""),
         option.slots == 0 ? "" : count(option.slots),
         option.slots == 0 ? "" : count(batches(manifest, option.slots)),
         option.cost == 0 ? "" : llvm::formatv("{0:F0}", option.log2QP).str(),
         option.cost == 0 ? "" : formatBytes(static_cast<uint64_t>(option.bytes)),
         option.cost == 0 ? "too small to be secure"
                          : llvm::formatv("{0:F2}", costOf(option) / least).str()});
  return element("h2", "Parameters") + table(rows, 2) +
         element("p", "The depth sets the modulus, and a larger modulus needs a larger ring. "
                      "Unless --ring names one, "
                      "the compiler takes the secure ring that costs least for all the rows: in "
                      "time, and in bytes to move. "
                      "A ring of two primes, such as 8191x2731, has a slot for every dimension, "
                      "but needs about 8 more bits for each level, and its transform takes longer. "
                      "So it wins when it saves batches, or dimensions. "
                      "Its security is less studied, and --ring cyclotomic rules it out. "
                      "The search estimates the work and the levels of each ring, before any "
                      "launch is planned. These came nearest:") +
         table(rings);
}

std::string arithmeticSection(const Manifest &manifest, const Explanation &explanation) {
  const Statistics &counts = manifest.statistics;
  return element("h2", "Before and after") +
         table({{"", "As written", "Compiled"},
                {"Depth", count(counts.sourceDepth), count(counts.depth)},
                {"Products", count(counts.sourceMultiplications), count(counts.multiplications)},
                {"Relinearizations", count(counts.sourceMultiplications),
                 count(counts.relinearizations)},
                {"Sums", "", count(explanation.sums)},
                {"Rotations", "", count(counts.rotations)}}) +
         element("p",
                 "A smooth function counts as its polynomial. The compiled figures leave out "
                 "products with a public value, and count one for all the lanes of a ciphertext.");
}

std::string gatesSection(const Manifest &manifest, const Explanation &explanation) {
  if (hasNumbers(manifest))
    return arithmeticSection(manifest, explanation);
  const Statistics &counts = manifest.statistics;
  const uint64_t xors =
      manifest.reference.gates.size() -
      std::ranges::count(manifest.reference.gates, Netlist::Kind::And, &Netlist::Gate::kind);
  return element("h2", "Before and after") +
         table({{"", "As written", "Compiled"},
                {"Depth", count(counts.sourceDepth), count(counts.depth)},
                {"ANDs", count(counts.sourceMultiplications), count(counts.multiplications)},
                {"XORs", count(xors), count(explanation.sums)},
                {"Key switches", count(counts.sourceMultiplications),
                 count(counts.relinearizations)}}) +
         element("p", "As written, each AND would need its own key switch. The compiled figures "
                      "leave out ANDs with a public wire, which need none.");
}

std::string levelsSection(const Manifest &manifest, const Explanation &explanation) {
  Series raw{"before a switch", {}};
  Series switched{"after a switch", {}};
  Series budget{"modulus less noise", {}};
  for (const NoiseProbe &probe : manifest.probes) {
    const uint32_t limbs = probe.value.limbs;
    (probe.switched ? switched : raw).points[limbs] = probe.value.log2Noise;
    const double left =
        log2Product(std::span(manifest.parameters.chain).first(limbs)) - probe.value.log2Noise;
    double &least = budget.points.try_emplace(limbs, left).first->second;
    least = std::min(least, left);
  }
  Series live{"keys, values and scratch space", {}};
  for (const auto &[limbs, bytes] : explanation.liveBytes)
    live.points[limbs] = static_cast<double>(bytes) / 1e6;
  return element("h2", "Noise budget") +
         element("p", "Each level spends a prime to bring the noise of its products back down. The "
                      "result decrypts while the budget stays above zero.") +
         plotByLevel("bits", {budget}) +
         element("p", "The bound on the noisiest value of each level. A switch that is merged into "
                      "a key switch has no value before it.") +
         plotByLevel("bits", {raw, switched}) + element("h2", "Live memory") +
         element("p", "The most that is on the device during any launch of each level.") +
         plotByLevel("MB", {live});
}

std::string layersSection(const Manifest &manifest, const Explanation &explanation) {
  if (explanation.layers.empty())
    return "";
  const auto brief = [](double value) { return describe(roundToDigits(value, 2, Rounding::Up)); };
  Rows rows{{"Node", "Ciphertexts", "Diagonals", "Rotations", "Levels", "Bootstraps", "Bound",
             "Noise", "Time"}};
  for (const Explanation::Layer &layer : explanation.layers)
    rows.push_back({layer.name, count(layer.ciphertexts), count(layer.diagonals),
                    count(layer.rotations), count(layer.levels), count(layer.bootstraps),
                    brief(layer.bound), brief(layer.error), milliseconds(layer.seconds)});
  return element("h2", "Layers") +
         element("p",
                 "A row takes " + count(manifest.lanes) +
                     " slots of each ciphertext. The bound is on the size of a node's results, "
                     "and the noise on what encryption adds to their error, beside that of the "
                     "polynomials. A node that only shifts, scales or reshapes is part of "
                     "another. A launch that serves several counts for the first.") +
         "<div class=\"path\">" + table(rows) + "</div>\n";
}

std::string ckksBootstrapsSection(const Manifest &manifest, const Explanation &explanation) {
  if (explanation.bootstraps.empty())
    return "";
  const Parameters &parameters = manifest.parameters;
  const BootstrapParameters &bootstrap = parameters.bootstrap.value();
  Rows rows{{"In a row", "Place", "Source line", "Values", "Limbs after"}};
  for (const auto &[round, source, values, limbs] : explanation.bootstraps)
    rows.push_back({count(round), source.place, source.line, count(values), count(limbs)});
  return element("h2", "Bootstraps") +
         element("p",
                 llvm::formatv("Each batch takes {0} bootstraps, of one or two values each, with "
                               "{1} bits of precision "
                               "and {2} keys. A value comes down to {3} limbs for one, and has up "
                               "to {4} after it.",
                               count(manifest.statistics.ckksBootstraps), bootstrap.precisionBits,
                               parameters.keys.size() - bootstrap.firstKey, bootstrap.lower.back(),
                               bootstrap.upper.front())
                     .str()) +
         "<div class=\"path\">" + table(rows, 3) + "</div>\n";
}

std::string schemesSection(const Manifest &manifest, const Explanation &explanation) {
  if (!explanation.otherFamily)
    return "";
  const auto row = [&](const std::string &scheme, double seconds, double bytes) {
    const double moving = explanation.traffic.seconds(bytes);
    return std::vector{scheme, milliseconds(seconds), formatBytes(static_cast<uint64_t>(bytes)),
                       milliseconds(moving), milliseconds(seconds + moving)};
  };
  const auto &[other, seconds, bytes] = *explanation.otherFamily;
  const std::string rival = llvm::StringRef(other).upper();
  const std::string refusal =
      manifest.gates ? "too deep for any ring" : "has no parameters that are secure enough";
  const Rows rows{{"Scheme", "Evaluating", "Inputs and outputs", "Moving them", "Both"},
                  row(llvm::StringRef(manifest.schemeName()).upper() + " (chosen)",
                      manifest.statistics.predictedSeconds, movedBytes(manifest)),
                  std::isfinite(seconds) ? row(rival, seconds, bytes)
                                         : std::vector<std::string>{rival, refusal, "", "", ""}};
  return element("h2", "Schemes") +
         element("p",
                 "BGV takes the same time for any number of rows that fits its slots, and more "
                 "for each level of depth. TFHE pays for each row, and takes any depth. Unless "
                 "--scheme, --ring, --memory-limit or --spare-depth unlimited decides, the "
                 "compiler takes " +
                     std::string(explanation.traffic.isMinimized
                                     ? "the one with fewer bytes."
                                     : "the one that is faster in all.")) +
         table(rows);
}

std::string bootstrapsSection(const Manifest &manifest, const GateParameters &gates) {
  const Statistics &counts = manifest.statistics;
  return element("h2", "Before and after") +
         table({{"", "As written", "Compiled"},
                {"Depth", count(counts.sourceDepth) + " ANDs", count(counts.depth) + " bootstraps"},
                {"For each row", count(manifest.reference.gates.size()) + " gates",
                 count(counts.bootstraps) + " bootstraps"},
                {"Launches", "", count(counts.kernelLaunches)}}) +
         element("h2", "Parameters") +
         table({{"What", "Chosen"},
                {"Scheme", llvm::StringRef(manifest.schemeName()).upper() +
                               ", with a ciphertext for each bit of each row"},
                {"Ring", llvm::formatv("{0}, of dimension {1}", gates.ring, gates.dimension())},
                {"Rows in a batch", count(gates.rows)},
                {"Security",
                 counts.securityBits == 0 ? "NOT SECURE" : count(counts.securityBits) + " bits"},
                {"Failure", llvm::formatv("At most 2^{0:F1} that any of {1} rows is wrong",
                                          counts.log2Failure, count(counts.failureRows))}},
               2);
}

std::string pathSection(const Manifest &manifest, const Explanation &explanation) {
  const std::string step = manifest.gates ? "bootstrap" : "product";
  const std::string cost = manifest.gates
                               ? "Each bootstrap on it must wait for the one before."
                               : "Each product on it adds a level to every ciphertext before it.";
  Rows rows{{manifest.gates ? "Bootstrap" : "Product", "Place", "Source line"}};
  for (const auto &[place, line] : explanation.deepestPath)
    rows.push_back({std::to_string(rows.size()), place, line});
  return element("h2", "The deepest path") +
         (rows.size() == 1
              ? element("p", "The compiled circuit has no " + step + ".")
              : element("p", cost + " A gate that the optimizer made has the place of the one that "
                                    "it replaced.") +
                    "<div class=\"path\">" + table(rows, 3) + "</div>\n");
}

std::string costSection(const Manifest &manifest, const Explanation &explanation) {
  Rows times{{"Launches", "Predicted time"}};
  for (const auto &[step, seconds] : explanation.seconds)
    times.push_back({step, milliseconds(seconds)});
  times.push_back({"In all", milliseconds(manifest.statistics.predictedSeconds)});
  const double moving = explanation.traffic.seconds(movedBytes(manifest));
  times.push_back(
      {"Moving inputs and outputs at " + describeRate(explanation.traffic), milliseconds(moving)});
  times.push_back({"Both", milliseconds(manifest.statistics.predictedSeconds + moving)});
  const Footprint sizes = footprint(manifest);
  return element("h2", "Time and sizes") +
         element("p", "For " + count(manifest.statistics.batchRows) +
                          " rows. The time is a cost model's, for one H100; the program's bench "
                          "command measures it.") +
         table(times) +
         table({{"What", "Size"},
                {"secret.key", formatBytes(sizes.secretKeyBytes)},
                {"public.key", formatBytes(sizes.publicKeyBytes)},
                {"eval.key", formatBytes(sizes.evalKeyBytes)},
                {"Encrypted inputs", formatBytes(sizes.inputBytes)},
                {"Encrypted outputs", formatBytes(sizes.outputBytes)},
                {"Peak device memory", formatBytes(sizes.peakBytes)}});
}

std::string portsSection(const Manifest &manifest) {
  Rows rows{{"Role", "Port", hasNumbers(manifest) ? "Numbers" : "Bits"}};
  auto add = [&](const char *role, const Port &port) {
    rows.push_back(
        {role, port.name,
         count(port.wires()) + (port.form     ? " for " + describe(port.form->value, port.notation)
                                : port.number ? " of " + describe(*port.number, port.notation)
                                              : "")});
  };
  for (const Port &port : manifest.inputPorts)
    add(port.isPublic              ? "Public input"
        : manifest.isUniform(port) ? "Uniform input"
                                   : "Secret input",
        port);
  for (const Port &port : withoutCheck(manifest.outputPorts))
    add("Output", port);
  return element("h2", "Ports") + table(rows, 2);
}

} // namespace

std::string renderPage(const std::string &title, const Manifest &manifest,
                       const Explanation &explanation) {
  return kHead + element("title", title) + element("h1", title) +
         costSection(manifest, explanation) + layersSection(manifest, explanation) +
         schemesSection(manifest, explanation) +
         (manifest.gates
              ? bootstrapsSection(manifest, *manifest.gates)
              : gatesSection(manifest, explanation) + parametersSection(manifest, explanation) +
                    ckksBootstrapsSection(manifest, explanation) +
                    levelsSection(manifest, explanation)) +
         pathSection(manifest, explanation) + portsSection(manifest) + "</html>\n";
}

} // namespace ringsmith
