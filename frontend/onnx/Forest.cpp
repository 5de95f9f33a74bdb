#include "frontend/onnx/Forest.h"

#include "frontend/onnx/Classical.h"
#include "runtime/common/io/Csv.h"

#include <cmath>
#include <set>

using namespace mlir;

namespace ringsmith::onnx_import {
namespace {

/// Finds a vertex by the numbers of its tree and its node.
class VertexIndex {
public:
  VertexIndex(Location loc, ArrayRef<int64_t> trees, ArrayRef<int64_t> nodes) : loc(loc) {
    for (const auto [at, tree, node] : llvm::enumerate(trees, nodes))
      if (!positions.try_emplace({tree, node}, at).second)
        fail(loc, "the tree ", tree, " has the node ", node, " twice");
  }

  [[nodiscard]] size_t find(int64_t tree, int64_t node) const {
    const auto found = positions.find({tree, node});
    if (found == positions.end())
      fail(loc, "the tree ", tree, " has no node ", node);
    return found->second;
  }

private:
  Location loc;
  std::map<std::pair<int64_t, int64_t>, size_t> positions;
};

/// An input cannot be NaN, so the rule for missing values never applies.
Scalar makeSplit(const Node &node, const std::string &mode, ArrayRef<Scalar> features,
                 int64_t feature, double threshold) {
  using enum Comparisons::Relation;
  static const std::map<std::string, Comparisons::Relation> kModes{
      {"BRANCH_LT", Less},     {"BRANCH_LEQ", AtMost}, {"BRANCH_GT", Greater},
      {"BRANCH_GTE", AtLeast}, {"BRANCH_EQ", Equal},   {"BRANCH_NEQ", Unequal}};
  const auto relation = kModes.find(mode);
  if (relation == kModes.end())
    fail(node.loc, "the mode ", inQuotes(mode), " of a split is not supported");
  if (feature < 0 || feature >= std::ssize(features))
    fail(node.loc, "a split takes the feature ", feature, ", but there are ", features.size());
  return node.import.comparisons.compare(features[feature], relation->second, threshold);
}

void addWeights(Forest &forest, const Node &node, const VertexIndex &index,
                const std::string &prefix, int64_t scores) {
  const Shape trees = node.integers(prefix + "_treeids");
  const Shape nodes = node.integers(prefix + "_nodeids");
  const Shape targets = node.integers(prefix + "_ids");
  const std::vector<double> weights = node.reals(prefix + "_weights");
  if (!llvm::all_equal({trees.size(), nodes.size(), targets.size(), weights.size()}))
    fail(node.loc, "its attributes ", prefix, "_* differ in length");
  for (const auto [tree, id, target, weight] : llvm::zip_equal(trees, nodes, targets, weights)) {
    Forest::Vertex &leaf = forest.vertices[index.find(tree, id)];
    leaf.weights[target] += weight;
    if (!leaf.isLeaf || target < 0 || target >= scores || !std::isfinite(leaf.weights[target]))
      fail(node.loc, "the node ", id, " of the tree ", tree,
           " has a weight that is not finite, is "
           "not on a leaf, or is for no ",
           prefix);
  }
}

/// A tree's first vertex is its root.
void listTrees(Forest &forest, Location loc, ArrayRef<int64_t> treeOf) {
  std::set<int64_t> begun;
  std::vector<bool> isListed(treeOf.size());
  for (size_t root = 0; root < treeOf.size(); ++root) {
    if (!begun.insert(treeOf[root]).second)
      continue;
    std::vector<size_t> tree{root};
    for (size_t next = 0; next < tree.size(); ++next) {
      if (isListed[tree[next]])
        fail(loc, "the tree ", treeOf[root], " reaches one of its nodes twice");
      isListed[tree[next]] = true;
      if (const Forest::Vertex &vertex = forest.vertices[tree[next]]; !vertex.isLeaf)
        tree.insert(tree.end(), {vertex.whenTrue, vertex.whenFalse});
    }
    forest.trees.push_back(std::move(tree));
  }
}

} // namespace

Forest::Forest(const Node &node, const std::string &prefix, int64_t scores) {
  const Shape treeOf = node.integers("nodes_treeids");
  const Shape ids = node.integers("nodes_nodeids");
  const Shape featureOf = node.integers("nodes_featureids");
  const Shape trueIds = node.integers("nodes_truenodeids");
  const Shape falseIds = node.integers("nodes_falsenodeids");
  const std::vector<std::string> modes = node.texts("nodes_modes");
  const std::vector<double> thresholds = node.reals("nodes_values");
  if (ids.empty() || !llvm::all_equal({treeOf.size(), ids.size(), featureOf.size(), trueIds.size(),
                                       falseIds.size(), modes.size(), thresholds.size()}))
    fail(node.loc, "its attributes nodes_* are empty, or differ in length");
  node.scalars.spend(std::ssize(ids) * countElements(node.loc, scores));
  const ArrayRef<Scalar> features = readFeatures(node);
  const VertexIndex index(node.loc, treeOf, ids);
  vertices.resize(ids.size());
  for (auto [at, vertex] : llvm::enumerate(vertices)) {
    vertex.isLeaf = modes[at] == "LEAF";
    if (vertex.isLeaf)
      continue;
    vertex.test = makeSplit(node, modes[at], features, featureOf[at], thresholds[at]);
    vertex.whenTrue = index.find(treeOf[at], trueIds[at]);
    vertex.whenFalse = index.find(treeOf[at], falseIds[at]);
  }
  addWeights(*this, node, index, prefix, scores);
  listTrees(*this, node.loc, treeOf);
}

} // namespace ringsmith::onnx_import
