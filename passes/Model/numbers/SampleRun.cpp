#include "passes/Model/numbers/SampleRun.h"

#include "passes/Model/numbers/Functions.h"
#include "runtime/common/netlist/Evaluate.h"
#include "runtime/common/netlist/LinearMap.h"
#include "runtime/common/netlist/PortForm.h"
#include "runtime/common/netlist/Tensors.h"
#include "runtime/common/support/Error.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ringsmith::numbers {
namespace {

using Column = std::vector<double>;

constexpr size_t kRowsInRun = 2048;
/// So many of a tensor stay in the cache.
constexpr size_t kElementsInRun = 1 << 14;

class Run {
public:
  Run(const TracedFormula &formula, std::span<const uint32_t> widths, const SampleRows &rows,
      size_t first, size_t count, bool marksGaps)
      : formula(formula), widths(widths), rows(rows), first(first), count(count),
        marksGaps(marksGaps), columns(formula.nodes.size()) {}

  void visitAll(const SampleVisitor &visit) {
    std::vector<uint32_t> uses = formula.countUses();
    for (NodeId id = 0; id < formula.nodes.size(); ++id) {
      if (uses[id] == 0)
        continue;
      columns[id] = compute(id);
      visit(id, columns[id]);
      for (const NodeId operand : formula.nodes[id].operands)
        if (--uses[operand] == 0)
          columns[operand] = Column();
    }
  }

private:
  /// The values of one row.
  [[nodiscard]] size_t strideOf(NodeId id) const { return widths[id] + 1; }

  [[nodiscard]] Column applyMap(NodeId id) const {
    const Node &node = formula.nodes[id];
    Column result(count * strideOf(id));
    Column input(node.map->inputs());
    for (size_t row = 0; row < count; ++row) {
      auto next = input.begin();
      for (const NodeId operand : node.operands)
        next = std::copy_n(&columns[operand][row * strideOf(operand)],
                           std::max(widths[operand], 1U), next);
      node.map->apply(input, std::span(result).subspan(row * strideOf(id), widths[id]));
    }
    return result;
  }

  [[nodiscard]] Column compute(NodeId id) {
    const Node &node = formula.nodes[id];
    if (node.kind == Kind::Linear)
      return applyMap(id);
    Column result(count * strideOf(id), toDouble(node.constant));
    for (const NodeId operand : node.operands) // A constant may meet a tensor.
      if (Column &column = columns[operand]; column.size() < result.size())
        column.resize(result.size(), column.front());
    const auto fill = [&](auto valueAt) {
      for (size_t row = 0; row < result.size(); ++row)
        result[row] = valueAt(row);
    };
    if (node.kind == Kind::Input) {
      fill([&, wires = rows.wires()](size_t row) {
        return rows.values[(first + row) * wires + id];
      });
    } else if (node.kind == Kind::Sum) {
      for (size_t term = 0; term < node.operands.size(); ++term)
        fill([&, weight = toDouble(node.coefficients[term]),
              values = columns[node.operands[term]].data()](size_t row) {
          return result[row] + weight * values[row];
        });
    } else if (node.kind == Kind::Product) {
      fill([lhs = columns[node.operands[0]].data(),
            rhs = columns[node.operands[1]].data()](size_t row) { return lhs[row] * rhs[row]; });
    } else if (node.kind == Kind::Extract) {
      fill([&, tensor = node.operands[0], at = node.constant.get_num().get_ui()](size_t row) {
        return columns[tensor][row * strideOf(tensor) + at];
      });
    } else if (node.kind == Kind::Function) {
      fill([&](size_t row) {
        return node.isExactFunction() ? applyExact(node, row) : applyReal(node, row);
      });
    } else if (node.kind == Kind::BatchSum) {
      result = columns[node.operands[0]];
    } else {
      result.assign(count, total(node));
    }
    if (isModular(node.type))
      fill([&, modulus = node.type.modulus().get_d()](size_t row) {
        return result[row] - modulus * std::floor(result[row] / modulus);
      });
    return result;
  }

  [[nodiscard]] double total(const Node &node) const {
    if (node.operands.empty())
      return node.kind == Kind::RowCount ? static_cast<double>(count - rows.uncounted) : 1;
    const auto values = std::span(columns[node.operands[0]]).subspan(rows.uncounted);
    if (node.kind == Kind::RowMax)
      return std::ranges::max(values);
    if (node.kind == Kind::RowArgMax)
      return static_cast<double>(std::ranges::max_element(values) - values.begin());
    const double sum = std::reduce(values.begin(), values.end());
    return node.kind == Kind::RowMean ? sum / static_cast<double>(values.size()) : sum;
  }

  [[nodiscard]] double applyReal(const Node &node, size_t row) const {
    const auto operand = [&](size_t position) { return columns[node.operands[position]][row]; };
    const double x = operand(0);
    if (node.function == Softmax)
      return applySoftmax(operand, node.operands.size(), node.coefficients[0].get_num().get_ui());
    if (node.function == Max)
      return std::isnan(operand(1)) ? NAN : std::max(x, operand(1));
    if (node.function == Step &&
        (std::isnan(x) || (marksGaps && std::abs(x) < node.coefficients[0].get_d())))
      return NAN;
    return applyFunction(node.function, x);
  }

  [[nodiscard]] double applyExact(const Node &node, size_t row) const try {
    if (node.function == Order)
      return orderKey(columns[node.operands[0]][row]).get_d();
    std::vector<Integer> operands;
    for (const NodeId operand : node.operands) {
      if (!std::isfinite(columns[operand][row]))
        return NAN;
      operands.emplace_back(columns[operand][row]);
    }
    Integer result;
    applyToIntegers(
        node, [&](size_t position) -> const Integer & { return operands[position]; }, result);
    return result.get_d();
  } catch (const Error &) {
    return NAN; // The proof of ranges reports a divisor or an index that may be wrong.
  }

  const TracedFormula &formula;
  std::span<const uint32_t> widths;
  const SampleRows &rows;
  size_t first;
  size_t count;
  bool marksGaps;
  std::vector<Column> columns;
};

} // namespace

void runSamples(const TracedFormula &formula, const SampleRows &rows, bool marksGaps,
                const SampleVisitor &visit) {
  const std::vector<uint32_t> widths = findWidths(formula);
  const size_t widest = widths.empty() ? 0 : std::ranges::max(widths);
  const size_t most = formula.maxRows != 0
                          ? rows.count
                          : std::clamp<size_t>(kElementsInRun / (widest + 1), 1, kRowsInRun);
  for (size_t first = 0; first < rows.count; first += most)
    Run(formula, widths, rows, first, std::min(most, rows.count - first), marksGaps)
        .visitAll(visit);
}

} // namespace ringsmith::numbers
