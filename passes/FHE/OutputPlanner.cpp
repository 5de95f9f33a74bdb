#include "passes/FHE/OutputPlanner.h"

#include "dialects/Circuit/ToFormula.h"
#include "passes/FHE/NumberProgram.h"
#include "passes/FHE/ScheduleNoise.h"

using namespace mlir;

namespace ringsmith::fhe {

FailureOr<OutputPlanner> OutputPlanner::read(ModuleOp module, const Program &program) {
  OutputPlanner planner(program);
  planner.parameters = toParameters(getParametersAttr(module));
  planner.keptLimbs = getKeptLimbs(module);
  for (const NodeId output : program.graph.outputs)
    if (planner.limbs.emplace_back(program.type(output).getLimbs()) < planner.keptLimbs)
      return emitError(program.location(output))
             << "this output has fewer limbs than " << kKeptLimbsAttrName;
  if (program.ports == circuit::PortKind::Numbers) {
    FailureOr<NumberGraph> numbers = readNumbers(module, program);
    if (failed(numbers))
      return failure();
    planner.numbers = std::move(*numbers);
  }
  return planner;
}

uint64_t OutputPlanner::mostRows() const {
  return numbers && numbers->maxRows != 0 ? numbers->maxRows : kMostRows;
}

double OutputPlanner::logEvents(uint64_t rows) const {
  return numbers ? logTailEvents(*numbers, parameters, rows)
                 : logTailEvents(program->graph, parameters.ring, rows);
}

double OutputPlanner::tail(uint64_t rows) const {
  return tailFor(logEvents(rows), kLog2FailureLimit);
}

std::unique_ptr<OutputModel> OutputPlanner::model(double tail) const {
  const std::vector<NodeId> &outputs = program->graph.outputs;
  if (numbers) {
    NumberAnalysis analysis(*numbers, parameters, tail);
    analyzeNumbers(*program, *numbers, parameters, analysis);
    std::vector<Estimate> values;
    values.reserve(outputs.size());
    for (const NodeId output : outputs)
      values.push_back(analysis[output]);
    return analysis.modelOutputs(std::move(values));
  }
  const NoiseScale scale = ringModel(parameters).noiseScale(parameters.ring, tail);
  const NoiseAnalysis noise = analyzeNoise(*program, parameters, scale);
  std::vector<ExactOutput> values;
  values.reserve(outputs.size());
  for (const NodeId output : outputs)
    values.push_back({noise.bound(output)});
  return modelExactOutputs(parameters, scale, std::move(values));
}

std::vector<std::string> describeLacks(const OutputPlan &plan, bool floods) {
  std::vector<std::string> lacks;
  if (!plan.steps.addsZero)
    lacks.emplace_back("an encryption of zero in each result");
  if (!plan.steps.hidesSlots)
    lacks.emplace_back("a mask on unused slots");
  if (!plan.hidesFactors)
    lacks.emplace_back("scales and factors that hide the circuit's constants");
  if (!plan.hidesResidues)
    lacks.emplace_back("hiding all but the residue of a result modulo M");
  if (floods && !plan.floodsFully)
    lacks.push_back("full flooding (circuit privacy is " + std::to_string(plan.privacyBits()) +
                    " bits)");
  return lacks;
}

} // namespace ringsmith::fhe
