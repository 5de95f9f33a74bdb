#include "passes/Model/exact/Forms.h"
#include "passes/Model/numbers/Exact.h"
#include "passes/Model/numbers/Fold.h"
#include "passes/Model/numbers/Ranges.h"

#include <algorithm>

namespace ringsmith::exact {

numbers::TracedFormula holdAsReals(const Source &source) {
  const numbers::TracedFormula &exact = source.formula;
  numbers::TracedFormula reals =
      exact.rebuild([&](numbers::TracedFormula &built, NodeId id, Node node) {
        const bool isKink =
            node.kind == Kind::Function &&
            (node.function == Formula::Function::Max || node.function == Formula::Function::Abs);
        const bool compares = node.isExactFunction() || numbers::comparesRows(node);
        const auto holdsReal = [&](NodeId operand) {
          return numbers::isReal(built.nodes[operand].type);
        };
        if (source.isSecret[id] && (compares || std::ranges::any_of(node.operands, holdsReal))) {
          if ((compares && !isKink) || numbers::isModular(node.type))
            exact.fail(id, "this is exact, and no polynomial can stand for it");
          node.type.kind = NumberType::Kind::Real;
          for (NodeId &operand : node.operands)
            if (isKink && !holdsReal(operand))
              operand = built.add(numbers::makeSum(numbers::realType(), {operand}, {1}, 0),
                                  exact.origins[id]);
        }
        return built.add(std::move(node), exact.origins[id]);
      });
  for (size_t output = 0; output < exact.outputs.size(); ++output)
    if (!numbers::isSameKind(reals.nodes[reals.outputs[output]].type,
                             source[exact.outputs[output]].type))
      exact.fail(exact.outputs[output], "this output is exact, and no polynomial can stand for it");
  reals = numbers::fold(reals, numbers::Sums::Join);
  numbers::proveRanges(reals);
  return reals;
}

} // namespace ringsmith::exact
