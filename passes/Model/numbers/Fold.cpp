#include "passes/Model/numbers/Fold.h"

#include "passes/Model/numbers/Exact.h"
#include "passes/Model/numbers/Functions.h"
#include "passes/Model/numbers/Precise.h"
#include "runtime/common/netlist/Evaluate.h"
#include "runtime/common/netlist/NumberText.h"
#include "runtime/common/netlist/Tensors.h"

#include <map>
#include <set>

namespace ringsmith::numbers {
namespace {

/// A real constant is exact until it is this long. It then keeps far more digits than a double.
constexpr size_t kMaxExactBits = 512;
constexpr unsigned kRoundedDigits = 60;
constexpr size_t kUnderflowBits = 4096;
constexpr unsigned kMaxRounds = 8;

/// A sum that is not yet a node, over nodes of the new formula. No coefficient is 0.
struct Linear {
  std::map<NodeId, Number> terms;
  Number constant;

  static Linear of(NodeId node) { return {{{node, 1}}, 0}; }
  [[nodiscard]] bool isConstant() const { return terms.empty(); }
  [[nodiscard]] bool isMultiple() const { return terms.size() == 1 && constant == 0; }
};

class Folder {
public:
  Folder(const TracedFormula &source, Sums sums)
      : source(source), sums(sums), result(source.inputsOnly()), uses(source.countUses()),
        values(source.nodes.size()), known(ByContent{&result}) {}

  TracedFormula run() {
    for (NodeId id = 0; id < source.nodes.size(); ++id) {
      if (uses[id] == 0)
        continue;
      Linear value = compute(id);
      if (!value.isConstant() && (sums == Sums::KeepApart || (uses[id] > 1 && !value.isMultiple())))
        value = Linear::of(materialize(value, id));
      else if (sums == Sums::KeepApart) // A constant that is an output keeps its place too.
        materialize(value, id);
      values[id] = std::move(value);
    }
    for (const NodeId output : source.outputs)
      result.outputs.push_back(materialize(values[output], output));
    return result.withoutDeadNodes();
  }

private:
  Linear compute(NodeId id) {
    switch (source.nodes[id].kind) {
    case Kind::Input:
      return Linear::of(id);
    case Kind::Sum:
      return computeSum(id);
    case Kind::Product:
      return computeProduct(id);
    case Kind::Function:
      return computeFunction(id);
    case Kind::Linear:
    case Kind::BatchSum:
    case Kind::Extract:
      return computeOfTensors(id);
    case Kind::RowCount:
    case Kind::IsRow:
      return Linear::of(copyWith(id, {}));
    default:
      return computeTotal(id);
    }
  }

  Linear computeSum(NodeId id) {
    const Node &node = source.nodes[id];
    Linear sum{{}, tame(node.constant, id)};
    for (size_t term = 0; term < node.operands.size(); ++term) {
      Linear addend = take(node.operands[term]);
      // Adding the shorter to the longer keeps a chain of additions from taking quadratic time.
      if (node.coefficients[term] == 1 && addend.terms.size() > sum.terms.size() &&
          isSameKind(node.type, source.nodes[node.operands[term]].type))
        std::swap(sum, addend);
      addMultiple(sum, node.coefficients[term], addend, id);
    }
    return sum;
  }

  Linear computeProduct(NodeId id) {
    const std::vector<NodeId> &operands = source.nodes[id].operands;
    const Linear lhs = take(operands[0]);
    const Linear rhs = take(operands[1]);
    if (lhs.isConstant() || rhs.isConstant())
      return lhs.isConstant() ? multiple(lhs.constant, rhs, id) : multiple(rhs.constant, lhs, id);
    const auto [leftFactor, left] = split(lhs, operands[0]);
    const auto [rightFactor, right] = split(rhs, operands[1]);
    return multiple(leftFactor * rightFactor,
                    Linear::of(copyWith(id, {std::min(left, right), std::max(left, right)})), id);
  }

  Linear computeFunction(NodeId id) {
    const Node &node = source.nodes[id];
    if (node.isExactFunction())
      return computeExact(id);
    if (node.function == Formula::Function::Max)
      return computeMax(id);
    if (node.function == Softmax)
      return computeSoftmax(id);
    const Linear argument = take(node.operands[0]);
    if (isModular(node.type))
      return {{}, invert(argument, id)};
    if (!argument.isConstant() || node.function == Formula::Function::Lookup)
      return Linear::of(copyWith(id, {materialize(argument, node.operands[0])}));
    if (node.function == Formula::Function::Step)
      return {{}, argument.constant > 0 ? 1 : 0};
    if (node.function == Check &&
        (argument.constant < node.coefficients[0] || argument.constant > node.coefficients[1]))
      source.fail(id, "this is " + describe(argument.constant) +
                          ", which is outside the range that 'assume' gives it");
    if (node.function == Settle)
      return {{}, argument.constant};
    const Interval bounds = boundFunction(source, id, {argument.constant, argument.constant});
    if (bounds.low == bounds.high)
      return {{}, tame(bounds.low, id)};
    const Number value = applyPrecisely(node.function, argument.constant);
    return {{}, tame(roundToDigits(value, kRoundedDigits, Rounding::Nearest), id)};
  }

  Linear computeExact(NodeId id) {
    const Node &node = source.nodes[id];
    std::vector<Linear> operands;
    operands.reserve(node.operands.size());
    for (const NodeId operand : node.operands)
      operands.push_back(take(operand));
    if (std::optional<Linear> decided = decideExact(id, operands))
      return std::move(*decided);
    std::vector<NodeId> made;
    made.reserve(operands.size());
    for (size_t position = 0; position < operands.size(); ++position)
      made.push_back(materialize(operands[position], node.operands[position]));
    return Linear::of(copyWith(id, std::move(made)));
  }

  /// The value of an exact function, if its constant operands make it a constant or a sum.
  [[nodiscard]] std::optional<Linear> decideExact(NodeId id,
                                                  std::span<const Linear> operands) const {
    const Node &node = source.nodes[id];
    const bool chooses = isChoice(node);
    if (node.function == Xor && operands[0].isConstant() != operands[1].isConstant()) {
      const Number &flips = operands[operands[0].isConstant() ? 0 : 1].constant;
      Linear flipped = multiple(1 - 2 * flips, operands[operands[0].isConstant() ? 1 : 0], id);
      flipped.constant += flips;
      return flipped;
    }
    if (!std::ranges::all_of(chooses ? operands.first(1) : operands, &Linear::isConstant))
      return std::nullopt;
    std::vector<Interval> points;
    for (const Linear &operand : operands)
      points.push_back({operand.constant, operand.constant});
    const Interval bounds = boundExact(source, id, points);
    if (chooses) {
      const size_t first = points[0].low.get_num().get_ui();
      return multiple(1, operands[node.function == Select ? 2 - first : 1 + first], id);
    }
    return Linear{{},
                  node.function == Xor ? Number(abs(points[0].low - points[1].low)) : bounds.low};
  }

  Linear computeMax(NodeId id) {
    const std::vector<NodeId> &operands = source.nodes[id].operands;
    const Linear lhs = take(operands[0]);
    const Linear rhs = take(operands[1]);
    if (lhs.isConstant() && rhs.isConstant())
      return {{}, std::max(lhs.constant, rhs.constant)};
    const NodeId left = materialize(lhs, operands[0]);
    const NodeId right = materialize(rhs, operands[1]);
    return Linear::of(copyWith(id, {std::min(left, right), std::max(left, right)}));
  }

  std::vector<NodeId> materializeOperands(const Node &node) {
    std::vector<NodeId> made;
    made.reserve(node.operands.size());
    for (const NodeId operand : node.operands)
      made.push_back(materialize(take(operand), operand));
    return made;
  }

  Linear computeSoftmax(NodeId id) {
    const Node &node = source.nodes[id];
    std::vector<NodeId> made = materializeOperands(node);
    if (!std::ranges::all_of(made, [&](NodeId each) { return isConstant(result.nodes[each]); }))
      return Linear::of(copyWith(id, std::move(made)));
    const auto constantOf = [&](NodeId each) { return result.nodes[each].constant; };
    const Number most = constantOf(std::ranges::max(made, {}, constantOf));
    Number sum;
    for (const NodeId each : made)
      sum += applyPrecisely(Exp, constantOf(each) - most);
    const NodeId own = made[node.coefficients[0].get_num().get_ui()];
    return {{},
            tame(roundToDigits(applyPrecisely(Exp, constantOf(own) - most) / sum, kRoundedDigits,
                               Rounding::Nearest),
                 id)};
  }

  Linear computeOfTensors(NodeId id) {
    const Node &node = source.nodes[id];
    std::vector<NodeId> made = materializeOperands(node);
    if (node.kind != Kind::Linear && made.size() == 1 && isConstant(result.nodes[made[0]]))
      return {{}, result.nodes[made[0]].constant};
    return Linear::of(copyWith(id, std::move(made)));
  }

  Linear computeTotal(NodeId id) {
    const Node &node = source.nodes[id];
    Linear addend = take(node.operands[0]);
    if (!addend.isConstant())
      return Linear::of(copyWith(id, {materialize(addend, node.operands[0])}));
    if (node.kind != Kind::RowSum)
      return node.kind == Kind::RowArgMax ? Linear() : addend;
    return multiple(addend.constant, Linear::of(intern(makeNode(Kind::RowCount, {}), id)), id);
  }

  [[nodiscard]] Number invert(const Linear &divisor, NodeId at) const {
    const Integer modulus = source.nodes[at].type.modulus();
    if (!divisor.isConstant())
      source.fail(at, "modulo " + modulus.get_str() + ", only a constant can be a divisor");
    Integer inverse;
    if (mpz_invert(inverse.get_mpz_t(), divisor.constant.get_num_mpz_t(), modulus.get_mpz_t()) == 0)
      source.fail(at, describe(Number(reduce(divisor.constant.get_num(), modulus))) +
                          " has no inverse modulo " + modulus.get_str());
    return tame(inverse, at);
  }

  /// The last use takes the value away.
  Linear take(NodeId id) { return --uses[id] == 0 ? std::move(values[id]) : values[id]; }

  /// An equal constant for the kind of the node `at`, in a size that cannot grow without end.
  [[nodiscard]] Number tame(const Number &value, NodeId at) const {
    const NumberType &type = source.nodes[at].type;
    if (isModular(type)) {
      const Integer modulus = type.modulus();
      const Integer residue = reduce(value.get_num(), modulus);
      return 2 * residue > modulus ? Integer(residue - modulus) : residue;
    }
    checkSize(source, at, value);
    if (!isReal(type) || countBits(value) <= kMaxExactBits)
      return value;
    if (abs(value) * Integer(Integer(1) << kUnderflowBits) < 1)
      return 0;
    return roundToDigits(value, kRoundedDigits, Rounding::Nearest);
  }

  void addMultiple(Linear &sum, const Number &factor, const Linear &addend, NodeId at) const {
    sum.constant = tame(sum.constant + factor * addend.constant, at);
    for (const auto &[node, coefficient] : addend.terms) {
      Number &total = sum.terms[node];
      total = tame(total + factor * coefficient, at);
      if (total == 0)
        sum.terms.erase(node);
    }
  }

  [[nodiscard]] Linear multiple(const Number &factor, const Linear &value, NodeId at) const {
    Linear product;
    addMultiple(product, factor, value, at);
    return product;
  }

  /// The value of `id` as a constant times a node.
  std::pair<Number, NodeId> split(const Linear &value, NodeId id) {
    if (value.isMultiple())
      return {value.terms.begin()->second, value.terms.begin()->first};
    return {1, materialize(value, id)};
  }

  /// The value of `id` as a node of its kind.
  NodeId materialize(const Linear &value, NodeId id) {
    const NumberType &type = source.nodes[id].type;
    if (value.isMultiple()) {
      const auto &[node, factor] = *value.terms.begin();
      if (factor == 1 && isSameKind(result.nodes[node].type, type))
        return node;
    }
    Node sum = makeSum(type, {}, {}, value.constant);
    if (isModular(type))
      sum.constant = reduce(value.constant.get_num(), type.modulus());
    for (const auto &[node, coefficient] : value.terms) {
      sum.operands.push_back(node);
      sum.coefficients.push_back(coefficient);
    }
    return intern(std::move(sum), id);
  }

  NodeId copyWith(NodeId id, std::vector<NodeId> operands) {
    Node copy = source.nodes[id];
    copy.operands = std::move(operands);
    return intern(std::move(copy), id);
  }

  NodeId intern(Node node, NodeId from) {
    if (!isModular(node.type))
      node.type.range = {};
    const auto [equal, isNew] = known.insert(result.add(std::move(node), source.origins[from]));
    if (!isNew) {
      result.nodes.pop_back();
      result.origins.pop_back();
    }
    return *equal;
  }

  const TracedFormula &source;
  Sums sums;
  TracedFormula result;
  std::vector<uint32_t> uses; ///< The uses still to come.
  std::vector<Linear> values;
  std::set<NodeId, ByContent> known;
};

} // namespace

TracedFormula fold(const TracedFormula &formula, Sums sums) {
  TracedFormula folded = Folder(formula, sums).run();
  if (const std::optional<NodeId> misuse = findTensorMisuse(folded))
    folded.fail(*misuse, kTensorMisuse);
  // Sharing and cancelling leave more sums with one use.
  for (unsigned round = 1; round < kMaxRounds; ++round) {
    TracedFormula again = Folder(folded, sums).run();
    if (again.nodes.size() == folded.nodes.size())
      return again;
    folded = std::move(again);
  }
  return folded;
}

} // namespace ringsmith::numbers
