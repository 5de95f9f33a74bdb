// Whatever depends on one input alone, such as `(start <= day) & (day < end)`, is one function of
// that input, however it was written.
#pragma once

#include "passes/Model/exact/Arithmetic.h"
#include "passes/Model/exact/Steps.h"

#include <optional>

namespace ringsmith::exact {

/// Finds those functions. Their argument is the input's key, less the base of its `PortForm`.
class InputTables {
public:
  struct Line {
    Integer slope;
    Integer offset;
  };
  struct Table {
    NodeId input = kNone;
    std::optional<Line> line = std::nullopt;
    /// If it is no line: the product of these, once all is done just one. Empty if it is not known,
    /// or if only other tables use it.
    std::vector<Steps> factors = {};
    bool isTabulated = false; ///< Whether it was found by trying every value of the input.
    bool compares = false;    ///< Whether it has an exact function.
  };

  /// For the inputs that are marked. The formula must outlive this.
  InputTables(const numbers::TracedFormula &formula, const std::vector<bool> &isMarked);

  const Table &operator[](NodeId node) const { return tables[node]; }
  /// The values that the input of a table has.
  [[nodiscard]] Integer countValues(const Table &table) const;
  /// Requires a line on fewer than `kMostTabulated` values.
  [[nodiscard]] Steps tabulate(const Table &table) const;

private:
  static constexpr NodeId kNone = UINT32_MAX;
  static constexpr NodeId kAny = UINT32_MAX - 1; ///< For a constant.

  /// The least and the greatest argument.
  [[nodiscard]] std::pair<Integer, Integer> domainOf(NodeId input) const;
  void visit(NodeId id);
  [[nodiscard]] Steps applyToLine(const Node &node, const Table &operand) const;
  void applyToSteps(const Node &node, Table &table);
  void multiplyFactors(const Node &node, Table &table);
  void multiplyLastTwo(std::vector<Steps> &factors);
  const Steps &collapse(Table &table);

  const numbers::TracedFormula &formula;
  std::vector<Table> tables;
  std::vector<uint32_t> uses; ///< Those that are not part of another table.
  size_t work = 0;
};

} // namespace ringsmith::exact
