#include "passes/Model/gates/tfhe/TfheModel.h"

#include "passes/Model/gates/tfhe/Counters.h"
#include "passes/Model/gates/tfhe/Cover.h"
#include "runtime/common/params/Security.h"

namespace ringsmith::gates {
namespace {

/// Cuts are chosen for terms with the variance of so many samples, as a shared rotation gives.
/// Where the terms turn out noisier, they get rotations of their own.
constexpr double kExpectedSamples = 3;
/// The widest cuts are also tried for so few, which folds more but takes more repairs.
constexpr double kHopedSamples = 1.5;
constexpr unsigned kMostRepairs = 6;
/// Larger circuits are mapped one way only.
constexpr size_t kMostGatesToCompare = 300'000;
constexpr size_t kMostTerms = 64;
constexpr double kNotMicroseconds = 10;

std::vector<bool> findUniformNodes(const Netlist &netlist, std::vector<bool> isUniform) {
  isUniform.resize(netlist.inputs);
  isUniform.insert(isUniform.begin(), false); // The constant, which no gate reads.
  for (const Netlist::Gate &gate : netlist.gates)
    isUniform.push_back(isUniform[gate.lhs / 2] && isUniform[gate.rhs / 2]);
  return isUniform;
}

class TfheModel final : public GateModel {
public:
  TfheModel(const TfheParameters &set, Wire firstRelated) : set(set), torus(set, firstRelated) {}

  [[nodiscard]] std::vector<GateProgram> map(const Netlist &netlist, uint64_t rows,
                                             const Folding &folding) const override {
    // Half of the limit is left for decryption.
    const double deviations = requiredDeviations(2 * static_cast<double>(kMostRows) *
                                                 static_cast<double>(netlist.gates.size() + 1));
    std::vector<GateProgram> programs;
    const auto attempt = [&](std::span<const CutOptions> choices, double samples) {
      PhaseFinder phases(torus, samples * torus.source, deviations);
      for (const CutOptions options : choices)
        if (auto program = mapWith(netlist, phases, options, deviations);
            program && analyze(*program, kMostRows).log2Failure <= kLog2FailureLimit)
          programs.push_back(std::move(*program));
    };
    if (folding.isOn) {
      const FixedCuts counters =
          netlist.gates.size() > kMostGatesToCompare ? FixedCuts() : findCounters(netlist);
      std::vector<CutOptions> choices = choicesFor(netlist, rows, counters);
      const std::vector<bool> isUniform = findUniformNodes(netlist, folding.isUniform);
      for (CutOptions &options : choices)
        options.isUniform = &isUniform;
      attempt(choices, kExpectedSamples);
      if (choices.size() > 1)
        attempt(std::span(choices).last(1), kHopedSamples);
    }
    if (programs.empty())
      attempt(std::array{CutOptions{2, false}}, 1);
    return programs;
  }

  /// The bit is the middle of cell 0 or 1.
  [[nodiscard]] Gate refresh(Wire wire) const override {
    return {.kind = Gate::Kind::Bootstrap,
            .operands = {wire},
            .weights = {1},
            .offset = 1,
            .tables = {0b10}};
  }

  [[nodiscard]] std::string findFault(const Gate &gate) const override {
    if (gate.kind != Gate::Kind::Not && gate.kind != Gate::Kind::Bootstrap)
      return "TFHE has only bootstraps and negations";
    const auto cells = static_cast<int32_t>(set.cells);
    if (gate.operands.size() > kMostTerms || gate.results() > kMaxResults)
      return "a bootstrap has at most " + std::to_string(kMostTerms) + " terms and " +
             std::to_string(kMaxResults) + " results";
    if (gate.offset < 0 || gate.offset >= 2 * cells ||
        std::ranges::any_of(
            gate.weights, [&](int32_t weight) { return weight < -cells || weight > cells; }) ||
        std::ranges::any_of(gate.tables, [&](int32_t table) { return table >> cells / 2 != 0; }))
      return "with " + std::to_string(cells) +
             " cells, the offset and the weights must lie within one turn, and a table has " +
             std::to_string(cells / 2) + " bits";
    return "";
  }

  [[nodiscard]] Noise analyze(const GateProgram &program, uint64_t rows) const override {
    return boundFailure(program, torus, rows);
  }

  [[nodiscard]] GateResults planResults(const GateProgram &program, bool floods,
                                        bool handsOver) const override {
    return planFlood(program, torus, floods, handsOver);
  }

  [[nodiscard]] double launchMicroseconds(Gate::Kind kind, uint64_t count) const override {
    return kind == Gate::Kind::Bootstrap ? set.launchMicroseconds(count) : kNotMicroseconds;
  }

  [[nodiscard]] uint32_t wave() const override { return set.waveBootstraps(); }

private:
  /// Wide cuts fold more gates, and narrow ones share more rotations. Depth counts only while the
  /// rows leave room in a wave.
  [[nodiscard]] std::vector<CutOptions> choicesFor(const Netlist &netlist, uint64_t rows,
                                                   const FixedCuts &counters) const {
    if (netlist.gates.size() > kMostGatesToCompare)
      return {{5, false}};
    std::vector<CutOptions> choices{{3, false}, {5, false}, {kMaxLeaves, false}};
    if (rows < wave())
      choices.insert(choices.end(), {{5, true}, {kMaxLeaves, true}});
    if (!counters.empty())
      choices.push_back({.leaves = kMaxLeaves, .favourDepth = rows < wave(), .fixed = &counters});
    return choices;
  }

  [[nodiscard]] std::optional<GateProgram> mapWith(const Netlist &netlist, PhaseFinder &phases,
                                                   CutOptions options, double deviations) const {
    const std::optional<Cuts> cuts = findCuts(netlist, phases, options);
    if (!cuts)
      return std::nullopt;
    std::vector<bool> isLone(cuts->ofNode.size(), options.leaves == 2);
    std::vector<Node> nodeOfWire;
    for (unsigned round = 0;; ++round) {
      GateProgram program =
          toProgram(netlist, cover(netlist, *cuts, phases, isLone, options), nodeOfWire);
      if (!isolateNoisyTerms(program, deviations, nodeOfWire, isLone) || round > kMostRepairs)
        return program;
      if (round == kMostRepairs)
        isLone.assign(isLone.size(), true);
    }
  }

  /// Marks the noisiest term of each bootstrap that fails too often. Returns whether there was one.
  bool isolateNoisyTerms(const GateProgram &program, double deviations,
                         const std::vector<Node> &nodeOfWire, std::vector<bool> &isLone) const {
    const BootstrapNoise noise = analyzeBootstraps(program, torus);
    bool isUnsafe = false;
    for (size_t position = 0; position < program.gates.size(); ++position) {
      if (noise.deviations[position] >= deviations)
        continue;
      isUnsafe = true;
      const Gate &gate = program.gates[position];
      std::pair<double, Wire> noisiest{-1, 0};
      for (size_t term = 0; term < gate.operands.size(); ++term)
        if (const Wire wire = gate.operands[term];
            wire >= program.sources && !isLone[nodeOfWire[wire]])
          noisiest = std::max(
              noisiest, {gate.weights[term] * gate.weights[term] * noise.variances[wire], wire});
      if (noisiest.first >= 0)
        isLone[nodeOfWire[noisiest.second]] = true;
    }
    return isUnsafe;
  }

  const TfheParameters &set;
  TorusModel torus;
};

} // namespace

std::unique_ptr<GateModel> makeTfheModel(const TfheParameters &set, Wire firstRelated) {
  return std::make_unique<TfheModel>(set, firstRelated);
}

std::vector<uint32_t> defaultTfheRings() {
  std::vector<TfheParameters> sets(tfheParameterSets().begin(), tfheParameterSets().end());
  std::ranges::stable_sort(sets, std::greater(), [](const TfheParameters &set) {
    return std::pair(set.cells, set.isMultiBit);
  });
  std::vector<uint32_t> rings;
  for (const TfheParameters &set : sets)
    if (set.securityBits != 0)
      rings.push_back(set.ring());
  return rings;
}

} // namespace ringsmith::gates
