// Adders that feed each other keep a weighted sum: what enters the columns equals what leaves them.
// So as long as just one bit leaves each column from the lowest up, those bits are the digits of
// the sum of the entering ones, however that is computed.
#include "passes/Model/logic/Compressors.h"

#include "passes/Model/logic/Adders.h"
#include "passes/Model/logic/Prefix.h"

#include "llvm/ADT/IntEqClasses.h"

#include <map>
#include <queue>

namespace ringsmith::logic {
namespace {

constexpr uint32_t kNone = UINT32_MAX;
constexpr size_t kLeastAdders = 3;

struct Column {
  std::vector<Literal> entering;
  std::vector<Literal> leaving;
};

/// Computes the digits of a sum, lowest first.
class Summation {
public:
  /// The earliest three bits of a column go to one full adder, whose sum costs no depth
  /// (Oklobdzija, Villeger and Liu, 1996).
  Literal nextDigit(Graph &graph, std::vector<Literal> bits) {
    bits.insert(bits.end(), carries.begin(), carries.end());
    carries.clear();
    using Timed = std::pair<uint32_t, Literal>;
    std::priority_queue<Timed, std::vector<Timed>, std::greater<>> queue;
    const auto push = [&](Literal bit) {
      if (bit != 0)
        queue.emplace(graph.depthOf(bit), bit);
    };
    const auto pop = [&] {
      const Literal bit = queue.empty() ? 0 : queue.top().second;
      if (!queue.empty())
        queue.pop();
      return bit;
    };
    std::ranges::for_each(bits, push);
    if (std::exchange(isLowest, false) && queue.size() > 2)
      carry = prefix.step(graph, pop(), 0);
    while (queue.size() > 2) {
      // An odd column starts with a half adder, so that its latest bit can skip them all.
      const bool isOdd = queue.size() % 2 == 1;
      const Literal a = pop();
      const Literal b = pop();
      const Literal c = isOdd ? 0 : pop();
      carries.push_back(graph.addXor(c, graph.addAnd(graph.addXor(a, c), graph.addXor(b, c))));
      push(graph.addXor(graph.addXor(a, c), b));
    }
    const Literal a = pop();
    const Literal b = pop();
    const Literal differ = graph.addXor(a, b);
    const Literal digit = graph.addXor(differ, carry);
    const Literal generate = graph.addAnd(a, b);
    carry = prefix.step(graph, generate, carry == 0 ? 0 : differ);
    return digit;
  }

private:
  std::vector<Literal> carries;
  Prefix prefix;
  Literal carry = 0;
  bool isLowest = true;
};

class NetworkFinder {
public:
  explicit NetworkFinder(const Graph &graph)
      : adders(findAdders(graph)), producer(graph.size(), kNone), consumer(graph.size(), kNone),
        columnOf(adders.size()) {
    std::vector<uint32_t> readers(graph.size());
    for (uint32_t index = 0; index < adders.size(); ++index) {
      producer[adders[index].sum / 2] = producer[adders[index].carry / 2] = index;
      for (const Literal input : adders[index].inputs)
        consumer[input / 2] = ++readers[input / 2] == 1 ? index : kNone;
    }
    cutSharedRows(readers);
  }

  std::vector<std::vector<Column>> run() {
    std::vector<std::vector<Column>> networks;
    for (uint32_t index = 0; index < adders.size(); ++index)
      if (!columnOf[index])
        if (const std::vector<uint32_t> members = gather(index); members.size() >= kLeastAdders)
          networks.push_back(tabulate(members));
    return networks;
  }

private:
  /// A row is a set of adders joined by their carries. If any of its sums is needed elsewhere too,
  /// its result is a number in its own right, and ends the network.
  void cutSharedRows(const std::vector<uint32_t> &readers) {
    llvm::IntEqClasses rows(adders.size());
    for (uint32_t index = 0; index < adders.size(); ++index)
      if (const uint32_t next = consumer[adders[index].carry / 2]; next != kNone)
        rows.join(index, next);
    rows.compress();
    std::vector<bool> isShared(adders.size());
    for (uint32_t index = 0; index < adders.size(); ++index)
      if (readers[adders[index].sum / 2] + (adders[index].isSumExposed ? 1 : 0) > 1)
        isShared[rows[index]] = true;
    for (uint32_t index = 0; index < adders.size(); ++index)
      if (uint32_t &next = consumer[adders[index].sum / 2];
          isShared[rows[index]] && next != kNone && rows[next] != rows[index])
        next = kNone;
  }

  /// Walks the wires between adders, giving each adder the column and sign that its neighbour
  /// implies. A wire that disagrees with those is cut: it leaves the network, and enters again.
  std::vector<uint32_t> gather(uint32_t first) {
    std::vector<uint32_t> members{first};
    columnOf[first] = 0;
    for (size_t next = 0; next < members.size(); ++next) {
      const Adder adder = adders[members[next]];
      for (const Literal wire :
           {adder.inputs[0], adder.inputs[1], adder.inputs[2], adder.sum, adder.carry}) {
        const uint32_t from = producer[wire / 2];
        const uint32_t to = consumer[wire / 2];
        if (from == kNone || to == kNone)
          continue;
        const int rise = adders[from].carry / 2 == wire / 2 ? 1 : 0;
        const bool signsAgree =
            std::ranges::count(adders[to].inputs,
                               rise == 1 ? adders[from].carry : adders[from].sum) != 0;
        const uint32_t other = from == members[next] ? to : from;
        if (!columnOf[other]) {
          columnOf[other] = other == to ? *columnOf[from] + rise : *columnOf[to] - rise;
          if (!signsAgree)
            adders[other].negate();
          members.push_back(other);
        } else if (!signsAgree || *columnOf[to] != *columnOf[from] + rise) {
          consumer[wire / 2] = kNone;
        }
      }
    }
    return members;
  }

  [[nodiscard]] std::vector<Column> tabulate(std::span<const uint32_t> members) const {
    const auto isInner = [&](Literal wire) {
      return producer[wire / 2] != kNone && consumer[wire / 2] != kNone;
    };
    std::map<int, Column> columns;
    for (const uint32_t index : members) {
      const Adder &adder = adders[index];
      for (const Literal input : adder.inputs)
        if (!isInner(input))
          columns[*columnOf[index]].entering.push_back(input);
      for (const int rise : {0, 1}) {
        Column &column = columns[*columnOf[index] + rise];
        if (const Literal output = rise == 1 ? adder.carry : adder.sum; !isInner(output))
          column.leaving.push_back(output);
      }
    }
    std::vector<Column> rising;
    rising.reserve(columns.size());
    for (auto &[weight, column] : columns)
      rising.push_back(std::move(column));
    return rising;
  }

  std::vector<Adder> adders;
  std::vector<uint32_t> producer;
  std::vector<uint32_t> consumer; ///< kNone unless there is just one.
  std::vector<std::optional<int>> columnOf;
};

/// For each node, the root of the tree of XORs that is its only reader, or else the node itself.
std::vector<Node> findSumRoots(const Graph &graph) {
  const std::vector<uint32_t> fanouts = graph.fanouts();
  std::vector<Node> roots(graph.size());
  for (Node node = graph.size(); node-- > graph.firstGate();) {
    if (roots[node] == 0)
      roots[node] = node;
    for (const Node operand : graph.operands(node))
      if (graph.isXor(node) && fanouts[operand] == 1)
        roots[operand] = roots[node];
  }
  return roots;
}

} // namespace

Graph rebuildAdderNetworks(const Graph &graph) {
  const std::vector<std::vector<Column>> networks = NetworkFinder(graph).run();
  const std::vector<Node> sumRoots = findSumRoots(graph);
  struct Digit {
    uint32_t network;
    const Column *column; ///< Null for a bit that becomes 0.
    Literal sign;
  };
  llvm::DenseMap<Node, Digit> digits;
  for (uint32_t network = 0; network < networks.size(); ++network)
    for (const Column &column : networks[network]) {
      // A sum that wraps around only XORs the bits that leave its top column. Then one of them can
      // stand for the whole digit: the last, which follows everything that enters.
      const Literal last = std::ranges::max(column.leaving);
      if (std::ranges::any_of(column.leaving, [&](Literal bit) {
            return sumRoots[bit / 2] != sumRoots[last / 2] ||
                   (bit != last && sumRoots[last / 2] == last / 2);
          }))
        break;
      for (const Literal bit : column.leaving)
        digits[bit / 2] = {network, bit == last ? &column : nullptr, bit & 1};
      if (column.leaving.size() > 1)
        break;
    }

  Rebuild rebuild(graph);
  std::vector<Summation> sums(networks.size());
  std::vector<std::vector<Literal>> values(networks.size());
  for (Node node = graph.firstGate(); node < graph.size(); ++node) {
    rebuild.copy(node);
    const auto found = digits.find(node);
    if (found == digits.end())
      continue;
    const auto [network, column, sign] = found->second;
    rebuild.images[node] = sign;
    if (column == nullptr)
      continue;
    // A carry may precede the sum beside it, so digits are not met in order.
    const size_t index = column - networks[network].data();
    while (values[network].size() <= index) {
      std::vector<Literal> bits = networks[network][values[network].size()].entering;
      for (Literal &bit : bits) {
        requireSound(bit / 2 < node, "a network of adders");
        bit = rebuild(bit);
      }
      values[network].push_back(sums[network].nextDigit(rebuild.graph, std::move(bits)));
    }
    rebuild.images[node] ^= values[network][index];
  }
  return rebuild.finish();
}

} // namespace ringsmith::logic
