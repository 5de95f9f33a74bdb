// With its inputs split in two, a truth table is a matrix, and one of rank r is a sum of r products
// of a function of one half and a function of the other. Those are built in the same way, and each
// half keeps a basis of what it has built, so that anything in the span of that is only a sum.
#include "passes/Model/logic/Collapse.h"

#include "passes/Model/logic/Table.h"

#include "llvm/ADT/BitVector.h"

#include <map>
#include <numeric>
#include <random>

namespace ringsmith::logic {
namespace {

using llvm::BitVector;

class Factorizer {
public:
  Factorizer(Graph &graph, std::span<const uint32_t> order, size_t mostGates)
      : graph(graph), order(order), mostGates(mostGates) {}

  /// `table` is a function of `count` inputs from `first` on.
  Literal build(const BitVector &table, unsigned first, unsigned count) {
    Basis &basis = basisOf(first, count);
    Row rest = reduce(basis, table);
    if (rest.table.none() || graph.size() > mostGates)
      return sumOf(basis, rest.members, 0);
    // Either will extend the basis; the table itself is usually the simpler.
    const Literal built = factorize(table, first, count);
    extend(basis, std::move(rest), built);
    return built;
  }

private:
  struct Row {
    BitVector table;
    BitVector members;
    int pivot = 0;
  };
  struct Basis {
    std::vector<Row> rows;
    std::vector<Literal> members;
  };

  static Row reduce(const Basis &basis, const BitVector &table) {
    Row rest{table, BitVector(basis.members.size())};
    for (const Row &row : basis.rows)
      if (rest.table[row.pivot]) {
        rest.table ^= row.table;
        rest.members ^= row.members;
      }
    return rest;
  }

  static void extend(Basis &basis, Row row, Literal member) {
    row.members.push_back(true);
    row.pivot = row.table.find_first();
    basis.rows.push_back(std::move(row));
    basis.members.push_back(member);
  }

  Literal sumOf(const Basis &basis, const BitVector &members, Literal sum) {
    for (const unsigned member : members.set_bits())
      sum = graph.addXor(sum, basis.members[member]);
    return sum;
  }

  Basis &basisOf(unsigned first, unsigned count) {
    Basis &basis = bases[{first, count}];
    if (!basis.rows.empty())
      return basis;
    extend(basis, reduce(basis, BitVector(1U << count, true)), 1);
    for (unsigned input = 0; input < count; ++input) {
      BitVector table(1U << count);
      for (unsigned point = 0; point < table.size(); ++point)
        table[point] = (point >> input & 1) != 0;
      extend(basis, reduce(basis, table), Netlist::input(order[first + input]));
    }
    return basis;
  }

  Literal factorize(const BitVector &table, unsigned first, unsigned count) {
    const unsigned low = count / 2;
    // Each row is a function of the low inputs. It is a sum of `seen`, the independent rows so far.
    Basis seen;
    std::vector<BitVector> lowFactors{BitVector(1U << low, true)};
    std::vector<BitVector> highFactors{BitVector(1U << (count - low))};
    extend(seen, reduce(seen, lowFactors[0]), 0);
    for (unsigned point = 0; point < highFactors[0].size(); ++point) {
      BitVector row(1U << low);
      for (unsigned column = 0; column < row.size(); ++column)
        row[column] = table[point << low | column];
      if (Row rest = reduce(seen, row); rest.table.any()) {
        extend(seen, std::move(rest), 0);
        lowFactors.push_back(row);
        highFactors.emplace_back(highFactors[0].size());
      }
      for (const Row rest = reduce(seen, row); const unsigned member : rest.members.set_bits())
        highFactors[member].set(point);
    }
    Literal sum = 0;
    for (size_t term = 0; term < lowFactors.size(); ++term) {
      const Literal lhs = build(lowFactors[term], first, low);
      sum =
          graph.addXor(sum, graph.addAnd(lhs, build(highFactors[term], first + low, count - low)));
    }
    return sum;
  }

  Graph &graph;
  std::span<const uint32_t> order;
  size_t mostGates;
  std::map<std::pair<unsigned, unsigned>, Basis> bases;
};

std::vector<BitVector> tabulate(const Graph &graph, std::span<const uint32_t> order) {
  const Netlist netlist = graph.toNetlist();
  const unsigned points = 1U << graph.inputs;
  std::vector<BitVector> tables(graph.outputs.size(), BitVector(points));
  std::vector<uint64_t> inputs(graph.inputs);
  for (unsigned start = 0; start < points; start += 64) {
    for (unsigned place = 0; place < graph.inputs; ++place)
      inputs[order[place]] = place < kMaxLeaves ? kVariables[place] : withSign(0, start >> place);
    const std::vector<uint64_t> outputs = netlist.evaluate(inputs);
    for (size_t output = 0; output < outputs.size(); ++output)
      for (unsigned point = start; point < std::min(points, start + 64); ++point)
        tables[output][point] = (outputs[output] >> point % 64 & 1) != 0;
  }
  return tables;
}

} // namespace

std::optional<Graph> collapse(const Graph &graph, uint32_t seed, size_t mostGates) {
  std::vector<uint32_t> order(graph.inputs);
  std::iota(order.begin(), order.end(), 0);
  // Not std::shuffle, whose result depends on the library.
  std::mt19937 random(seed);
  for (uint32_t place = 1; place < graph.inputs && seed > 1; ++place)
    std::swap(order[place], order[random() % (place + 1)]);
  if (seed == 1)
    std::ranges::reverse(order);

  const std::vector<BitVector> tables = tabulate(graph, order);
  Graph built(graph.inputs);
  Factorizer factorizer(built, order, mostGates);
  for (size_t output = 0; output < tables.size(); ++output) {
    built.origin = graph[graph.outputs[output] / 2].origin;
    built.outputs.push_back(factorizer.build(tables[output], 0, graph.inputs));
    if (built.size() > mostGates)
      return std::nullopt;
  }
  requireSound(tabulate(built, order) == tables, "a collapsed circuit");
  return built.swept();
}

} // namespace ringsmith::logic
