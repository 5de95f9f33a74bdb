#include "passes/Model/exact/Forms.h"
#include "passes/Model/exact/Lowering.h"
#include "passes/Model/numbers/Functions.h"
#include "passes/Model/numbers/Totals.h"

namespace ringsmith::exact {
namespace {

/// A function of an input with more values is better left to adders.
constexpr unsigned kMostTabulatedInBits = 1 << 8;

std::vector<Port> inBits(std::span<const Port> ports) {
  std::vector<Port> held;
  for (const Port &port : ports)
    held.push_back(port.heldIn(PortForm::of(port.number.value(), 1), /*asBits=*/true));
  return held;
}

/// What a run of rows has to remember of one total: a value, and then perhaps a row.
struct Total {
  NumberType type;
  bool hasRow = false;
  Integer base = 0;
  size_t first = 0; ///< Its place in the state.

  [[nodiscard]] size_t width() const { return widthAbove(usualBase(type.range), type.range); }
};

/// By kind and operand. The greatest value and its row are one, and the count is the last row's.
using Totals = std::map<std::pair<Kind, NodeId>, Total>;

Totals::key_type keyOf(const Node &node) {
  return {node.kind == Kind::RowArgMax ? Kind::RowMax : node.kind,
          node.operands.empty() ? 0 : node.operands[0]};
}

struct StateLayout {
  explicit StateLayout(const Source &source) {
    if (source.formula.maxRows == 0)
      return;
    rowBits = std::max(bitWidth(source.formula.maxRows - 1), 1U);
    for (const Node &node : source.formula.nodes) {
      if (!node.isTotal() && node.kind != Kind::RowCount)
        continue;
      Total &total = totals[keyOf(node)];
      if (node.kind != Kind::RowCount)
        total.type = node.kind == Kind::RowSum ? node.type : source[node.operands[0]].type;
      total.hasRow |= node.kind == Kind::RowArgMax || node.kind == Kind::RowCount;
    }
    for (auto &[key, total] : totals) {
      total.first = bits;
      bits += total.width() + (total.hasRow ? rowBits : 0);
    }
    bits = std::max(bits, 1U);
  }

  Totals totals;
  uint32_t rowBits = 0;
  uint32_t bits = 0;
};

class BitLowering final : Lowering {
public:
  BitLowering(const Source &source, Arithmetic &arithmetic, Carries carries, StateLayout state)
      : Lowering(source, arithmetic, carries), state(std::move(state)) {
    for (NodeId input = 0; input < source.formula.inputs; ++input) {
      const PortForm form = PortForm::of(source[input].type, 1);
      inputs.push_back({takeInputs(form.parts()), form.base});
      digits[input] = std::make_unique<Digits>(arithmetic, inputs.back().bits);
    }
    row = takeInputs(this->state.rowBits);
    earlier = takeInputs(this->state.bits);
    later = takeInputs(this->state.bits);
    all = takeInputs(this->state.bits);
  }

  Values lower(std::span<const Port> ports) {
    Values made;
    Values merged;
    for (auto &entry : state.totals) {
      run([&] { append(made, make(entry.first, entry.second)); });
      append(merged, merge(entry.first.first, entry.second));
    }
    made.resize(state.bits, 0);
    merged.resize(state.bits, 0);
    Values outputs;
    auto output = source.formula.outputs.begin();
    for (const Port &port : ports)
      for (size_t element = 0; element < port.elements(); ++element, ++output)
        run([&] {
          append(outputs, words.add(sumOf(*output), port.form.value().base, port.width).bits);
        });
    append(outputs, made);
    append(outputs, merged);
    return outputs;
  }

private:
  static void append(Values &to, const Values &more) {
    to.insert(to.end(), more.begin(), more.end());
  }

  Values takeInputs(size_t count) {
    Values taken;
    while (taken.size() < count)
      taken.push_back(Netlist::input(inputsTaken++));
    return taken;
  }

  static Word valueIn(const Values &bits, const Total &total) {
    const auto first = bits.begin() + static_cast<ptrdiff_t>(total.first);
    return {{first, first + static_cast<ptrdiff_t>(total.width())}, total.base};
  }

  [[nodiscard]] Values rowIn(const Values &bits, const Total &total) const {
    const auto first = bits.begin() + static_cast<ptrdiff_t>(total.first + total.width());
    return {first, first + (total.hasRow ? state.rowBits : 0)};
  }

  Values make(const Totals::key_type &key, Total &total) {
    Values made;
    if (key.first != Kind::RowCount) {
      const BitSum value = sumOf(key.second);
      total.base = key.first == Kind::RowMax ? Words::baseFor({&value, 1}, value.range)
                                             : usualBase(total.type.range);
      made = words.add(value, total.base, total.width()).bits;
    }
    if (total.hasRow)
      append(made, row);
    return made;
  }

  Values merge(Kind kind, const Total &total) {
    if (kind == Kind::RowCount)
      return rowIn(later, total);
    const Interval &range = total.type.range;
    Word first = valueIn(earlier, total);
    Word second = valueIn(later, total);
    if (kind == Kind::RowSum) {
      BitSum sum = BitSum::of(first, {2 * range.low, 2 * range.high});
      sum.add(second, 1);
      if (numbers::isModular(total.type))
        sum = BitSum::of(reduce(sum, total.type), range);
      return words.add(sum, total.base, total.width()).bits;
    }
    const Value isBeaten = words.less(BitSum::of(first, range), BitSum::of(second, range));
    append(first.bits, rowIn(earlier, total));
    append(second.bits, rowIn(later, total));
    for (size_t at = 0; at < first.bits.size(); ++at)
      first.bits[at] = arithmetic.choose(isBeaten, second.bits[at], first.bits[at]);
    return first.bits;
  }

  std::optional<Word> findGivenBits(NodeId id) override {
    const Node &node = source[id];
    if (node.kind == Kind::Input)
      return inputs[id];
    if (!node.isTotal() && node.kind != Kind::RowCount)
      return std::nullopt;
    const Total &total = state.totals.at(keyOf(node));
    if (node.kind == Kind::RowArgMax || node.kind == Kind::RowCount)
      return Word{rowIn(all, total), node.kind == Kind::RowCount ? 1 : 0};
    return valueIn(all, total);
  }

  [[nodiscard]] const Steps *findTable(NodeId id) const override {
    const InputTables &tables = source.tables.value();
    const InputTables::Table &table = tables[id];
    if (table.factors.empty() || table.line)
      return nullptr;
    return !table.isTabulated || numbers::isFunction(source[id], Formula::Function::Order) ||
                   tables.countValues(table) <= kMostTabulatedInBits
               ? &table.factors.front()
               : nullptr;
  }

  StateLayout state;
  uint32_t inputsTaken = 0;
  std::vector<Word> inputs;
  Values row;
  Values earlier; ///< This and the next two are states.
  Values later;
  Values all;
};

} // namespace

Held<TracedNetlist> holdInBits(const Source &source, Carries carries, size_t mostSize) {
  if (source.computesReals())
    throw numbers::FormulaError{source.formula.origins.back(),
                                "this circuit computes on reals, which bits do not hold"};
  if (const std::optional<NodeId> node = numbers::findSecondPass(source.formula))
    source.formula.fail(
        *node,
        "this takes a second pass over the rows, which a circuit that is held in bits cannot make");
  const StateLayout state(source);
  Held<TracedNetlist> held{{}, inBits(source.inputs), inBits(source.outputs), 0};
  BitArithmetic arithmetic(countPortWires(held.inputs) + state.rowBits + 3 * state.bits, mostSize);
  held.circuit =
      arithmetic.finish(BitLowering(source, arithmetic, carries, state).lower(held.outputs));
  held.size = arithmetic.size();
  if (source.formula.maxRows == 0)
    return held;
  held.inputs.push_back({"#row", state.rowBits, {}, true});
  for (const char *name : {"#earlier", "#later", "#total"})
    held.inputs.push_back({name, state.bits, {}});
  for (const char *name : {"#made", "#merged"})
    held.outputs.push_back({name, state.bits, {}});
  return held;
}

} // namespace ringsmith::exact
