#include "runtime/common/netlist/Evaluate.h"

#include "runtime/common/netlist/LinearMap.h"
#include "runtime/common/netlist/PortForm.h"
#include "runtime/common/netlist/Tensors.h"
#include "runtime/common/support/Error.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <ranges>

namespace ringsmith {

using Kind = Formula::Kind;

static bool isReal(const Formula::Node &node) { return node.type.kind == NumberType::Kind::Real; }
static bool isStep(const Formula::Node &node) {
  return node.kind == Kind::Function && node.function == Formula::Function::Step;
}

static bool isCheck(const Formula::Node &node) {
  return node.kind == Kind::Function && node.function == Formula::Function::Check;
}

double applyFunction(Formula::Function function, double argument) {
  switch (function) {
  case Formula::Function::Sigmoid:
    return 1 / (1 + std::exp(-argument));
  case Formula::Function::Tanh:
    return std::tanh(argument);
  case Formula::Function::Erf:
    return std::erf(argument);
  case Formula::Function::Exp:
    return std::exp(argument);
  case Formula::Function::Log:
    return std::log(argument);
  case Formula::Function::Gelu:
    return argument * std::erfc(-argument / std::numbers::sqrt2) / 2;
  case Formula::Function::Silu:
    return argument / (1 + std::exp(-argument));
  case Formula::Function::Reciprocal:
    return 1 / argument;
  case Formula::Function::Sqrt: // Rounding may carry an operand just below 0.
    return std::sqrt(std::max(argument, 0.0));
  case Formula::Function::Abs:
    return std::abs(argument);
  case Formula::Function::Step:
    return argument > 0 ? 1 : 0;
  case Formula::Function::Argument:
  case Formula::Function::Table:
  case Formula::Function::Assume:
  case Formula::Function::Check:
  case Formula::Function::Settle:
    return argument;
  default:
    throw Error(Status::BadInput, "the formula has an unknown function");
  }
}

double applySoftmax(const std::function<double(size_t)> &operand, size_t count, size_t position) {
  double sum = 0;
  for (size_t other = 0; other < count; ++other)
    sum += std::exp(operand(other) - operand(position));
  return 1 / sum;
}

static size_t checkedPosition(const Integer &index, size_t count) {
  if (index < 0 || index >= count)
    throw Error(Status::BadInput, "an index of the formula is out of range");
  return index.get_ui();
}

void applyToIntegers(const Formula::Node &function,
                     const std::function<const Integer &(size_t)> &operand, Integer &result) {
  using enum Formula::Function;
  const Integer &first = operand(0);
  switch (function.function) {
  case Abs:
    result = abs(first);
    return;
  case Max:
    result = std::max(first, operand(1));
    return;
  case Negative:
    result = first < 0 ? 1 : 0;
    return;
  case Zero:
    result = first == 0 ? 1 : 0;
    return;
  case Xor:
    result = first ^ operand(1);
    return;
  case Bit:
    result = mpz_tstbit(first.get_mpz_t(), function.coefficients[0].get_num().get_ui());
    return;
  case Select:
    result = operand(first != 0 ? 1 : 2);
    return;
  case Quotient:
  case Remainder:
    if (operand(1) == 0)
      throw Error(Status::BadInput, "the formula divides by 0");
    return (function.function == Quotient ? mpz_fdiv_q : mpz_fdiv_r)(
        result.get_mpz_t(), first.get_mpz_t(), operand(1).get_mpz_t());
  case Entry:
    result = function.coefficients[checkedPosition(first, function.coefficients.size())].get_num();
    return;
  case Element:
    result = operand(1 + checkedPosition(first, function.operands.size() - 1));
    return;
  case Among:
    result = std::ranges::binary_search(function.coefficients, Number(first)) ? 1 : 0;
    return;
  case Order:
    result = orderKey(toDouble(first));
    return;
  case Assume:
    result = first;
    return;
  default:
    throw Error(Status::BadInput, "the formula has an unknown function of integers");
  }
}

static double lookUp(std::span<const double> table, double phase) {
  const size_t cells = 2 * table.size();
  const auto cell =
      static_cast<size_t>((phase - std::floor(phase)) * static_cast<double>(cells)) % cells;
  return cell < table.size() ? table[cell] : -table[cell - table.size()];
}

double toDouble(const Number &value) {
  constexpr size_t kExactBits = 53;
  if (mpz_sizeinbase(value.get_num_mpz_t(), 2) <= kExactBits &&
      mpz_sizeinbase(value.get_den_mpz_t(), 2) <= kExactBits)
    return value.get_num().get_d() / value.get_den().get_d();
  const double truncated = value.get_d();
  return std::isfinite(truncated) ? truncated + Number(value - truncated).get_d() : truncated;
}

Integer reduce(const Integer &value, const Integer &modulus) {
  Integer residue;
  mpz_mod(residue.get_mpz_t(), value.get_mpz_t(), modulus.get_mpz_t());
  return residue;
}

bool hasGaps(const Formula &formula) { return std::ranges::any_of(formula.nodes, isStep); }

bool hasChecks(const Formula &formula) { return std::ranges::any_of(formula.nodes, isCheck); }

FormulaEvaluator::FormulaEvaluator(const Formula &formula, uint64_t rowCount)
    : formula(formula), rowCount(rowCount), stages(findStages(formula)),
      exact(formula.nodes.size()), real(formula.nodes.size()) {
  for (const uint32_t width : findWidths(formula))
    tensors.emplace_back(width);
  for (const Formula::Node &node : formula.nodes) {
    Step step;
    if (isReal(node))
      std::ranges::transform(node.coefficients, std::back_inserter(step.coefficients), toDouble);
    step.constant = toDouble(node.constant);
    if (node.type.kind == NumberType::Kind::Modular)
      step.modulus = node.type.modulus();
    if (node.isTotal())
      totals.emplace_back().node = steps.size();
    steps.push_back(std::move(step));
  }
}

void FormulaEvaluator::load(std::span<const Number> inputs) {
  if (inputs.size() != formula.inputs)
    throw Error(Status::BadInput, "the formula has " + std::to_string(formula.inputs) +
                                      " inputs, but was given " + std::to_string(inputs.size()));
  for (size_t input = 0; input < inputs.size(); ++input) {
    if (!isReal(formula.nodes[input]))
      exact[input] = inputs[input].get_num();
    real[input] = toDouble(inputs[input]);
  }
}

double FormulaEvaluator::computeReal(Formula::NodeId id, bool isRow) const {
  const Formula::Node &node = formula.nodes[id];
  const Step &step = steps[id];
  switch (node.kind) {
  case Kind::Sum: {
    double sum = step.constant;
    for (size_t term = 0; term < node.operands.size(); ++term)
      sum += step.coefficients[term] * real[node.operands[term]];
    return sum;
  }
  case Kind::Product:
    return real[node.operands[0]] * real[node.operands[1]];
  case Kind::Function:
    if (node.function == Formula::Function::Max)
      return std::max(real[node.operands[0]], real[node.operands[1]]);
    if (node.function == Formula::Function::Lookup)
      return lookUp(step.coefficients, real[node.operands[0]]);
    if (node.function == Formula::Function::Select)
      return real[node.operands[exact[node.operands[0]] != 0 ? 1 : 2]];
    if (node.function == Formula::Function::Element)
      return real[node.operands[1 + checkedPosition(exact[node.operands[0]],
                                                    node.operands.size() - 1)]];
    if (node.function == Formula::Function::Softmax)
      return applySoftmax([&](size_t position) { return real[node.operands[position]]; },
                          node.operands.size(), static_cast<size_t>(step.coefficients[0]));
    return applyFunction(node.function, real[node.operands[0]]);
  case Kind::BatchSum: {
    double sum = 0;
    for (const Formula::NodeId operand : node.operands)
      sum += tensors[operand].empty()
                 ? real[operand]
                 : std::reduce(tensors[operand].begin(), tensors[operand].end());
    return sum;
  }
  case Kind::Extract:
    return tensors[node.operands[0]][static_cast<size_t>(step.constant)];
  case Kind::RowCount:
    return static_cast<double>(rowCount);
  case Kind::IsRow:
    return isRow ? 1 : 0;
  default:
    return real[id];
  }
}

void FormulaEvaluator::computeExact(Formula::NodeId id, bool isRow) {
  const Formula::Node &node = formula.nodes[id];
  Integer &value = exact[id];
  if (node.kind == Kind::Sum) {
    value = node.constant.get_num();
    for (size_t term = 0; term < node.operands.size(); ++term)
      mpz_addmul(value.get_mpz_t(), node.coefficients[term].get_num_mpz_t(),
                 exact[node.operands[term]].get_mpz_t());
  } else if (node.kind == Kind::Product) {
    value = exact[node.operands[0]] * exact[node.operands[1]];
  } else if (node.kind == Kind::Function && isReal(formula.nodes[node.operands[0]])) {
    const double operand = real[node.operands[0]];
    value = node.function == Formula::Function::Order ? orderKey(operand)
                                                      : Integer(std::round(operand));
  } else if (node.kind == Kind::Function) {
    applyToIntegers(
        node, [&](size_t position) -> const Integer & { return exact[node.operands[position]]; },
        value);
  } else if (node.kind == Kind::RowCount) {
    value = rowCount;
  } else if (node.kind == Kind::IsRow) {
    value = isRow ? 1 : 0;
  }
  if (steps[id].modulus != 0)
    mpz_mod(value.get_mpz_t(), value.get_mpz_t(), steps[id].modulus.get_mpz_t());
}

void FormulaEvaluator::computeTensor(Formula::NodeId id) {
  const Formula::Node &node = formula.nodes[id];
  if (node.kind == Kind::Linear) {
    std::vector<double> input = tensors[node.operands[0]];
    for (size_t operand = input.size(); operand < node.map->inputs(); ++operand)
      input.push_back(real[node.operands[operand]]);
    return node.map->apply(input, tensors[id]);
  }
  for (size_t element = 0; element < tensors[id].size(); ++element) {
    for (const Formula::NodeId operand : node.operands)
      if (!tensors[operand].empty())
        real[operand] = tensors[operand][element];
    tensors[id][element] = computeReal(id, /*isRow=*/true);
  }
}

void FormulaEvaluator::compute(Formula::NodeId id, bool isRow) {
  if (!tensors[id].empty())
    return computeTensor(id);
  if (isReal(formula.nodes[id])) {
    real[id] = computeReal(id, isRow);
    return;
  }
  computeExact(id, isRow);
  real[id] = exact[id].get_d();
}

void FormulaEvaluator::computeKnown(std::span<const Number> inputs, bool isRow) {
  load(inputs);
  for (Formula::NodeId id = formula.inputs; id < steps.size(); ++id)
    if (stages[id].passes <= passes)
      compute(id, isRow);
}

void FormulaEvaluator::addToTotal(Total &total, uint64_t row) {
  const Formula::Node &node = formula.nodes[total.node];
  const Formula::NodeId operand = node.operands[0];
  if (node.kind == Kind::RowMax || node.kind == Kind::RowArgMax) {
    if (row == 0 || exact[operand] > total.exact)
      std::tie(total.exact, total.row) = std::tie(exact[operand], row);
  } else if (!isReal(node)) {
    total.exact += exact[operand];
  } else { // Kahan's summation, whose error does not grow with the number of rows.
    const double term = real[operand] + total.lost;
    const double sum = total.real + term;
    total.lost = term - (sum - total.real);
    total.real = sum;
  }
}

void FormulaEvaluator::addUp(const std::function<void(const RowVisitor &)> &forEachRow) {
  const auto isDue = [&](const Total &total) { return stages[total.node].passes == passes + 1; };
  for (; std::ranges::any_of(totals, isDue); ++passes) {
    uint64_t row = 0;
    forEachRow([&](std::span<const Number> inputs) {
      computeKnown(inputs, true);
      for (Total &total : totals | std::views::filter(isDue))
        addToTotal(total, row);
      ++row;
    });
    for (const Total &total : totals | std::views::filter(isDue))
      publish(total);
  }
}

FormulaEvaluator::Doubts FormulaEvaluator::inspect(bool isPerRow) const {
  // What doubles lose must not take a value at the end of a range out of it.
  constexpr double kRounding = 0x1p-40;
  Doubts doubts;
  for (Formula::NodeId id = formula.inputs; id < steps.size(); ++id) {
    const Formula::Node &node = formula.nodes[id];
    if (stages[id].passes > passes || stages[id].isPerRow != isPerRow ||
        node.kind != Kind::Function)
      continue;
    const std::vector<double> &parameters = steps[id].coefficients;
    const Formula::NodeId operand = node.operands[0];
    for (const double value :
         tensors[operand].empty() ? std::span(&real[operand], 1) : std::span(tensors[operand])) {
      doubts.isInGap |= isStep(node) && std::abs(value) < parameters[0];
      if (!isCheck(node))
        continue;
      const double slack = kRounding * (parameters[1] - parameters[0]);
      (parameters[2] != 0 ? doubts.leavesCalibrated : doubts.leavesAssumed) |=
          std::isnan(value) || value < parameters[0] - slack || value > parameters[1] + slack;
    }
  }
  return doubts;
}

FormulaEvaluator::Doubts FormulaEvaluator::inspectRow(std::span<const Number> inputs) {
  computeKnown(inputs, true);
  return inspect(/*isPerRow=*/true);
}

void FormulaEvaluator::publish(const Total &total) {
  const Kind kind = formula.nodes[total.node].kind;
  exact[total.node] = kind == Kind::RowArgMax ? Integer(total.row) : total.exact;
  real[total.node] =
      kind == Kind::RowMean ? total.real / static_cast<double>(rowCount) : total.real;
}

void FormulaEvaluator::evaluate(std::span<const Number> inputs, bool isRow,
                                std::span<Number> outputs) {
  computeKnown(inputs, isRow);
  for (size_t output = 0; output < outputs.size(); ++output) {
    const Formula::NodeId id = formula.outputs[output];
    if (!isReal(formula.nodes[id]))
      outputs[output] = exact[id];
    else if (std::isfinite(real[id]))
      outputs[output] = real[id];
    else
      throw Error(Status::BadInput, "a real result is too large for a double");
  }
}

} // namespace ringsmith
