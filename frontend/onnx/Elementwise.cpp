// Operators that make each element from those in the same place: arithmetic, activations and casts.
#include "frontend/onnx/Operators.h"

#include <cfloat>
#include <cmath>
#include <numbers>

using namespace mlir;

namespace ringsmith::onnx_import {
namespace {

using circuit::FunctionKind;
using Relation = Comparisons::Relation;

/// Whether an operator takes whole tensors at once. One that is not defined at 0 cannot, since that
/// is their padding. A shift or a scaling need not.
enum class Takes : uint8_t { Tensors, Numbers };

Tensor mapInput(const Node &node, function_ref<Scalar(const Scalar &)> transform,
                Takes takes = Takes::Tensors) {
  const Tensor &input = node.input(0);
  Tensor result{input.shape, input.type};
  if (takes == Takes::Tensors && WholeTensors::hasElements(input.elements))
    result.elements = node.import.wholes.mapAll(
        {input.elements}, [&](ArrayRef<Scalar> operands) { return transform(operands[0]); });
  else
    llvm::transform(input.elements, std::back_inserter(result.elements), transform);
  return result;
}

/// Stretches the first `count` inputs to one shape, and has the type of the last.
Tensor mapInputs(const Node &node, int count, function_ref<Scalar(ArrayRef<Scalar>)> combine,
                 Takes takes = Takes::Tensors) {
  Tensor result{node.input(0).shape, node.input(count - 1).type};
  for (int position = 1; position < count; ++position)
    result.shape = broadcastShapes(node.loc, result.shape, node.input(position).shape);
  const int64_t size = countElements(node.loc, result.shape);
  node.scalars.spend(size * count / 2);
  const auto operands = llvm::map_to_vector(llvm::seq(count), [&](int position) {
    return node.stretch(node.input(position), result.shape);
  });
  const auto lists = llvm::map_to_vector(
      operands, [](const Tensor &operand) { return ArrayRef(operand.elements); });
  if (takes == Takes::Tensors && llvm::any_of(lists, WholeTensors::hasElements)) {
    result.elements = node.import.wholes.mapAll(lists, combine);
    return result;
  }
  for (int64_t at = 0; at < size; ++at)
    result.elements.push_back(combine(llvm::map_to_vector(
        operands, [&](const Tensor &operand) { return operand.elements[at]; })));
  return result;
}

/// `compute` is the same operator on doubles. It is monotonic in an operand that is no divisor.
template <Scalar (Scalars::*Emit)(const Scalar &, const Scalar &), typename Compute>
Results arithmetic(const Node &node) {
  constexpr bool kDivides = std::is_same_v<Compute, std::divides<>>;
  const ElementType type = node.input(0).type;
  const auto apply = [&](ArrayRef<Scalar> operands) {
    const Scalar &lhs = operands[0];
    const Scalar &rhs = operands[1];
    Scalar result = (node.scalars.*Emit)(lhs, rhs);
    if (!result.value)
      return Scalar{roundTo(type, result.constant)};
    if (kDivides && !isFloating(type))
      fail(node.loc, "a quotient of integers that depend on the inputs is not supported");
    if (!rhs.value)
      return deriveFeature(result, lhs, [type, right = rhs.constant](double left) {
        return roundTo(type, Compute()(left, right));
      });
    if (!lhs.value && !kDivides)
      return deriveFeature(result, rhs, [type, left = lhs.constant](double right) {
        return roundTo(type, Compute()(left, right));
      });
    return result;
  };
  const bool hasConstant = node.input(0).isConstant() || node.input(1).isConstant();
  return mapInputs(node, 2, apply, kDivides || hasConstant ? Takes::Numbers : Takes::Tensors);
}

template <Scalar (Scalars::*Fold)(ArrayRef<Scalar>)>
Results foldInputs(const Node &node) {
  return mapInputs(node, std::max(node.inputCount(), 1),
                   [&](ArrayRef<Scalar> operands) { return (node.scalars.*Fold)(operands); });
}

Results sumInputs(const Node &node) {
  return mapInputs(node, std::max(node.inputCount(), 1),
                   [&](ArrayRef<Scalar> operands) { return node.scalars.sum(operands); });
}

template <FunctionKind Kind>
Results function(const Node &node) {
  constexpr bool kHasDomain =
      Kind == FunctionKind::Log || Kind == FunctionKind::Sqrt || Kind == FunctionKind::Reciprocal;
  return mapInput(
      node, [&](const Scalar &x) { return node.scalars.apply(Kind, x); },
      kHasDomain ? Takes::Numbers : Takes::Tensors);
}

Results negate(const Node &node) {
  return mapInput(node, [&](const Scalar &x) { return node.scalars.sum(x, -1); }, Takes::Numbers);
}

Results power(const Node &node) {
  const ElementType type = node.input(0).type;
  const auto raise = [&](ArrayRef<Scalar> operands) {
    constexpr int kMaxExponent = 1024;
    const double exponent = operands[1].constant;
    if (!operands[0].value && !operands[1].value)
      return Scalar{roundTo(type, std::pow(operands[0].constant, exponent))};
    const bool isWhole = exponent == std::trunc(exponent);
    if (operands[1].value || 2 * exponent != std::trunc(2 * exponent) ||
        std::abs(exponent) > kMaxExponent || (!isFloating(type) && (!isWhole || exponent < 0)))
      fail(node.loc, "the exponent must be a constant multiple of 1/2, up to ", kMaxExponent);
    return isWhole ? node.scalars.power(operands[0], std::lround(exponent))
                   : node.scalars.power(node.scalars.apply(FunctionKind::Sqrt, operands[0]),
                                        std::lround(2 * exponent));
  };
  const std::vector<Scalar> &exponents = node.input(1).elements;
  const bool isNatural = exponents.size() == 1 && exponents[0].constant >= 1 &&
                         exponents[0].constant == std::trunc(exponents[0].constant);
  Tensor result = mapInputs(node, 2, raise, isNatural ? Takes::Tensors : Takes::Numbers);
  result.type = type;
  return result;
}

Results relu(const Node &node) {
  return mapInput(node, [&](const Scalar &x) { return node.scalars.relu(x); });
}

/// With one kink, where `max(x, 0) + slope * min(x, 0)` would have two.
Scalar leak(Scalars &scalars, const Scalar &x, const Scalar &slope) {
  const Scalar above = scalars.relu(x);
  return scalars.add(above, scalars.multiply(slope, scalars.subtract(x, above)));
}

Results leakyRelu(const Node &node) {
  const Scalar slope{node.real("alpha", 0.01F)};
  return mapInput(node, [&](const Scalar &x) { return leak(node.scalars, x, slope); });
}

Results parametricRelu(const Node &node) {
  return mapInputs(node, 2, [&](ArrayRef<Scalar> operands) {
    return leak(node.scalars, operands[0], operands[1]);
  });
}

/// Also Selu.
Results elu(const Node &node) {
  const bool isScaled = node.type() == "Selu";
  const double alpha = node.real("alpha", isScaled ? 1.67326319217681884765625 : 1);
  const double gamma = node.real("gamma", isScaled ? 1.05070102214813232421875 : 1);
  Scalars &scalars = node.scalars;
  return mapInput(node, [&](const Scalar &x) {
    const Scalar above = scalars.relu(x);
    return scalars.combine({above, scalars.apply(FunctionKind::Exp, scalars.least({x, Scalar{0}}))},
                           {gamma, gamma * alpha}, -gamma * alpha);
  });
}

Scalar clip(Scalars &scalars, Scalar x, double low, double high) {
  x = low > -FLT_MAX ? scalars.greatest({x, Scalar{low}}) : x;
  return high < FLT_MAX ? scalars.least({x, Scalar{high}}) : x;
}

Results clipInput(const Node &node) {
  const double low = node.real("min", 1, -HUGE_VAL);
  const double high = node.real("max", 2, HUGE_VAL);
  return mapInput(node, [&](const Scalar &x) { return clip(node.scalars, x, low, high); });
}

/// Also HardSwish.
Results hardSigmoid(const Node &node) {
  const bool isSwish = node.type() == "HardSwish";
  const double alpha = node.real("alpha", isSwish ? 1.0 / 6 : 0.2F);
  const double beta = node.real("beta", 0.5);
  return mapInput(node, [&](const Scalar &x) {
    const Scalar gate = clip(node.scalars, node.scalars.combine(x, alpha, beta), 0, 1);
    return isSwish ? node.scalars.multiply(x, gate) : gate;
  });
}

Results gelu(const Node &node) {
  if (node.choice("approximate", {"none", "tanh"}) == "none")
    return function<FunctionKind::Gelu>(node);
  const double scale = std::sqrt(2 / std::numbers::pi);
  Scalars &scalars = node.scalars;
  return mapInput(node, [&](const Scalar &x) {
    const Scalar cubic = scalars.combine({x, scalars.power(x, 3)}, {scale, 0.044715 * scale});
    return scalars.multiply(x, scalars.combine(scalars.apply(FunctionKind::Tanh, cubic), 0.5, 0.5));
  });
}

/// As `relu(x) + log(1 + exp(-|x|))`, in which no value is large.
Results softplus(const Node &node) {
  Scalars &scalars = node.scalars;
  return mapInput(node, [&](const Scalar &x) {
    const Scalar size = scalars.apply(FunctionKind::Abs, x);
    const Scalar tail = scalars.apply(FunctionKind::Exp, scalars.sum(size, -1));
    return scalars.combine({x, size, scalars.apply(FunctionKind::Log, scalars.add({1}, tail))},
                           {0.5, 0.5, 1});
  });
}

Results softsign(const Node &node) {
  Scalars &scalars = node.scalars;
  return mapInput(node, [&](const Scalar &x) {
    return scalars.divide(x, scalars.add({1}, scalars.apply(FunctionKind::Abs, x)));
  });
}

/// `Mirrored` is the relation with its sides exchanged.
template <Relation Own, Relation Mirrored>
Results compareInputs(const Node &node) {
  Tensor truths = mapInputs(node, 2, [&](ArrayRef<Scalar> operands) {
    if (operands[0].value && operands[1].value)
      fail(node.loc, "one side of a comparison must be a constant");
    return operands[1].value
               ? node.import.comparisons.compare(operands[1], Mirrored, operands[0].constant)
               : node.import.comparisons.compare(operands[0], Own, operands[1].constant);
  });
  truths.type = ElementType::Bool;
  return truths;
}

Results where(const Node &node) {
  if (node.input(0).type != ElementType::Bool)
    fail(node.loc, "its condition must have the type bool");
  Scalars &scalars = node.scalars;
  return mapInputs(node, 3, [&](ArrayRef<Scalar> operands) {
    if (!operands[0].value)
      return operands[operands[0].constant != 0 ? 1 : 2];
    return scalars.add(operands[2],
                       scalars.multiply(operands[0], scalars.subtract(operands[1], operands[2])));
  });
}

Results castInput(const Node &node) {
  const ElementType type = toElementType(node.loc, node.integer("to"));
  Tensor result = node.anyInput(0);
  const ElementType from = std::exchange(result.type, type);
  if (from == type)
    return result;
  if (from == ElementType::Text || type == ElementType::Text)
    fail(node.loc, "a cast between strings and numbers is not supported");
  for (Scalar &element : result.elements) {
    const bool isWhole = !isFloating(from) || Scalars::isExact(element) || element.winners;
    if (!element.value)
      element.constant = roundTo(type, element.constant);
    else if (type == ElementType::Bool)
      element = node.import.comparisons.compare(element, Relation::Unequal, 0);
    else if (type == ElementType::Integer && !isWhole)
      fail(node.loc, "a real that depends on the inputs cannot be cast to an integer");
    else
      element = deriveFeature(element, element, [type](double x) { return roundTo(type, x); });
  }
  return result;
}

} // namespace

ArrayRef<Operator> elementwiseOperators() {
  using enum Comparisons::Relation;
  static const std::vector<Operator> kOperators{
      {"Abs", function<FunctionKind::Abs>},
      {"Add", arithmetic<&Scalars::add, std::plus<>>},
      {"Cast", castInput, "to saturate round_mode"},
      {"Clip", clipInput, "min max"},
      {"Div", arithmetic<&Scalars::divide, std::divides<>>},
      {"Elu", elu, "alpha"},
      {"Equal", compareInputs<Equal, Equal>},
      {"Erf", function<FunctionKind::Erf>},
      {"Exp", function<FunctionKind::Exp>},
      {"Gelu", gelu, "approximate"},
      {"Greater", compareInputs<Greater, Less>},
      {"GreaterOrEqual", compareInputs<AtLeast, AtMost>},
      {"HardSigmoid", hardSigmoid, "alpha beta"},
      {"HardSwish", hardSigmoid},
      {"LeakyRelu", leakyRelu, "alpha"},
      {"Less", compareInputs<Less, Greater>},
      {"LessOrEqual", compareInputs<AtMost, AtLeast>},
      {"Log", function<FunctionKind::Log>},
      {"Max", foldInputs<&Scalars::greatest>},
      {"Mean", foldInputs<&Scalars::mean>},
      {"Min", foldInputs<&Scalars::least>},
      {"Mul", arithmetic<&Scalars::multiply, std::multiplies<>>},
      {"Neg", negate},
      {"PRelu", parametricRelu},
      {"Pow", power},
      {"Reciprocal", function<FunctionKind::Reciprocal>},
      {"Relu", relu},
      {"Selu", elu, "alpha gamma"},
      {"Sigmoid", function<FunctionKind::Sigmoid>},
      {"Softplus", softplus},
      {"Softsign", softsign},
      {"Sqrt", function<FunctionKind::Sqrt>},
      {"Sub", arithmetic<&Scalars::subtract, std::minus<>>},
      {"Sum", sumInputs},
      {"Tanh", function<FunctionKind::Tanh>},
      {"Where", where}};
  return kOperators;
}

} // namespace ringsmith::onnx_import
