// Runs what stands for each function with the worst noise that it allows, against the C library.
#include "passes/Model/numbers/Functions.h"
#include "passes/Model/numbers/InStages.h"
#include "passes/Model/numbers/Ranges.h"
#include "passes/Model/numbers/RealBuilder.h"
#include "runtime/common/netlist/RangeCheck.h"
#include "runtime/common/params/Lookup.h"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

namespace ringsmith::numbers {
namespace {

constexpr size_t kRows = 3000;

class Stages : public ::testing::Test {
protected:
  NodeId addInput(Bounds range) {
    ++formula.inputs;
    return formula.add(makeNode(Kind::Input, {NumberType::Kind::Real, {range.low, range.high}, 0}),
                       0);
  }

  NodeId apply(Formula::Function function, NodeId x, std::vector<Number> parameters = {}) {
    return formula.add(makeFunction(function, x, std::move(parameters)), 0);
  }

  /// Both ends, then values of every size.
  double draw(Bounds range, size_t row) {
    const double share = std::uniform_real_distribution()(random);
    const double small = std::exp2(-30 * share);
    const double nearest = std::clamp(0.0, range.low, range.high);
    return row < 2        ? (row == 0 ? range.low : range.high)
           : row % 2 == 0 ? std::lerp(range.low, range.high, share)
                          : std::lerp(nearest, row % 4 == 1 ? range.high : range.low, small);
  }

  /// The values of each output. Unless a row may `breach`, every node must keep to its range.
  std::vector<std::vector<double>> run(const SampleRows &rows, double within, bool breach = false) {
    proveRanges(formula);
    const Port port{"y",
                    1,
                    {static_cast<uint32_t>(formula.outputs.size())},
                    false,
                    NumberType{NumberType::Kind::Real, {}, within}};
    const TracedFormula staged =
        approximateInStages(formula, std::vector(formula.inputs, true), {&port, 1},
                            lookup::chooseSet(0, false), {}, jumps)
            .formula;
    std::vector<std::vector<double>> results(staged.outputs.size());
    size_t strays = 0;
    runSamples(staged, rows, false, [&](NodeId id, std::span<double> values) {
      const Node &node = staged.nodes[id];
      const Bounds range = Bounds::of(node.type.range);
      for (double &value : values) {
        if (isFunction(node, Settle))
          value += (random() % 2 == 0 ? 1 : -1) * toDouble(node.coefficients[2]);
        strays += range.widened(1e-9 * range.magnitude()).contains({value, value}) ? 0 : 1;
      }
      for (size_t output = 0; output < results.size(); ++output)
        if (staged.outputs[output] == id)
          results[output].insert(results[output].end(), values.begin(), values.end());
    });
    EXPECT_TRUE(breach || strays == 0) << strays << " values left their ranges";
    return results;
  }

  void expectFollows(Formula::Function function, Bounds range, double within,
                     double (*exact)(double), std::vector<Number> parameters = {}) {
    formula = {};
    formula.outputs = {apply(function, addInput(range), std::move(parameters))};
    SampleRows rows{kRows, {}};
    for (size_t row = 0; row < kRows; ++row)
      rows.values.push_back(draw(range, row));
    const std::vector<double> found = run(rows, within)[0];
    for (size_t row = 0; row < kRows; ++row)
      if (const double due = exact(rows.values[row]); !std::isnan(due)) {
        ASSERT_NEAR(found[row], due, within / 2) << nameOf(function) << " of " << rows.values[row];
      }
  }

  TracedFormula formula;
  Jumps jumps = Jumps::Composed;
  std::seed_seq seed{1};
  std::mt19937 random{seed};
};

TEST_F(Stages, FollowKinksAndJumps) {
  for (const double within : {0x1p-4, 0x1p-9, 0x1p-13, 0x1p-18})
    expectFollows(Abs, {-3, 1}, within, [](double x) { return std::abs(x); });
  for (const double within : {0.1, 1e-3, 1e-6})
    expectFollows(Step, {-1, 1}, within,
                  [](double x) { return std::abs(x) < 0x1p-13 ? NAN
                                        : x > 0               ? 1.0
                                                              : 0.0; },
                  {0x1p-13});
}

TEST_F(Stages, FollowJumpsBySquarings) {
  jumps = Jumps::Squared;
  for (const Bounds range : {Bounds{-1, 1}, {-2, 0.15}, {-0.05, 3}})
    for (const double within : {0.1, 1e-3, 1e-6}) {
      expectFollows(Step, range, within,
                    [](double x) { return std::abs(x) < 0.125 ? NAN
                                          : x > 0             ? 1.0
                                                              : 0.0; },
                    {0.125});
      const std::optional<Squarings> run = Squarings::forStep(range, 0.12, within / 4);
      EXPECT_TRUE(run && run->maps.size() <= 14);
    }
  EXPECT_FALSE(Squarings::forStep({-1, 1}, 0x1p-13, 0.1));
}

TEST_F(Stages, SquaringsAreRightOrSeeTheBreach) {
  jumps = Jumps::Squared;
  formula.outputs = {apply(Step, apply(Check, addInput({-2, 2}), {-1, 1, 0}), {0.125})};
  SampleRows rows{kRows, {}};
  for (size_t row = 0; row < kRows; ++row)
    rows.values.push_back((row % 2 == 0 ? 1 : -1) * draw({0.875, 1.25}, row / 2));
  const auto found = run(rows, 1e-4, /*breach=*/true);
  for (size_t row = 0; row < kRows; ++row) {
    const double x = rows.values[row];
    ASSERT_TRUE(std::abs(x) > 1 || found[1][row] <= 2) << x;
    ASSERT_TRUE(std::abs(found[1][row]) > 4 * kCheckPrecision ||
                std::abs(found[0][row] - (x > 0 ? 1 : 0)) <= 5e-5)
        << x;
  }
}

TEST_F(Stages, FollowWideRanges) {
  for (const Bounds range : {Bounds{1, 100}, {1e-3, 1e3}, {-5000, -0.5}})
    expectFollows(Reciprocal, range, 1e-3, [](double x) { return 1 / x; });
  for (const Bounds range : {Bounds{0, 1e4}, {1e-3, 1e4}, {1, 1e8}})
    expectFollows(Sqrt, range, 0.01, [](double x) { return std::sqrt(x); });
  expectFollows(Log, {0.01, 100}, 1e-3, [](double x) { return std::log(x); });
}

TEST_F(Stages, FollowActivations) {
  expectFollows(Gelu, {-20, 9}, 1e-4,
                [](double x) { return x * (1 + std::erf(x / std::sqrt(2.0))) / 2; });
  expectFollows(Silu, {-9, 20}, 1e-4, [](double x) { return x * (1 + std::tanh(x / 2)) / 2; });
}

TEST_F(Stages, FollowSoftmax) {
  for (const auto &[count, size] : {std::pair(2, 1.0), {10, 8}, {3, 200}}) {
    formula = {};
    Node node = makeFunction(Softmax, 0, {0});
    node.operands.clear();
    for (int input = 0; input < count; ++input)
      node.operands.push_back(addInput({-size, size}));
    for (; node.coefficients[0] < count; ++node.coefficients[0])
      formula.outputs.push_back(formula.add(node, 0));
    SampleRows rows{kRows, {}};
    for (size_t value = 0; value < kRows * count; ++value)
      rows.values.push_back(draw({-size, size}, value / count));
    const auto found = run(rows, 1e-3);
    for (size_t row = 0; row < kRows; ++row) {
      const auto z = std::span(rows.values).subspan(row * count, count);
      const double sum = std::transform_reduce(z.begin(), z.end(), 0.0, std::plus(),
                                               [](double x) { return std::exp(x); });
      for (int position = 0; position < count; ++position)
        ASSERT_NEAR(found[position][row], std::exp(z[position]) / sum, 5e-4);
    }
  }
}

// A slot's share of the mean is all that is left of a breach in one row of a batch.
TEST_F(Stages, AreRightOrSeeTheBreach) {
  for (const auto &[function, range] : {std::pair(Tanh, Bounds{-2, 2}),
                                        {Reciprocal, {0.25, 4}},
                                        {Log, {0.125, 2}},
                                        {Sqrt, {0, 3}}}) {
    formula = {};
    formula.outputs = {
        apply(function, apply(Check, addInput({-50, 50}), {range.low, range.high, 0}))};
    SampleRows rows{kRows, {}};
    for (size_t row = 0; row < kRows; ++row)
      rows.values.push_back(row % 3 == 0
                                ? draw(range, row / 3)
                                : (row % 3 == 1 ? range.low : range.high) + draw({-40, 40}, row));
    const auto found = run(rows, 0.05, /*breach=*/true);
    ASSERT_EQ(found.size(), 2);
    for (size_t row = 0; row < kRows; ++row) {
      const double x = rows.values[row];
      if (range.contains({x, x})) {
        ASSERT_LE(found[1][row], 2) << nameOf(function) << " of " << x;
      }
      if (std::abs(found[1][row]) <= 4 * kCheckPrecision) {
        ASSERT_NEAR(found[0][row], applyFunction(function, x), 0.025)
            << nameOf(function) << " of " << x;
      }
    }
  }
}

TEST_F(Stages, AffineFormsKeepWhatTermsShare) {
  const NodeId x = addInput({-1, 1});
  const NodeId y = addInput({-1, 1});
  const NodeId z = addInput({-1, 1});
  RealBuilder builder(formula, 0);
  const NodeId lhs = builder.sum({x, y}, std::array{5.0, 1.0});
  const NodeId rhs = builder.sum({x, z}, std::array{-5.0, 1.0}, 3);
  const NodeId both = builder.sum({lhs, rhs});
  proveRanges(formula);
  const Bounds range = Bounds::of(formula.nodes[both].type.range);
  EXPECT_TRUE(range.contains({1, 5}) && (Bounds{0.999, 5.001}.contains(range)));
}

} // namespace
} // namespace ringsmith::numbers
