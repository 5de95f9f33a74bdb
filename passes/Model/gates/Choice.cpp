#include "passes/Model/gates/Choice.h"

namespace ringsmith::gates {

static double predictAllRows(const GateProgram &program, const GateModel &model,
                             const MappingRequest &request, uint32_t rows) {
  if (request.state.bits == 0) {
    const uint64_t batches = (request.rows + rows - 1) / rows;
    return static_cast<double>(batches) *
           predictMicroseconds(program, scheduleLaunches(program, model, rows), model, rows);
  }
  const auto runs = scheduleRuns(program, request.state, model, rows);
  return predictFold(request.rows, rows, [&](Run run, uint32_t itsRows) {
    return predictMicroseconds(program, runs[static_cast<size_t>(run)], model, itsRows);
  });
}

void refreshOutputs(Choice &choice, uint64_t rows, bool handsOver) {
  const std::unique_ptr<GateModel> model = makeGateModel(choice.parameters);
  GateProgram &program = choice.program;
  const std::vector<double> noise = model->analyze(program, rows).log2Bounds;
  std::vector<bool> isInput(noise.size());
  std::fill_n(isInput.begin(), program.sources, true);
  for (const Gate &gate : program.gates)
    isInput[gate.firstResult] = gate.kind == Gate::Kind::Not && isInput[gate.operands[0]];
  for (Wire &output : program.outputs)
    if (noise[output] > noise[0] || (handsOver && isInput[output]))
      output = program.add(model->refresh(output));
}

uint64_t peakBytes(const Choice &choice, uint32_t batchRows) {
  const std::vector<Launch> launches =
      scheduleLaunches(choice.program, *makeGateModel(choice.parameters), batchRows);
  GateParameters parameters = choice.parameters;
  parameters.rows = batchRows;
  return parameters.peakBytes(placeWires(choice.program, launches).count, widestLaunch(launches));
}

uint32_t evenBatchRows(uint64_t rows, uint32_t most) {
  const uint64_t batches = (rows + most - 1) / most;
  return (rows + batches - 1) / batches;
}

uint32_t batchRowsWithin(uint64_t rows, uint32_t most, uint64_t limit,
                         const std::function<uint64_t(uint32_t)> &bytesOf) {
  uint32_t size = evenBatchRows(rows, most);
  for (uint64_t bytes = bytesOf(size); bytes > limit && size > 1; bytes = bytesOf(size))
    size = evenBatchRows(rows, std::clamp<uint64_t>(size * limit / bytes, 1, size - 1));
  return size;
}

std::optional<Choice> chooseMapping(const Netlist &secretPart, const MappingRequest &request) {
  std::optional<Choice> best;
  for (const uint32_t ring :
       request.ring == 0 ? defaultRings(request.scheme) : std::vector{request.ring}) {
    const GateParameters parameters{request.scheme, ring, 1};
    parameters.validate();
    const std::unique_ptr<GateModel> model =
        makeGateModel(parameters, request.state.firstRelated(parameters, request.handsOver));
    const uint32_t rows = evenBatchRows(request.rows, parameters.mostRows());
    for (GateProgram &program : model->map(secretPart, request.rows, request.folding)) {
      const double time = predictAllRows(program, *model, request, rows);
      if (!best || time < best->microseconds)
        best = Choice{parameters, std::move(program), time};
    }
    if (best)
      break;
  }
  return best;
}

} // namespace ringsmith::gates
