#pragma once

#include "runtime/common/netlist/Number.h"

#include <memory>
#include <vector>

namespace ringsmith {

struct LinearMap;

/// An arithmetic circuit in the clear: what `Netlist` is to a boolean one.
struct Formula {
  using NodeId = uint32_t;

  enum class Kind : uint8_t {
    Input,     ///< The first `inputs` nodes, one for each wire of the input ports.
    Sum,       ///< `constant` plus each operand times its coefficient.
    Product,   ///< The product of two operands.
    Function,  ///< `function` of its operands, with its parameters in `coefficients`.
    RowSum,    ///< The sum of one operand over all rows.
    RowMean,   ///< `RowSum`, divided by the number of rows.
    RowCount,  ///< The number of rows.
    IsRow,     ///< 1, but 0 in a slot that carries no row.
    RowMax,    ///< The greatest of an integer in any row.
    RowArgMax, ///< The first row that has it, counting from 0.
    // A tournament among the rows of one batch needs the last two. They have no value in the clear.
    RowShift, ///< Its operand in the slot that is `constant` further on.
    RowFirst, ///< Its operand in the first row.
    /// The sum over all slots of one batch, which are at most `kMostSlots`. In the clear a row is
    /// its own batch. Of tensors it may take several, and adds up all their elements.
    BatchSum,
    /// A tensor, as Tensors.h has them: `map` of one other, or of single numbers.
    Linear,
    Extract ///< The element of a tensor at the position `constant`.
  };
  /// Each has one operand and no parameters, unless it says otherwise.
  enum class Function : uint8_t {
    Sigmoid,
    Tanh,
    Erf,
    Exp,
    Log,
    Gelu,
    Silu,
    Reciprocal,
    Sqrt,
    Abs,
    Step,     ///< 1 above 0, else 0. Within its parameter of 0, a program gives any value between.
    Max,      ///< The greater of two operands.
    Softmax,  ///< Of any number of operands, at the position that its parameter gives.
    Argument, ///< Its operand, as the variable of a `Table`.
    Table,    ///< Its operand, a function of one `Argument` that is to be looked up.
    Assume,   ///< Its operand, which lies between its two parameters whatever can be proven.
    /// Its operand, which must lie between its first two parameters, or the rows are refused. The
    /// third is 1 if those come from sample rows.
    Check,
    /// `Assume`, with a third parameter: the noise that its operand may have, for which the circuit
    /// has allowed. Under encryption it is the real part.
    Settle,
    /// A table of 2N values over one period of its operand: the N parameters, then their opposites.
    /// The result is the value plus an integer that is unknown under encryption, and 0 in the
    /// clear.
    Lookup,
    // The rest are exact, as `Abs` and `Max` of integers are.
    Negative,  ///< 1 below 0, else 0.
    Zero,      ///< 1 at 0, else 0.
    Xor,       ///< Of two operands that are 0 or 1.
    Bit,       ///< The bit at the position that its parameter gives, in two's complement.
    Select,    ///< The second of three operands if the first is 1, and the third if it is 0.
    Quotient,  ///< Of two operands, rounded down.
    Remainder, ///< What that leaves, which has the sign of the divisor.
    Entry,     ///< The parameter at the position that its operand gives.
    Element,   ///< Of the operands after the first, that at the position which the first gives.
    Order,     ///< The `orderKey` of the nearest double.
    Among      ///< 1 at each of its parameters, which rise, else 0.
  };

  struct Node {
    Kind kind = Kind::Input;
    std::vector<NodeId> operands; ///< Earlier nodes.
    std::vector<Number> coefficients;
    Number constant;
    Function function = Function::Sigmoid;
    /// Its range holds whenever the inputs are within theirs. A modular node is reduced.
    NumberType type;
    std::shared_ptr<const LinearMap> map = nullptr;

    /// Whether it is a function that is neither approximated nor a mere mark.
    [[nodiscard]] bool isExactFunction() const {
      return kind == Kind::Function &&
             (function >= Function::Negative ||
              (type.kind == NumberType::Kind::Integer && function != Function::Assume));
    }
    /// Whether it makes one value of those of all rows.
    [[nodiscard]] bool isTotal() const {
      return kind == Kind::RowSum || kind == Kind::RowMean || kind == Kind::RowMax ||
             kind == Kind::RowArgMax || kind == Kind::RowFirst;
    }
  };

  static constexpr uint32_t kMostSlots = 1 << 17;

  uint32_t inputs = 0;
  std::vector<Node> nodes;
  std::vector<NodeId> outputs;
};

} // namespace ringsmith
