#include "frontend/onnx/Classical.h"

#include "frontend/onnx/Operators.h"

using namespace mlir;

namespace ringsmith::onnx_import {
namespace {

Results scaler(const Node &node) {
  const Tensor &input = node.input(0);
  const int64_t features = input.shape[node.axisOf(input, -1)];
  const auto readEach = [&](StringRef attribute, double otherwise) {
    std::vector<double> values = node.reals(attribute);
    if (values.size() <= 1)
      return std::vector(features, values.empty() ? otherwise : values[0]);
    if (std::ssize(values) != features)
      fail(node.loc, "its ", attribute, " has ", values.size(), " numbers for ", features,
           " features");
    return values;
  };
  const std::vector<double> offsets = readEach("offset", 0);
  const std::vector<double> scales = readEach("scale", 1);
  const ElementType inner = input.type == ElementType::Double ? input.type : ElementType::Float;
  Tensor result{input.shape, ElementType::Float};
  for (const auto [at, element] : llvm::enumerate(input.elements)) {
    const double offset = offsets[at % features];
    const double scale = scales[at % features];
    result.elements.push_back(deriveFeature(
        node.scalars.combine(element, scale, -offset * scale), element, [=](double x) {
          return roundTo(ElementType::Float, roundTo(inner, roundTo(inner, x) - offset) * scale);
        }));
  }
  return result;
}

std::vector<Scalar> scoreLinearly(const Node &node) {
  const ArrayRef<Scalar> features = readFeatures(node);
  std::vector<Scalar> weights;
  for (const double weight : node.reals("coefficients"))
    weights.push_back({weight});
  const size_t count = weights.size() / features.size();
  const std::vector<double> intercepts = node.reals("intercepts");
  if (count == 0 || weights.size() % features.size() != 0 ||
      (!intercepts.empty() && intercepts.size() != count))
    fail(node.loc, "its ", weights.size(), " coefficients and ", intercepts.size(),
         " intercepts do not suit ", features.size(), " features");
  std::vector<Scalar> scores = node.scalars.multiplyMatrices(weights, features, features.size());
  for (auto [score, intercept] : llvm::zip(scores, intercepts))
    score = node.scalars.add(score, {intercept});
  return scores;
}

Results linearRegressor(const Node &node) {
  std::vector<Scalar> scores = scoreLinearly(node);
  if (node.integer("targets", 1) != std::ssize(scores))
    fail(node.loc, "it has coefficients for ", scores.size(), " targets, but names ",
         node.integer("targets", 1));
  return transformScores(node, std::move(scores));
}

/// Whether the second half of a list is the opposite of the first.
bool isMirrored(ArrayRef<double> values) {
  return llvm::equal(values.take_front(values.size() / 2), values.drop_front(values.size() / 2),
                     [](double first, double second) { return first == -second; });
}

Results linearClassifier(const Node &node) {
  const Tensor classes = readClasses(node, "classlabels_ints");
  std::vector<Scalar> scores = scoreLinearly(node);
  // Then two classes have one score between them, and their logistic functions add up to 1.
  const bool isBinary =
      classes.elements.size() == 2 &&
      (scores.size() == 1 || (scores.size() == 2 && isMirrored(node.reals("coefficients")) &&
                              isMirrored(node.reals("intercepts"))));
  if (isBinary)
    scores = {node.scalars.sum(scores.back(), -1), scores.back()};
  if (scores.size() != classes.elements.size())
    fail(node.loc, "it has ", scores.size(), " scores for ", classes.elements.size(), " classes");
  Results results;
  results.push_back(node.needsOutput(0) ? chooseClass(node, classes,
                                                      findWinner(node.scalars, scores,
                                                                 node.import.precision().get_d()))
                                        : Tensor());
  if (!isBinary || readTransform(node) != "LOGISTIC") {
    results.push_back(transformScores(node, scores));
    return results;
  }
  const Scalar second = node.scalars.apply(circuit::FunctionKind::Sigmoid, scores[1]);
  results.push_back({{1, 2},
                     ElementType::Float,
                     {node.scalars.subtract({1}, second), second},
                     nullptr,
                     std::make_shared<const Tensor>(Tensor{{1, 2}, ElementType::Float, scores})});
  return results;
}

} // namespace

ArrayRef<Scalar> readFeatures(const Node &node) {
  const Tensor &input = node.input(0);
  if (input.rank() > 2 || (input.rank() == 2 && input.shape[0] != 1))
    fail(node.loc, "it takes one row of features, not the shape ", spell(input.shape));
  node.requireRowsApart(input, input.rank() == 2);
  return input.elements;
}

StringRef readTransform(const Node &node) {
  return node.choice("post_transform", {"NONE", "LOGISTIC", "SOFTMAX"});
}

Tensor transformScores(const Node &node, std::vector<Scalar> scores) {
  Tensor result{{1, std::ssize(scores)}, ElementType::Float, std::move(scores)};
  const StringRef transform = readTransform(node);
  if (transform == "SOFTMAX") {
    result.logits = std::make_shared<const Tensor>(result);
    result.elements = node.scalars.softmax(result.elements);
  } else if (transform == "LOGISTIC") {
    for (Scalar &score : result.elements)
      score = node.scalars.apply(circuit::FunctionKind::Sigmoid, score);
  }
  return result;
}

Tensor readClasses(const Node &node, StringRef integers) {
  Tensor classes = makeTexts(node.texts("classlabels_strings"));
  if (classes.elements.empty()) {
    classes = {{}, ElementType::Integer};
    for (const int64_t label : node.integers(integers)) {
      if (!llvm::isInt<54>(label))
        fail(node.loc, "the label ", label, " is past the limit of 2^53");
      classes.elements.push_back({static_cast<double>(label)});
    }
  }
  if (classes.elements.empty())
    fail(node.loc, "it has no classes");
  return classes;
}

Tensor chooseClass(const Node &node, const Tensor &classes, const Scalar &position) {
  return {{1}, classes.type, {lookUp(node.scalars, classes.elements, position)}, classes.names};
}

ArrayRef<Operator> classicalOperators() {
  static const std::vector<Operator> kOperators{
      {"ai.onnx.ml.LinearClassifier", linearClassifier,
       "classlabels_ints classlabels_strings coefficients intercepts multi_class post_transform"},
      {"ai.onnx.ml.LinearRegressor", linearRegressor,
       "coefficients intercepts post_transform targets"},
      {"ai.onnx.ml.Scaler", scaler, "offset scale"}};
  return kOperators;
}

} // namespace ringsmith::onnx_import
