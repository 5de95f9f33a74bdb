#include "frontend/onnx/Scalars.h"

#include "dialects/Circuit/Numbers.h"
#include "frontend/circ/NumberOperators.h"
#include "frontend/circ/RealFunctions.h"
#include "frontend/circ/Tensors.h"
#include "runtime/common/netlist/Evaluate.h"

#include <cmath>

using namespace mlir;
using namespace ringsmith::circuit;
using ringsmith::circ::Term;

namespace ringsmith::onnx_import {

void Scalars::spend(int64_t operations) {
  spent += operations;
  if (spent > kMaxOperations)
    fail(loc, "this takes the model past the limit of ", kMaxOperations,
         " operations on single numbers");
}

Number Scalars::toNumber(double constant) const {
  if (!std::isfinite(constant))
    fail(loc, "a constant here is infinite or not a number");
  return constant;
}

Type Scalars::real() const { return getScalarType(loc.getContext(), ScalarKind::Real); }

Term Scalars::toReal(const Scalar &scalar) {
  if (scalar.isElement()) {
    Value &element = elements[{scalar.value, scalar.position}];
    if (!element)
      element = emitter.create<ElementOp>(loc, real(), scalar.value, scalar.position).value;
    const bool isPlain = scalar.scale == 1 && scalar.constant == 0;
    return Term::of(isPlain ? element
                            : emitSum(Scalar{0, element}, scalar.scale, scalar.constant).value);
  }
  return scalar.value ? emitter.convert(loc, Term::of(scalar.value), real())
                      : Term::ofNumber(real(), toNumber(scalar.constant));
}

std::vector<Term> Scalars::toReals(ArrayRef<Scalar> scalars) {
  std::vector<Term> terms;
  terms.reserve(scalars.size());
  for (const Scalar &scalar : scalars)
    terms.push_back(toReal(scalar));
  return terms;
}

Term Scalars::toInteger(const Scalar &scalar) {
  if (!scalar.value && toNumber(scalar.constant).get_den() != 1)
    fail(loc, "a tensor of integers has been given a fraction, by an operator that is for floats");
  return scalar.value ? Term::of(scalar.value)
                      : Term::ofNumber(getScalarType(loc.getContext(), ScalarKind::Integer),
                                       toNumber(scalar.constant));
}

Scalar Scalars::of(const Term &term) {
  return term.constant ? Scalar{toDouble(term.exact())} : Scalar{0, term.value};
}

bool Scalars::isExact(const Scalar &scalar) {
  const auto type = scalar.value ? cast<ScalarType>(scalar.value.getType()) : nullptr;
  return type && !type.isReal() && !type.getNotation();
}

Scalar Scalars::combine(ArrayRef<Scalar> terms, ArrayRef<double> coefficients, double constant) {
  spend(std::ssize(terms));
  if (llvm::count_if(terms, isVariable) != 1 ||
      llvm::none_of(terms, std::mem_fn(&Scalar::isElement)))
    return emitSum(terms, coefficients, constant);
  Scalar element;
  for (const auto [term, coefficient] : llvm::zip_equal(terms, coefficients)) {
    constant += term.constant * coefficient;
    if (term.isElement())
      element = {.value = term.value, .position = term.position, .scale = term.scale * coefficient};
  }
  element.constant = constant;
  return element;
}

Scalar Scalars::emitSum(ArrayRef<Scalar> terms, ArrayRef<double> coefficients, double constant) {
  OpBuilder &builder = emitter.getBuilder();
  SmallVector<Value> values;
  SmallVector<Attribute> factors;
  for (const auto [term, coefficient] : llvm::zip_equal(terms, coefficients)) {
    if (!term.value) {
      constant += term.constant * coefficient;
      continue;
    }
    values.push_back(toReal(term).value);
    factors.push_back(builder.getStringAttr(toNumber(coefficient).get_str()));
  }
  if (values.empty())
    return {constant};
  return of(emitter.create<SumOp>(loc, real(), values, builder.getArrayAttr(factors),
                                  builder.getStringAttr(toNumber(constant).get_str())));
}

Scalar Scalars::sum(ArrayRef<Scalar> terms, double factor) {
  return combine(terms, SmallVector<double>(terms.size(), factor));
}

Scalar Scalars::mean(ArrayRef<Scalar> terms) {
  return sum(terms, 1 / static_cast<double>(terms.size()));
}

Scalar Scalars::multiply(const Scalar &lhs, const Scalar &rhs) {
  if (!lhs.value || !rhs.value)
    return lhs.value ? sum(lhs, rhs.constant) : sum(rhs, lhs.constant);
  spend(1);
  const Term left = toReal(lhs);
  return of(circ::applyToNumbers(emitter, loc, "*", left, toReal(rhs)));
}

Scalar Scalars::divide(const Scalar &lhs, const Scalar &rhs) {
  if (!rhs.value && rhs.constant == 0)
    fail(loc, "this divides by the constant 0");
  if (!lhs.value && !rhs.value)
    return {lhs.constant / rhs.constant};
  return multiply(lhs, apply(FunctionKind::Reciprocal, rhs));
}

Scalar Scalars::power(const Scalar &base, int64_t exponent) {
  spend(1);
  return of(circ::applyToNumbers(emitter, loc, "**", toReal(base), emitter.integer(exponent)));
}

Scalar Scalars::apply(FunctionKind kind, const Scalar &operand) {
  spend(1);
  if (!operand.value)
    return {applyFunction(static_cast<Formula::Function>(kind), operand.constant)};
  return of(circ::applyFunction(emitter, loc, real(), kind, toReal(operand)));
}

Scalar Scalars::greatest(ArrayRef<Scalar> terms) {
  if (terms.size() == 1)
    return terms.front();
  const Scalar lhs = greatest(terms.take_front(terms.size() / 2));
  const Scalar rhs = greatest(terms.drop_front(terms.size() / 2));
  spend(1);
  if (!lhs.value && !rhs.value)
    return {std::max(lhs.constant, rhs.constant)};
  return of(circ::applyFunction(emitter, loc, real(), FunctionKind::Max, toReals({lhs, rhs})));
}

Scalar Scalars::least(ArrayRef<Scalar> terms) {
  return sum(
      greatest(llvm::map_to_vector(terms, [&](const Scalar &term) { return sum(term, -1); })), -1);
}

std::vector<Scalar> Scalars::softmax(ArrayRef<Scalar> terms) {
  spend(std::ssize(terms) * std::ssize(terms));
  const Term array = circ::nestElements(emitter, loc, toReals(terms), std::ssize(terms));
  std::vector<Scalar> shares;
  for (const Term &share :
       circ::listElements(emitter, loc, circ::callRealFunction(emitter, loc, "softmax", array)))
    shares.push_back(of(share));
  return shares;
}

std::vector<Scalar> Scalars::multiplyMatrices(ArrayRef<Scalar> lhs, ArrayRef<Scalar> rhs,
                                              int64_t inner) {
  const int64_t columns = std::ssize(rhs) / inner;
  countElements(loc, {std::ssize(lhs) / inner, columns});
  spend(std::ssize(lhs) * columns);
  std::vector<Scalar> products;
  if (llvm::none_of(llvm::concat<const Scalar>(lhs, rhs), isVariable)) {
    products.resize(lhs.size() / inner * columns);
    for (int64_t at = 0; at < std::ssize(lhs); ++at)
      for (int64_t column = 0; column < columns; ++column)
        products[at / inner * columns + column].constant +=
            lhs[at].constant * rhs[at % inner * columns + column].constant;
    return products;
  }
  const std::vector<Term> left = toReals(lhs);
  for (const Term &product : circ::multiplyElements(emitter, loc, left, toReals(rhs), inner))
    products.push_back(of(product));
  return products;
}

} // namespace ringsmith::onnx_import
