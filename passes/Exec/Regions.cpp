#include "passes/Exec/Regions.h"

#include "dialects/Exec/ExecOps.h"
#include "passes/Exec/Dependence.h"

#include "llvm/ADT/TypeSwitch.h"

#include <map>

using namespace mlir;

namespace ringsmith::exec {
namespace {

using Id = uint32_t;
using IdSet = std::vector<Id>; ///< In increasing order.

/// The most weights of a region with several results. Beyond this, sharing loads saves little and
/// the code grows.
constexpr size_t kMaxWeights = 256;

/// More than any number of limbs.
constexpr int kEpochLength = 1024;

bool isSum(Operation *op) { return isa<AddOp, AddOneOp>(op); }

KernelShape::Code codeOf(Operation *op) {
  using Code = KernelShape::Code;
  return llvm::TypeSwitch<Operation *, Code>(op)
      .Case([](AddOp) { return Code::Add; })
      .Case([](MulOp) { return Code::Mul; })
      .Case([](ScaleOp) { return Code::Scale; })
      .Case([](ConstantOp) { return Code::Constant; })
      .Default(Code::AddOne);
}

IdSet unite(const IdSet &a, const IdSet &b) {
  IdSet both;
  std::ranges::set_union(a, b, std::back_inserter(both));
  return both;
}

/// The usual order of work within a level. A phase is rounded up to its step's turn, so that
/// results which are used together fall into one phase, however many steps each took.
enum Turn : uint8_t { Start, Transform, Products, KeySwitch, Sums, Switch, TurnCount };

Turn turnOf(Operation *op) {
  auto batch = dyn_cast<BatchOp>(op);
  using Step = StepTraits::Turn;
  const Step step = batch ? batch.getStep().traits().turn : Step::Pointwise;
  if (step == Step::Pointwise)
    return typeOf(op->getResult(0)).getForm() == Form::Coefficients ? Sums : Products;
  return step == Step::Transform ? Transform : step == Step::ModSwitch ? Switch : KeySwitch;
}

struct Poly {
  Value value;
  Operation *pointwise = nullptr;
  bool isLoaded = true; ///< Whether its users read it from memory, and do not compute it again.
  bool isStored = true;
  IdSet loads;
  size_t operations = 0;
  size_t weights = 0;
  Phase phase{INT_MIN, 0}; ///< The epoch less the limbs, then the turn.
};

struct Group {
  IdSet loads;
  IdSet roots;
  size_t weights = 0;
};

class Partitioner {
public:
  Partitioner(Block &block, const RegionLimits &limits)
      : block(block), limits(limits), dependences(block) {
    for (Operation &op : block)
      for (const Value result : op.getResults()) {
        ids[result] = polys.size();
        Poly &poly = polys.emplace_back();
        poly.value = result;
        if (isPointwise(&op)) {
          poly.pointwise = &op;
          poly.isLoaded = op.hasAttr(kPartAttrName) || servesBatches(op);
          poly.isStored = poly.isLoaded || !llvm::all_of(op.getUsers(), isPointwise);
          limitCone(poly);
        }
      }
  }

  Partition run() {
    Partition partition;
    // By limbs too, as a kernel has one number, and by whether they are computed once.
    std::map<std::tuple<Phase, uint32_t, bool>, IdSet> roots;
    for (Operation &op : block) {
      if (auto batch = dyn_cast<BatchOp>(op)) {
        const Phase phase = phaseAfter(&op, batch.getStep().getLimbs(), idsOf(op.getOperands()));
        partition.phases[&op] = phase;
        for (const Id result : idsOf(op.getResults()))
          polys[result].phase = phase;
      } else if (isPointwise(&op)) {
        Poly &poly = polys[ids[op.getResult(0)]];
        measureCone(poly); // Again, as later users may have had its operands stored.
        poly.phase = phaseAfter(&op, typeOf(poly.value).getLimbs(), poly.loads);
        partition.phases[&op] = poly.phase;
        if (poly.isStored)
          roots[{poly.phase, typeOf(poly.value).getLimbs(), dependences.isOnce(&op)}].push_back(
              ids[poly.value]);
      }
    }
    for (const auto &[key, list] : roots)
      for (const Group &group : gather(list))
        if (!group.roots.empty())
          partition.regions.emplace_back(std::get<Phase>(key), outline(group));
    return partition;
  }

private:
  /// What is computed once is stored, or each batch's kernel would compute it again.
  bool servesBatches(Operation &op) const {
    return dependences.of(&op) == Dependence::UniformInputs &&
           llvm::any_of(op.getUsers(), [&](Operation *user) { return !dependences.isOnce(user); });
  }

  std::vector<Id> idsOf(ValueRange values) const {
    std::vector<Id> list;
    for (const Value value : values)
      list.push_back(ids.lookup(value));
    return list;
  }

  void measureCone(Poly &poly) {
    poly.loads.clear();
    poly.operations = 1;
    poly.weights = isa<ScaleOp, ConstantOp>(poly.pointwise) ? 1 : 0;
    for (const Id id : idsOf(poly.pointwise->getOperands())) {
      llvm::append_range(poly.loads, polys[id].isLoaded ? ArrayRef(id) : ArrayRef(polys[id].loads));
      poly.operations += polys[id].isLoaded ? 0 : polys[id].operations;
      poly.weights += polys[id].isLoaded ? 0 : polys[id].weights;
    }
    llvm::sort(poly.loads);
    poly.loads.erase(llvm::unique(poly.loads), poly.loads.end());
  }

  /// Has the largest operands stored, until the work for `poly` is within the limits.
  void limitCone(Poly &poly) {
    const std::vector<Id> operands = idsOf(poly.pointwise->getOperands());
    for (measureCone(poly); poly.loads.size() > limits.loads || poly.operations > limits.operations;
         measureCone(poly)) {
      Poly &largest = polys[std::ranges::max(
          operands, {}, [&](Id id) { return polys[id].isLoaded ? 0 : polys[id].operations; })];
      if (largest.isLoaded)
        return;
      largest.isLoaded = largest.isStored = true;
    }
  }

  Phase phaseAfter(Operation *op, uint32_t limbs, const std::vector<Id> &reads) const {
    Phase phase{-static_cast<int>(limbs), Start};
    for (const Id id : reads)
      phase = std::max(phase, polys[id].phase);
    // Limbs count down anew after each look-up.
    int epoch = (phase.first + kEpochLength) / kEpochLength;
    if (auto batch = dyn_cast<BatchOp>(op); batch && batch.getStep().traits().restoresLimbs) {
      ++epoch;
      limbs = batch.getStep().getKept();
    }
    phase = std::max(phase, {epoch * kEpochLength - static_cast<int>(limbs), Start});
    const Turn turn = turnOf(op);
    do
      ++phase.second;
    while (phase.second % TurnCount != turn);
    return phase;
  }

  /// Joins each root with the groups that load the same polynomials, those that share most first.
  std::vector<Group> gather(const IdSet &roots) const {
    std::vector<Group> groups;
    DenseMap<Id, size_t> lastReader;
    for (const Id root : roots) {
      Group group{polys[root].loads, {root}, polys[root].weights};
      std::map<size_t, int> shared;
      for (const Id load : group.loads)
        if (const auto reader = lastReader.find(load); reader != lastReader.end())
          ++shared[reader->second];
      std::vector<std::pair<size_t, int>> candidates(shared.begin(), shared.end());
      std::ranges::stable_sort(candidates, std::greater(), &std::pair<size_t, int>::second);
      for (const auto &[index, count] : candidates) {
        Group joined{unite(group.loads, groups[index].loads),
                     unite(group.roots, groups[index].roots),
                     group.weights + groups[index].weights};
        if (joined.loads.size() + joined.roots.size() <= limits.polys &&
            joined.weights <= kMaxWeights) {
          group = std::move(joined);
          groups[index] = {};
        }
      }
      for (const Id load : group.loads)
        lastReader[load] = groups.size();
      groups.push_back(std::move(group));
    }
    return groups;
  }

  uint32_t addNode(Id id, bool isLoad, PointwiseRegion &region,
                   DenseMap<Id, uint32_t> &numbers) const {
    using Code = KernelShape::Code;
    if (const auto known = numbers.find(id); known != numbers.end())
      return known->second;
    const Poly &poly = polys[id];
    KernelShape::Node node{Code::Load, typeOf(poly.value).getForm(), {}};
    if (isLoad) {
      region.inputs.push_back(poly.value);
    } else if (limits.polys == 0 && isSum(poly.pointwise)) {
      // Alone in its region, a sum shares nothing. Flat, its shape is just its number of terms.
      node.code = Code::Add;
      for (size_t ones = addTerms(id, region, numbers, node.operands); ones > 0; --ones) {
        region.shape.nodes.push_back(node);
        node = {Code::AddOne, node.form, {static_cast<uint32_t>(region.shape.nodes.size() - 1)}};
      }
    } else {
      node.code = codeOf(poly.pointwise);
      for (const Id operand : idsOf(poly.pointwise->getOperands()))
        node.operands.push_back(addNode(operand, polys[operand].isLoaded, region, numbers));
      if (node.takesWeight())
        region.weights.push_back(poly.pointwise->getAttr("weight"));
    }
    region.shape.nodes.push_back(std::move(node));
    return numbers[id] = region.shape.nodes.size() - 1;
  }

  /// Adds the nodes of all the terms of a sum. Returns how many times it adds one. Two of those
  /// may not cancel: every kernel that computes a factor of a product must get the same words.
  size_t addTerms(Id sum, PointwiseRegion &region, DenseMap<Id, uint32_t> &numbers,
                  std::vector<uint32_t> &terms) const {
    size_t ones = isa<AddOneOp>(polys[sum].pointwise) ? 1 : 0;
    for (const Id id : idsOf(polys[sum].pointwise->getOperands())) {
      const Poly &term = polys[id];
      if (term.isLoaded || !isSum(term.pointwise))
        terms.push_back(addNode(id, term.isLoaded, region, numbers));
      else
        ones += addTerms(id, region, numbers, terms);
    }
    return ones;
  }

  PointwiseRegion outline(const Group &group) const {
    PointwiseRegion region;
    DenseMap<Id, uint32_t> numbers;
    for (const Id root : group.roots) {
      region.shape.outputs.push_back(addNode(root, false, region, numbers));
      region.outputs.push_back(polys[root].value);
    }
    // A flat sum of loads is the same in any order.
    const bool isPlain = limits.polys == 0 && region.weights.empty() &&
                         region.shape.nodes.back().form != Form::Product;
    return isPlain ? region : inCanonicalOrder(region);
  }

  Block &block;
  RegionLimits limits;
  Dependences dependences;
  std::vector<Poly> polys;
  DenseMap<Value, Id> ids;
};

} // namespace

Partition findRegions(Block &block, const RegionLimits &limits) {
  return Partitioner(block, limits).run();
}

} // namespace ringsmith::exec
