// Verifiers and folders. A verifier passes over any field that is still undecided.
#include "dialects/FHE/FHEOps.h"

using namespace mlir;

namespace ringsmith::fhe {
namespace {

constexpr int kUndecided = CiphertextType::kUndecided;

/// Collects the rules of one operation, and reports the first that is broken.
class Rules {
public:
  explicit Rules(Operation *op) : op(op) {}

  Rules &require(bool holds, const Twine &message) {
    if (!holds && succeeded(outcome))
      outcome = op->emitOpError(message);
    return *this;
  }
  Rules &degree(Value value, int least, int most) {
    const int actual = typeOf(value).getDegree();
    return require(actual == kUndecided || (least <= actual && actual <= most),
                   "needs " + role(value) + " of degree " + Twine(most) +
                       (least < most ? " or less" : "") + ", not " + Twine(actual) +
                       (actual == 2 && value != result() ? ": relinearize it first" : ""));
  }
  Rules &form(Value value, Form needed) {
    const Form actual = typeOf(value).getForm();
    return require(actual == Form::Undecided || needed == Form::Undecided || actual == needed,
                   "needs " + role(value) + " in " + stringifyForm(needed) + " form, not " +
                       stringifyForm(actual));
  }
  /// The result's degree is `expected`, unless that is undecided.
  Rules &resultDegree(int expected) {
    return expected == kUndecided ? *this : degree(result(), expected, expected);
  }
  Rules &keepsDegree() { return resultDegree(typeOf(op->getOperand(0)).getDegree()); }
  Rules &keepsForm() { return form(result(), typeOf(op->getOperand(0)).getForm()); }
  Rules &keepsFactor() {
    return require(typeOf(result()).getFactor() == typeOf(op->getOperand(0)).getFactor(),
                   "cannot change the scaling factor");
  }
  /// The degree of a sum is at least `least`.
  Rules &sums(int least) {
    int degree = least;
    bool hasProduct = false;
    for (const Value term : op->getOperands()) {
      const CiphertextType type = typeOf(term);
      degree =
          std::min(degree, type.getDegree()) < 0 ? kUndecided : std::max(degree, type.getDegree());
      hasProduct |= type.getForm() == Form::Product;
    }
    resultDegree(degree);
    if (hasProduct)
      form(result(), Form::Product);
    for (const Value term : op->getOperands())
      if (typeOf(term).getForm() != Form::Product)
        form(term, hasProduct ? Form::Ntt : typeOf(result()).getForm());
    return keepsLimbs();
  }
  Rules &switchesKey() {
    return degree(op->getOperand(0), 1, 1)
        .resultDegree(1)
        .converts(Form::Coefficients, Form::Coefficients);
  }
  Rules &movesSlots() { return switchesKey().keepsFactor().keepsLimbs(); }
  Rules &keepsLimbs() {
    const int limbs = typeOf(result()).getLimbs();
    for (const Value operand : op->getOperands()) {
      const int actual = typeOf(operand).getLimbs();
      require(actual == limbs, "has a result of " + Twine(limbs) + " limbs and an operand of " +
                                   Twine(actual) + ": a modulus switch or a drop is missing");
    }
    return *this;
  }
  Rules &losesLimbs(int least) {
    const int before = typeOf(op->getOperand(0)).getLimbs();
    const int after = typeOf(result()).getLimbs();
    return require(before == kUndecided ? after == kUndecided
                                        : after > 0 && before - after >= least,
                   "cannot go from " + Twine(before) + " limbs to " + Twine(after));
  }
  Rules &converts(Form from, Form to) { return form(op->getOperand(0), from).form(result(), to); }

  operator LogicalResult() const { return outcome; } // NOLINT(google-explicit-constructor)

private:
  [[nodiscard]] Value result() const { return op->getResult(0); }
  [[nodiscard]] StringRef role(Value value) const {
    return value == result() ? "a result" : "an operand";
  }

  Operation *op;
  LogicalResult outcome = success();
};

} // namespace

LogicalResult EncodeOp::verify() {
  return Rules(*this).resultDegree(0).form(getResult(), Form::Coefficients);
}

LogicalResult LiftOp::verify() {
  return Rules(*this)
      .degree(getInput(), 0, 0)
      .resultDegree(1)
      .converts(Form::Coefficients, Form::Coefficients)
      .keepsLimbs();
}

LogicalResult AddOp::verify() {
  return Rules(*this).require(!getTerms().empty(), "needs at least one term").sums(0);
}

LogicalResult CombineOp::verify() {
  Rules rules(*this);
  rules.require(getTerms().size() == getCoefficients().size(), "needs a coefficient for each term");
  if (getType().getForm() == Form::Ntt || getTerms().empty())
    rules.form(getResult(), Form::Coefficients);
  return rules.sums(1);
}

LogicalResult ClearOp::verify() {
  return Rules(*this).resultDegree(0).form(getResult(), Form::Coefficients);
}

LogicalResult ConstantOp::verify() {
  return Rules(*this).resultDegree(0).form(getResult(), Form::Coefficients);
}

LogicalResult RotateOp::verify() { return Rules(*this).movesSlots(); }

LogicalResult RowSumOp::verify() { return Rules(*this).movesSlots(); }

LogicalResult SlotSumOp::verify() { return Rules(*this).movesSlots(); }

LogicalResult RealPartOp::verify() {
  return Rules(*this)
      .switchesKey()
      .keepsLimbs()
      .require(getTolerance().convertToDouble() > 0, "needs a tolerance above 0")
      .require(getType().getLimbs() == kUndecided ||
                   getType().scalingFactor() >= 2 * getInput().getType().scalingFactor(),
               "must at least double the scaling factor");
}

LogicalResult CkksBootstrapOp::verify() { return Rules(*this).switchesKey(); }

LogicalResult NotOp::verify() { return Rules(*this).keepsDegree().keepsForm().keepsLimbs(); }

LogicalResult MulOp::verify() {
  const int lhs = getLhs().getType().getDegree();
  const int rhs = getRhs().getType().getDegree();
  return Rules(*this)
      .degree(getLhs(), 0, 1)
      .degree(getRhs(), 0, 1)
      .resultDegree(std::min(lhs, rhs) < 0 ? kUndecided : lhs + rhs)
      .form(getRhs(), Form::Ntt)
      .converts(Form::Ntt, Form::Product)
      .keepsLimbs();
}

LogicalResult RelinearizeOp::verify() {
  return Rules(*this)
      .degree(getInput(), 2, 2)
      .resultDegree(1)
      .converts(Form::Product, Form::Coefficients)
      .keepsFactor()
      .keepsLimbs();
}

LogicalResult ModSwitchOp::verify() {
  return Rules(*this)
      .degree(getInput(), 1, 1)
      .resultDegree(1)
      .converts(Form::Coefficients, Form::Coefficients)
      .losesLimbs(1);
}

LogicalResult DropOp::verify() {
  return Rules(*this).keepsDegree().keepsForm().keepsFactor().losesLimbs(0);
}

LogicalResult ToNttOp::verify() {
  return Rules(*this)
      .degree(getInput(), 0, 1)
      .keepsDegree()
      .converts(Form::Coefficients, Form::Ntt)
      .keepsFactor()
      .keepsLimbs();
}

LogicalResult ToCoefficientsOp::verify() {
  return Rules(*this)
      .degree(getInput(), 0, 1)
      .keepsDegree()
      .converts(Form::Product, Form::Coefficients)
      .keepsFactor()
      .keepsLimbs();
}

LogicalResult GateOp::verify() {
  const size_t operands = getKind() == GateKind::Xor || getKind() == GateKind::And ? 2 : 1;
  return Rules(*this).require(getInputs().size() == operands,
                              operands == 1 ? "needs one operand" : "needs two operands");
}

LogicalResult BootstrapOp::verify() {
  return Rules(*this)
      .require(!getTerms().empty() && getTerms().size() == getWeights().size(),
               "needs at least one term, and a weight for each")
      .require(!getBits().empty() && getBits().size() == getTables().size(),
               "needs at least one result, and a table for each");
}

OpFoldResult AddOp::fold(FoldAdaptor /*adaptor*/) {
  if (getTerms().size() == 1 && getTerms()[0].getType() == getType())
    return getTerms()[0];
  return {};
}

OpFoldResult NotOp::fold(FoldAdaptor /*adaptor*/) {
  auto inner = getInput().getDefiningOp<NotOp>();
  if (inner && inner.getInput().getType() == getType())
    return inner.getInput();
  return {};
}

OpFoldResult DropOp::fold(FoldAdaptor /*adaptor*/) {
  if (getInput().getType() == getType())
    return getInput();
  auto inner = getInput().getDefiningOp<DropOp>();
  if (!inner)
    return {};
  getInputMutable().assign(inner.getInput());
  return getResult();
}

} // namespace ringsmith::fhe
