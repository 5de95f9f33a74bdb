#include "passes/Model/gates/Fold.h"

namespace ringsmith::gates {
namespace {

/// For each wire, the run of its first source.
std::vector<Run> findRuns(const GateProgram &program, State state) {
  std::vector<Run> runs(program.sources, Run::Making);
  std::fill_n(runs.begin() + state.first, 2 * state.bits, Run::Merging);
  std::fill_n(runs.begin() + state.first + 2 * ptrdiff_t{state.bits}, state.bits, Run::Final);
  for (const Gate &gate : program.gates) {
    const Run run = runs[gate.operands.front()];
    runs.insert(runs.end(), gate.results(), run);
  }
  return runs;
}

} // namespace

std::optional<Wire> findStrayWire(const GateProgram &program, State state,
                                  const std::function<bool(Wire)> &isConstant) {
  const std::vector<Run> runs = findRuns(program, state);
  for (const Gate &gate : program.gates)
    for (const Wire operand : gate.operands)
      if (runs[operand] != runs[gate.firstResult])
        return gate.firstResult;
  size_t left = program.outputs.size();
  for (const Wire output : program.outputs) {
    const Run due = left > size_t{2} * state.bits ? Run::Final
                    : left > state.bits           ? Run::Making
                                                  : Run::Merging;
    if (runs[output] != due && !isConstant(output))
      return output;
    --left;
  }
  return std::nullopt;
}

std::array<std::vector<Launch>, 3> scheduleRuns(const GateProgram &program, State state,
                                                const GateModel &model, uint32_t rows) {
  const std::vector<Run> runs = findRuns(program, state);
  const auto schedule = [&](Run run, uint32_t itsRows) {
    return scheduleLaunches(program, model, itsRows,
                            [&](const Gate &gate) { return runs[gate.firstResult] == run; });
  };
  return {schedule(Run::Making, rows), schedule(Run::Merging, (rows + 1) / 2),
          schedule(Run::Final, 1)};
}

double predictFold(uint64_t allRows, uint32_t batchRows,
                   const std::function<double(Run, uint32_t)> &timeOf) {
  const uint64_t batches = (allRows + batchRows - 1) / batchRows;
  double batch = timeOf(Run::Making, batchRows);
  for (uint32_t states = batchRows + (batches > 1 ? 1 : 0); states > 1; states -= states / 2)
    batch += timeOf(Run::Merging, states / 2);
  return static_cast<double>(batches) * batch + timeOf(Run::Final, 1);
}

} // namespace ringsmith::gates
