#include "passes/Model/levelled/Noise.h"

#include <gtest/gtest.h>

namespace ringsmith {
namespace {

using Kind = Dataflow::Kind;

class MixedDegrees : public ::testing::Test {
protected:
  NodeId add(Kind kind, const std::vector<NodeId> &operands = {}) {
    graph.nodes.push_back({kind, false, static_cast<uint32_t>(graph.edges.size()),
                           static_cast<uint32_t>(operands.size())});
    graph.edges.insert(graph.edges.end(), operands.begin(), operands.end());
    return graph.size() - 1;
  }

  /// A fresh ciphertext has the bound 100, and a plaintext 7.
  [[nodiscard]] double bound(NodeId node, double raisingFactor) const {
    NoiseAnalysis noise(graph, {1, 1, 100, 7, 1, 1, 1, 1, raisingFactor});
    for (NodeId each = 0; each <= node; ++each)
      noise.visitOther(each);
    return noise.bound(node);
  }

  Dataflow graph;
  const NodeId secret = add(Kind::Input);
  const NodeId plain = add(Kind::Encode);
};

// Under NTRU, f^2 (c c + c + p + 1) is (f c)^2 + f (f c) + f^2 p + f^2.
TEST_F(MixedDegrees, ATermGrowsByTheSecretForEachDegreeThatItLacks) {
  const NodeId sum =
      add(Kind::Not, {add(Kind::Add, {add(Kind::Mul, {secret, secret}), secret, plain})});
  EXPECT_EQ(bound(sum, 3), 100 * 100 + 3 * 100 + 9 * 7 + 9);
  EXPECT_EQ(bound(sum, 1), 100 * 100 + 100 + 7 + 1);
}

TEST_F(MixedDegrees, AProductWithAPlaintextKeepsItsDegree) {
  EXPECT_EQ(bound(add(Kind::Add, {add(Kind::Mul, {secret, plain}), secret}), 3), 700 + 100);
  EXPECT_EQ(bound(add(Kind::Lift, {add(Kind::Not, {plain})}), 3), 3 * (7 + 1));
}

} // namespace
} // namespace ringsmith
