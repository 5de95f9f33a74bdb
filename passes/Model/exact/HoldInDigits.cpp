#include "passes/Model/exact/Forms.h"
#include "passes/Model/exact/Lowering.h"
#include "passes/Model/exact/Tournament.h"
#include "passes/Model/numbers/Exact.h"
#include "passes/Model/numbers/Functions.h"

#include <algorithm>

namespace ringsmith::exact {
namespace {

using numbers::isFunction;
using Function = Formula::Function;
using TypedValue = std::pair<Value, NumberType>;

/// Half of the slots of the largest ring.
constexpr uint64_t kMostTournamentRows = 1 << 16;
/// No plaintext modulus is narrower.
constexpr size_t kMostUnsplitBits = 16;

class DigitLowering final : Lowering {
public:
  DigitLowering(const Source &source, NumberArithmetic &ring, std::span<const Port> ports,
                uint32_t arityBits)
      : Lowering(source, ring, Carries::Prefix), ring(ring), arityBits(arityBits),
        masksRows(!source.computesReals()), known(source.formula.nodes.size()) {
    std::vector<Values> wires(source.formula.inputs);
    for (NodeId input = 0; input < wires.size(); ++input) {
      const Port &port = ports[source.portOf[input]];
      ring.origin = source.formula.origins[input];
      for (size_t left = port.form ? port.form->parts() : 1; left > 0; --left)
        wires[input].push_back(ring.addInput(port.number.value(), !port.isPublic));
    }
    for (NodeId input = 0; input < wires.size(); ++input)
      takeInput(input, ports[source.portOf[input]].form, wires[input]);
  }

  std::vector<TypedValue> lower(std::span<const Port> ports) {
    std::vector<TypedValue> outputs;
    auto output = source.formula.outputs.begin();
    for (const Port &port : ports)
      for (size_t left = port.written().wires(); left > 0; --left, ++output)
        run([&] {
          if (!port.form)
            return outputs.push_back(typedWord(*output));
          for (const Value bit :
               words.add(sumOf(*output), port.form->base, port.form->parts()).bits)
            outputs.emplace_back(ring.within(bit, {0, 1}), NumberType());
        });
    return outputs;
  }

private:
  void takeInput(NodeId input, const std::optional<PortForm> &form, std::span<const Value> wires) {
    if (!form || form->hasWord) {
      known[input] = ring.within(wires.front(), source.range(input));
      wires = wires.subspan(1);
    }
    if (!form)
      return;
    std::vector<Values> parts;
    for (const PortForm::Digit &digit : form->digits()) {
      Values &own = parts.emplace_back();
      for (const Value wire : wires.first(digit.parts))
        own.push_back(form->hasWord ? bitOfReal(wire, form->unit()) : wire);
      wires = wires.subspan(digit.parts);
    }
    digits[input] = std::make_unique<Digits>(ring, std::move(parts), form->digitBits);
  }

  Value bitOfReal(Value wire, const Number &unit) {
    Node bit = numbers::makeFunction(Function::Assume, 0, {0, 1});
    bit.type = {};
    const Value real = ring.sum(std::array{Term{wire, 1 / unit}}, 0, numbers::realType());
    return ring.add(std::move(bit), std::array{TypedValue(real, numbers::realType())});
  }

  Value word(NodeId id) {
    if (!known[id])
      descend(
          id, [&] { known[id] = ring.within(computeWord(id), source.range(id)); },
          [this, id] { word(id); });
    return known[id].value();
  }

  TypedValue typedWord(NodeId id) { return {word(id), source[id].type}; }

  Value wordOfBits(NodeId id) {
    const Word &own = bits(id);
    std::vector<Term> terms;
    terms.reserve(own.bits.size());
    for (size_t at = 0; at < own.bits.size(); ++at)
      terms.push_back({own.bits[at], Integer(Integer(1) << at)});
    return ring.sum(terms, own.base);
  }

  Value copy(const Node &node) {
    std::vector<TypedValue> operands;
    operands.reserve(node.operands.size());
    for (const NodeId operand : node.operands)
      operands.push_back(typedWord(operand));
    return ring.add(node, operands);
  }

  Value choose(Value condition, Value chosen, Value other, const NumberType &type) {
    const Value change = ring.sum(std::array{Term{chosen, 1}, Term{other, -1}}, 0, type);
    return ring.sum(std::array{Term{other, 1}, Term{ring.product(condition, change, type), 1}}, 0,
                    type);
  }

  /// A function that compares is a table even where that was found by trying, unless it is a sum.
  [[nodiscard]] const Steps *findTable(NodeId id) const override {
    const InputTables::Table &table = source.tables.value()[id];
    if (!source.isSecret[id] || table.factors.empty() ||
        (table.isTabulated && (!table.compares || source[id].kind == Kind::Sum)))
      return nullptr;
    return &table.factors.front();
  }

  /// The factors of a chain of products. Those that are tables of one input become one.
  Values findFactors(NodeId root) {
    const InputTables &tables = source.tables.value();
    std::vector<NodeId> others;
    std::map<NodeId, Steps> byInput;
    for (std::vector pending{root}; !pending.empty();) {
      const NodeId id = pending.back();
      pending.pop_back();
      if (const Steps *table = findTable(id)) {
        const auto [entry, isNew] = byInput.try_emplace(tables[id].input, *table);
        if (!isNew)
          entry->second = multiply(entry->second, *table);
      } else if (source[id].kind == Kind::Product && source.isSecret[id] &&
                 (id == root || source.uses[id] == 1)) {
        pending.insert(pending.end(), source[id].operands.begin(), source[id].operands.end());
      } else {
        others.push_back(id);
      }
    }
    Values factors;
    for (const NodeId id : others)
      if (const auto entry = byInput.find(tables[id].input);
          entry != byInput.end() && tables[id].line &&
          tables.countValues(tables[id]) <= numbers::kMostTabulated)
        entry->second = multiply(entry->second, tables.tabulate(tables[id]));
      else
        factors.push_back(word(id));
    for (const auto &[input, table] : byInput)
      factors.push_back(digits[input]->evaluate(table));
    return factors;
  }

  Value multiplyAll(const Values &factors, const NumberType &type) {
    return joinShallowest(
        factors, [&](Value value) { return ring.rank(value); },
        [&](Value a, Value b) { return ring.product(a, b, type); });
  }

  /// The word, but 0 where a slot carries no row. The mask joins the shallowest factor.
  Value maskedWord(NodeId id) {
    const Node &node = source[id];
    const bool isOwn = source.uses[id] == 1 && findTable(id) == nullptr;
    if (isOwn && node.kind == Kind::Sum && node.operands.size() == 1 && node.constant == 0)
      return ring.sum(std::array{Term{maskedWord(node.operands[0]), node.coefficients[0]}}, 0,
                      node.type);
    Values factors = isOwn && node.kind == Kind::Product ? findFactors(id) : Values{word(id)};
    factors.push_back(ring.add(Kind::IsRow));
    const Interval &range = source.range(id);
    return ring.within(multiplyAll(factors, node.type),
                       {std::min<Number>(range.low, 0), std::max<Number>(range.high, 0)});
  }

  Value applyToWords(NodeId id) {
    const Node &node = source[id];
    const NodeId first = node.operands.front();
    const NodeId last = node.operands.back();
    switch (node.function) {
    case Function::Abs: {
      const Value isBelow = isNegative(first);
      return ring.sum(
          std::array{Term{word(first), 1}, Term{ring.product(isBelow, word(first)), -2}}, 0);
    }
    case Function::Max:
    case Function::Select: {
      const bool isMax = node.function == Function::Max;
      const Value condition = isMax ? isLess(first, last) : bit(first);
      const Value chosen = word(node.operands[1]);
      return choose(condition, chosen, word(isMax ? first : last), node.type);
    }
    case Function::Entry: {
      const Index index = indexOf(first);
      return index.digits.evaluate(entriesOf(node, index));
    }
    case Function::Element: {
      const auto [items, isChosen] = findChosen(node);
      std::vector<Term> terms;
      terms.reserve(items.size());
      for (size_t item = 0; item < items.size(); ++item)
        terms.push_back({ring.product(isChosen[item], word(items[item]), node.type), 1});
      return ring.sum(terms, 0, node.type);
    }
    default:
      return wordOfBits(id);
    }
  }

  Value computeWord(NodeId id) {
    const Node &node = source[id];
    if (const Steps *table = findTable(id))
      return digits[source.tables.value()[id].input]->evaluate(*table);
    if (node.kind == Kind::Input)
      return ring.sum(std::array{Term{digits[id]->number(), 1}}, usualBase(node.type.range),
                      node.type);
    if (node.kind == Kind::Sum) {
      std::vector<Term> terms;
      terms.reserve(node.operands.size());
      for (size_t term = 0; term < node.operands.size(); ++term)
        terms.push_back({word(node.operands[term]), node.coefficients[term]});
      return ring.sum(terms, node.constant, node.type);
    }
    if (!source.isSecret[id])
      return copy(node);
    if (node.kind == Kind::Product)
      return multiplyAll(findFactors(id), node.type);
    if (node.kind == Kind::RowSum && masksRows)
      return ring.add(node, std::array{TypedValue(maskedWord(node.operands[0]), node.type)});
    if (numbers::comparesRows(node))
      return wordOfBits(id);
    return node.isExactFunction() ? applyToWords(id) : copy(node);
  }

  Word bitsInClear(NodeId id) {
    Word own{{}, usualBase(source.range(id))};
    const TypedValue offset(ring.sum(std::array{Term{word(id), 1}}, -own.base), NumberType());
    for (size_t at = 0; at < widthAbove(own.base, source.range(id)); ++at) {
      Node bit = numbers::makeFunction(Function::Bit, 0, {at});
      bit.type = {};
      own.bits.push_back(ring.add(std::move(bit), {&offset, 1}));
    }
    return own;
  }

  Word findWinner(NodeId id) {
    const NodeId operand = source[id].operands[0];
    if (source.formula.maxRows > kMostTournamentRows)
      source.formula.fail(id, "a ring of numbers takes totals other than sums over at most " +
                                  std::to_string(kMostTournamentRows) + " rows");
    const Word &own = bits(operand);
    if (own.bits.empty())
      return {{}, source[id].kind == Kind::RowMax ? own.base : 0};
    if (!winners.contains(operand))
      winners[operand] = holdTournament(ring, own.bits, source.formula.maxRows, arityBits);
    const Winner &winner = winners[operand];
    return source[id].kind == Kind::RowMax ? Word{winner.value, own.base} : Word{winner.row, 0};
  }

  std::optional<Word> findGivenBits(NodeId id) override {
    const Node &node = source[id];
    if (source.isOwnBit(id))
      return Word{{ring.sum(std::array{Term{word(id), 1}}, -node.type.range.low)},
                  node.type.range.low.get_num()};
    if (!source.isSecret[id])
      return bitsInClear(id);
    if (node.kind == Kind::Input && digits[id])
      return Word{digits[id]->bits(), PortForm::of(node.type, 1).base};
    if (numbers::comparesRows(node))
      return findWinner(id);
    if (node.kind == Kind::RowSum)
      source.formula.fail(id, "a ring of numbers has this total only as a word, which cannot be "
                              "compared or divided exactly; return the totals, such as a sum and a "
                              "count, and finish after decrypting");
    return std::nullopt;
  }

  NumberArithmetic &ring;
  uint32_t arityBits;
  bool masksRows; ///< Under CKKS the mask comes last, where it shrinks the noise too.
  std::vector<std::optional<Value>> known;
  std::map<NodeId, Winner> winners;
};

} // namespace

bool maySplit(const Source &source, size_t outputPort) {
  const Port &port = source.outputs[outputPort];
  const NumberType &type = port.number.value();
  const auto nodes =
      std::span(source.formula.outputs)
          .subspan(countPortWires(std::span(source.outputs).first(outputPort)), port.wires());
  return type.kind == NumberType::Kind::Integer &&
         PortForm::of(type, 1).parts() > kMostUnsplitBits &&
         std::ranges::all_of(nodes, [&](NodeId id) { return source.hasBits[id]; });
}

Held<numbers::TracedFormula> holdInDigits(const Source &source, const DigitForms &forms,
                                          size_t mostSize) {
  Held<numbers::TracedFormula> held{{}, source.inputs, source.outputs, 0};
  for (size_t index = 0; index < held.inputs.size(); ++index)
    if (Port &port = held.inputs[index];
        !port.isPublic &&
        (source.needsDigits[index] || std::ranges::count(forms.keptPorts, index) != 0))
      port = port.heldIn(PortForm::of(port.number.value(),
                                      index < forms.digitBits.size() ? forms.digitBits[index] : 1,
                                      source.needsWord[index]),
                         /*asBits=*/false);
  for (size_t index = 0; forms.splitsOutputs && index < held.outputs.size(); ++index)
    if (Port &port = held.outputs[index]; maySplit(source, index))
      port = port.heldIn(PortForm::of(port.number.value(), 1), /*asBits=*/false);
  NumberArithmetic ring(source.formula.maxRows, mostSize);
  held.circuit =
      ring.finish(DigitLowering(source, ring, held.inputs, forms.arityBits).lower(held.outputs));
  held.size = ring.size();
  return held;
}

} // namespace ringsmith::exact
