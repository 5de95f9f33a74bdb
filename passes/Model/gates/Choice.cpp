#include "passes/Model/gates/Choice.h"

#include "passes/Model/gates/Schedule.h"

namespace ringsmith::gates {

void refreshOutputs(Choice &choice, uint64_t rows) {
  const std::unique_ptr<GateModel> model = makeGateModel(choice.parameters);
  GateProgram &program = choice.program;
  const std::vector<double> noise = model->analyze(program, rows).log2Bounds;
  for (Wire &output : program.outputs)
    if (noise[output] > noise[0])
      output = program.add(model->refresh(output));
}

uint32_t evenBatchRows(uint64_t rows, uint32_t most) {
  const uint64_t batches = (rows + most - 1) / most;
  return (rows + batches - 1) / batches;
}

std::optional<Choice> chooseMapping(const Netlist &secretPart, const MappingRequest &request) {
  std::optional<Choice> best;
  for (const uint32_t ring :
       request.ring == 0 ? defaultRings(request.scheme) : std::vector{request.ring}) {
    const GateParameters parameters{request.scheme, ring, 1};
    parameters.validate();
    const std::unique_ptr<GateModel> model = makeGateModel(parameters);
    const uint32_t rows = evenBatchRows(request.rows, parameters.mostRows());
    const uint64_t batches = (request.rows + rows - 1) / rows;
    for (GateProgram &program : model->map(secretPart, request.rows, request.fold)) {
      const double time =
          static_cast<double>(batches) *
          predictMicroseconds(program, scheduleLaunches(program, *model, rows), *model, rows);
      if (!best || time < best->microseconds)
        best = Choice{parameters, std::move(program), time};
    }
    if (best)
      break;
  }
  return best;
}

} // namespace ringsmith::gates
