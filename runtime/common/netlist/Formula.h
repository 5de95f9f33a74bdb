#pragma once

#include "runtime/common/netlist/Number.h"

#include <vector>

namespace ringsmith {

/// An arithmetic circuit in the clear: what `Netlist` is to a boolean one.
struct Formula {
  using NodeId = uint32_t;

  enum class Kind : uint8_t {
    Input,    ///< The first `inputs` nodes, one for each wire of the input ports.
    Sum,      ///< `constant` plus each operand times its coefficient.
    Product,  ///< The product of two operands.
    Function, ///< `function` of its operands, with its parameters in `coefficients`.
    RowSum,   ///< The sum of one operand over all rows.
    RowMean,  ///< `RowSum`, divided by the number of rows.
    RowCount, ///< The number of rows.
    IsRow,    ///< 1, but 0 in a slot that carries no row.
  };
  /// Each has one operand and no parameters, unless it says otherwise.
  enum class Function : uint8_t {
    Sigmoid,
    Tanh,
    Exp,
    Reciprocal,
    Sqrt,
    Abs,
    Step,     ///< 1 above 0, else 0. Within its parameter of 0, a program gives any value between.
    Max,      ///< The greater of two operands.
    Argument, ///< Its operand, as the variable of a `Table`.
    Table,    ///< Its operand, a function of one `Argument` that is to be looked up.
    Assume,   ///< Its operand, which lies between its two parameters whatever can be proven.
    /// A table of 2N values over one period of its operand: the N parameters, then their opposites.
    /// The result is the value plus an integer that is unknown under encryption, and 0 in the
    /// clear.
    Lookup
  };

  struct Node {
    Kind kind = Kind::Input;
    std::vector<NodeId> operands; ///< Earlier nodes.
    std::vector<Number> coefficients;
    Number constant;
    Function function = Function::Sigmoid;
    /// Its range holds whenever the inputs are within theirs. A modular node is reduced.
    NumberType type;
  };

  uint32_t inputs = 0;
  std::vector<Node> nodes;
  std::vector<NodeId> outputs;
};

} // namespace ringsmith
