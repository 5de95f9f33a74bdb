// The tree ensembles of ONNX-ML. Every row reaches the leaves that it would in the clear.
#include "frontend/circ/ExactOperators.h"
#include "frontend/circ/NumberOperators.h"
#include "frontend/circ/Ordering.h"
#include "frontend/circ/Tensors.h"
#include "frontend/onnx/Classical.h"
#include "frontend/onnx/FixedPoint.h"
#include "frontend/onnx/Forest.h"
#include "frontend/onnx/Operators.h"
#include "runtime/common/netlist/NumberText.h"
#include "runtime/common/netlist/PortForm.h"

#include <cmath>

using namespace mlir;
using ringsmith::circ::Term;

namespace ringsmith::onnx_import {
namespace {

/// For each vertex, an exact 1 if the row reaches it. A path's product has logarithmic depth: that
/// of its last 2^k tests, which is made of two such halves, times that of the path above them.
std::vector<Scalar> findReached(const Node &node, const Forest &forest) {
  struct Run {
    Scalar product;
    size_t top; ///< The vertex from which it starts.
  };
  Comparisons &comparisons = node.import.comparisons;
  std::vector<Scalar> reached(forest.vertices.size(), Scalar{1});
  std::vector<size_t> depths(reached.size());
  std::vector<Run> runs(reached.size());
  const auto descend = [&](size_t parent, size_t child, const Scalar &test) {
    depths[child] = depths[parent] + 1;
    Run run{test, parent};
    for (int merges = llvm::countr_zero(depths[child]); merges > 0; --merges)
      run = {comparisons.both(runs[run.top].product, run.product), runs[run.top].top};
    reached[child] = comparisons.both(reached[run.top], run.product);
    runs[child] = std::move(run);
  };
  for (const std::vector<size_t> &tree : forest.trees)
    for (const size_t at : tree)
      if (const Forest::Vertex &vertex = forest.vertices[at]; !vertex.isLeaf) {
        descend(at, vertex.whenTrue, vertex.test);
        descend(at, vertex.whenFalse, comparisons.invert(vertex.test));
      }
  return reached;
}

Results treeRegressor(const Node &node) {
  const int64_t targets = node.integer("n_targets", 1);
  std::vector<double> bases = node.reals("base_values");
  if (targets < 1 || (!bases.empty() && std::ssize(bases) != targets))
    fail(node.loc, "it has ", bases.size(), " base values for ", targets, " targets");
  const Forest forest(node, "target", targets);
  bases.resize(targets);
  const bool isMean = node.choice("aggregate_function", {"SUM", "AVERAGE"}) == "AVERAGE";
  const double share = isMean ? 1 / static_cast<double>(forest.trees.size()) : 1;
  const std::vector<Scalar> reached = findReached(node, forest);
  std::vector<std::vector<Scalar>> leaves(targets);
  std::vector<std::vector<double>> weights(targets);
  for (const std::vector<size_t> &tree : forest.trees)
    for (const size_t at : tree)
      for (const auto &[target, weight] : forest.vertices[at].weights) {
        leaves[target].push_back(reached[at]);
        weights[target].push_back(weight * share);
      }
  std::vector<Scalar> scores;
  for (const auto [own, factors, base] : llvm::zip_equal(leaves, weights, bases))
    scores.push_back(node.scalars.combine(own, factors, base));
  return transformScores(node, std::move(scores));
}

class TreeClassifier {
public:
  explicit TreeClassifier(const Node &node)
      : node(node), scalars(node.scalars), classes(readClasses(node, "classlabels_int64s")),
        forest(node, "class", std::ssize(classes.elements)), transform(readTransform(node)) {
    const Shape ids = node.integers("class_ids");
    isBinary = classes.elements.size() == 2 && !ids.empty() && llvm::all_equal(ids);
    scored = isBinary ? Shape{ids[0]} : llvm::to_vector(llvm::seq(std::ssize(classes.elements)));
    isShare = isBinary && transform == "NONE" &&
              llvm::all_of(node.reals("class_weights"), [](double weight) { return weight >= 0; });
    addBases();
    reached = findReached(node, forest);
  }

  Results run() {
    double greatest = 0;
    for (const Forest::Vertex &vertex : forest.vertices)
      for (const auto &[id, weight] : vertex.weights)
        greatest = std::max(greatest, std::abs(weight));
    // That is the last bit of the greatest weight, as a float32.
    const Number quantum = std::ldexp(1, std::ilogb(std::max(greatest, 0x1p-126)) - 23);
    const FixedScores scores = addLeaves(quantum);
    Results results = chooseClass(node, classes, Scalars::of(findBest(scores, quantum)));
    if (!node.needsOutput(1))
      return results;
    results.push_back({{1, std::ssize(classes.elements)}, ElementType::Float});
    for (const Term &probability : findProbabilities(scores, quantum))
      results.back().elements.push_back({0, scalars.emitter.materialize(node.loc, probability)});
    return results;
  }

private:
  /// They join the leaves of the first tree.
  void addBases() {
    std::vector<double> bases = node.reals("base_values");
    if (isBinary && bases.size() == 2)
      bases.erase(bases.begin());
    if (!bases.empty() && bases.size() != scored.size())
      fail(node.loc, "it has ", bases.size(), " base values for ", scored.size(), " scores");
    for (const size_t at : forest.trees.front()) {
      if (!forest.vertices[at].isLeaf)
        continue;
      for (const auto [id, base] : llvm::zip(scored, bases)) {
        double &weight = forest.vertices[at].weights[id];
        weight += base;
        if (!std::isfinite(weight))
          fail(node.loc, "a base value is not finite");
      }
    }
  }

  Term compute(const Term &lhs, StringRef symbol, const Term &rhs) {
    return circ::applyToNumbers(scalars.emitter, node.loc, symbol, lhs, rhs);
  }

  [[nodiscard]] Term constant(const Integer &value) const {
    return Term::ofNumber(scalars.toInteger({0}).type, value);
  }

  Term addAll(ArrayRef<Term> terms) {
    if (terms.size() == 1)
      return terms.front();
    const Term left = addAll(terms.take_front(terms.size() / 2));
    return compute(left, "+", addAll(terms.drop_front(terms.size() / 2)));
  }

  Term findParity(ArrayRef<Term> bits) {
    if (bits.size() <= 1)
      return bits.empty() ? constant(0) : bits.front();
    const Term left = findParity(bits.take_front(bits.size() / 2));
    const Term right = findParity(bits.drop_front(bits.size() / 2));
    return circ::applyFunction(scalars.emitter, node.loc, left.type, circuit::FunctionKind::Xor,
                               {left, right});
  }

  /// A row reaches one leaf. So each bit of its value is the parity of the leaves that have that
  /// bit, and in bits the value takes no product.
  Term chooseLeaf(ArrayRef<size_t> tree, function_ref<Integer(const Forest::Vertex &)> valueOf) {
    std::vector<std::pair<Integer, Term>> leaves;
    for (const size_t at : tree)
      if (forest.vertices[at].isLeaf && (reached[at].value || reached[at].constant != 0))
        leaves.emplace_back(valueOf(forest.vertices[at]), scalars.toInteger(reached[at]));
    const auto [least, most] = std::ranges::minmax(llvm::to_vector(llvm::make_first_range(leaves)));
    SmallVector<Term> terms{constant(least)};
    for (uint32_t bit = 0; bit < bitWidth(most - least); ++bit) {
      SmallVector<Term> having;
      for (const auto &[value, isReached] : leaves)
        if (mpz_tstbit(Integer(value - least).get_mpz_t(), bit) != 0)
          having.push_back(isReached);
      scalars.spend(std::ssize(having));
      terms.push_back(compute(constant(Integer(1) << bit), "*", findParity(having)));
    }
    return addAll(terms);
  }

  /// Each weight is rounded to a multiple of `quantum`. The unit is their greatest common divisor,
  /// so that a forest whose leaves are pure just counts votes.
  FixedScores addLeaves(const Number &quantum) {
    const auto toQuanta = [&](double weight) {
      return Integer(Number(weight) / quantum + Number(weight < 0 ? -1 : 1, 2));
    };
    Integer divisor = 0;
    for (const Forest::Vertex &vertex : forest.vertices)
      for (const auto &[id, weight] : vertex.weights)
        divisor = gcd(divisor, toQuanta(weight));
    divisor = std::max(divisor, Integer(1));
    FixedScores scores{{}, quantum * divisor};
    for (const int64_t id : scored) {
      const auto valueOf = [&](const Forest::Vertex &leaf) {
        const auto found = leaf.weights.find(id);
        return found == leaf.weights.end() ? Integer(0)
                                           : Integer(toQuanta(found->second) / divisor);
      };
      scores.integers.push_back(addAll(llvm::map_to_vector(
          forest.trees, [&](ArrayRef<size_t> tree) { return chooseLeaf(tree, valueOf); })));
    }
    return scores;
  }

  /// The position of the first class with the greatest score.
  Term findBest(const FixedScores &scores, const Number &quantum) {
    if (!isBinary)
      return circ::orderArray(scalars.emitter, node.loc, "argmax",
                              circ::nestElements(scalars.emitter, node.loc, scores.integers,
                                                 std::ssize(scores.integers)));
    // Five votes of ten are a tie, though five times the float32 for 0.1 is above a half.
    const Number tie = isShare ? Number(Number(1, 2) + quantum * forest.trees.size()) : Number(0);
    return circ::isLess(scalars.emitter, node.loc, constant(Integer(tie / scores.unit)),
                        scores.integers.front());
  }

  std::vector<Term> findProbabilities(FixedScores scores, const Number &quantum) {
    const Number &precision = node.import.precision();
    const size_t trees = forest.trees.size();
    std::vector<Term> found;
    if (transform == "NONE") {
      const FixedScores rounded = addLeaves(powerOfTen(-placesFor(2 * precision / trees)));
      for (const Term &integer : rounded.integers)
        found.push_back(toDecimal(scalars, integer, rounded.unit));
    } else {
      // The rounding of the weights takes at most an eighth of the precision.
      if (quantum * trees / 4 > precision / 8)
        fail(node.loc, "its weights are too coarse for a precision of ", describe(precision));
      if (isBinary && transform == "SOFTMAX")
        scores.unit *= 2;
      found = isBinary || transform == "LOGISTIC" ? logistic(scalars, scores, precision)
                                                  : softmax(scalars, scores, precision);
    }
    if (isBinary)
      found.insert(found.begin(),
                   compute(constant(isShare || transform != "NONE" ? 1 : 0), "-", found[0]));
    return found;
  }

  const Node &node;
  Scalars &scalars;
  Tensor classes;
  Forest forest;
  std::vector<Scalar> reached;
  StringRef transform;
  bool isBinary; ///< Whether two classes have one score, which is that of the second.
  bool isShare;  ///< Whether that score is a probability already.
  Shape scored;  ///< The classes that the leaves' weights name.
};

Results treeClassifier(const Node &node) { return TreeClassifier(node).run(); }

} // namespace

ArrayRef<Operator> treeOperators() {
  static const std::string kShared =
      " base_values base_values_as_tensor nodes_falsenodeids nodes_featureids nodes_hitrates"
      " nodes_hitrates_as_tensor nodes_missing_value_tracks_true nodes_modes nodes_nodeids"
      " nodes_treeids nodes_truenodeids nodes_values nodes_values_as_tensor post_transform";
  static const std::string kOfClassifier =
      "class_ids class_nodeids class_treeids class_weights class_weights_as_tensor"
      " classlabels_int64s classlabels_strings" +
      kShared;
  static const std::string kOfRegressor =
      "aggregate_function n_targets target_ids target_nodeids target_treeids target_weights"
      " target_weights_as_tensor" +
      kShared;
  static const std::vector<Operator> kOperators{
      {"ai.onnx.ml.TreeEnsembleClassifier", treeClassifier, kOfClassifier},
      {"ai.onnx.ml.TreeEnsembleRegressor", treeRegressor, kOfRegressor}};
  return kOperators;
}

} // namespace ringsmith::onnx_import
