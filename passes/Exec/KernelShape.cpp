// A kernel's arithmetic. It mirrors runtime/ring/Modular.h: values in coefficient or NTT form
// are words in [0, q), and products are summed in two words and reduced once, by Montgomery's
// method. So are products with weights, which carry the factor R = 2^(bits of a word) that this
// takes out.
#include "passes/Exec/KernelShape.h"

#include "dialects/Exec/ExecOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace ringsmith::exec {
namespace {

/// Bounds on a sum of two words are in multiples of q R / 2^32, and q is below R / 4.
constexpr uint64_t kProductBound = uint64_t{1} << 30;
constexpr uint64_t kReducedBound = uint64_t{1} << 32;
constexpr uint64_t kReducibleBound = 2 * kReducedBound;

struct Term {
  Value value;
  uint64_t bound = 0; ///< 0 for a word.
};

class Arithmetic {
public:
  Arithmetic(OpBuilder &builder, Location location, Value prime, Value inverse)
      : builder(builder), location(location), prime(prime), inverse(inverse),
        wordBits(prime.getType().getIntOrFloatBitWidth()) {}

  Value constant(int64_t value, unsigned words = 1) {
    return arith::ConstantIntOp::create(builder, location, value, words * wordBits);
  }
  Value addMod(Value a, Value b) { return reduceOnce(make<arith::AddIOp>(a, b)); }
  Term multiply(Value a, Value b) {
    return {make<arith::MulIOp>(widen(a), widen(b)), kProductBound};
  }
  /// A stored value in product form is already divided by R.
  Term fromStoredProduct(Value word) { return {toHigh(word), kReducedBound}; }

  Term addWide(Term a, Term b) {
    for (Term *term : {&a, &b})
      if (term->bound == 0)
        *term = {widen(term->value), 1};
    while (a.bound + b.bound > kReducibleBound)
      reduceHigh(a.bound > b.bound ? a : b);
    return {make<arith::AddIOp>(a.value, b.value), a.bound + b.bound};
  }

  Value montgomeryReduce(Term x) {
    if (x.bound == 0)
      x = {widen(x.value), 1};
    if (x.bound > kReducedBound)
      reduceHigh(x);
    const Value quotient = make<arith::MulIOp>(low(x.value), inverse);
    const Value multiple = high(multiply(quotient, prime).value);
    const Value difference = make<arith::SubIOp>(high(x.value), multiple);
    return make<arith::MinUIOp>(difference, make<arith::AddIOp>(difference, prime));
  }

  /// A value in coefficient or NTT form, which is wide if weights have been applied.
  Value toWord(const Term &x) { return x.bound == 0 ? x.value : montgomeryReduce(x); }
  /// `flag` is 0 or 1.
  Value timesFlag(Value word, Value flag) { return make<arith::MulIOp>(word, flag); }
  Term weightAsTerm(Value weight) { return {widen(weight), 1}; }

private:
  template <typename Op>
  Value make(Value a, Value b) {
    return Op::create(builder, location, a, b);
  }
  Value widen(Value x) {
    return arith::ExtUIOp::create(builder, location, builder.getIntegerType(2 * wordBits), x);
  }
  Value low(Value x) { return arith::TruncIOp::create(builder, location, prime.getType(), x); }
  Value halfWidth() { return shift ? shift : shift = constant(wordBits, 2); }
  Value high(Value x) { return low(make<arith::ShRUIOp>(x, halfWidth())); }
  Value toHigh(Value x) { return make<arith::ShLIOp>(widen(x), halfWidth()); }
  Value reduceOnce(Value x) { return make<arith::MinUIOp>(x, make<arith::SubIOp>(x, prime)); }
  void reduceHigh(Term &x) {
    const Value upper = toHigh(reduceOnce(high(x.value)));
    x = {make<arith::OrIOp>(upper, widen(low(x.value))), kReducedBound};
  }

  OpBuilder &builder;
  Location location;
  Value prime;
  Value inverse;
  unsigned wordBits;
  Value shift;
};

Term sum(Arithmetic &arithmetic, Form form, ArrayRef<Term> terms) {
  if (terms.empty())
    return {arithmetic.constant(0)};
  std::optional<Term> wide;
  Value word;
  for (const Term &term : terms)
    if (form == Form::Product || term.bound != 0)
      wide = wide ? arithmetic.addWide(*wide, term) : term;
    else
      word = word ? arithmetic.addMod(word, term.value) : term.value;
  if (!wide)
    return {word};
  return word ? arithmetic.addWide(*wide, arithmetic.fromStoredProduct(word)) : *wide;
}

} // namespace

size_t KernelShape::operations() const {
  size_t count = outputs.size();
  for (const Node &node : nodes)
    count += std::max<size_t>(node.operands.size(), 2) - 1;
  return count;
}

func::FuncOp buildKernel(OpBuilder &builder, Location location, StringRef name,
                         const KernelShape &shape, const Ring &ring, unsigned wordBits) {
  using Code = KernelShape::Code;
  const size_t inputs = std::ranges::count(shape.nodes, Code::Load, &KernelShape::Node::code);
  const size_t weights = std::ranges::count_if(shape.nodes, &KernelShape::Node::takesWeight);
  const Type word = builder.getIntegerType(wordBits);
  auto kernel = func::FuncOp::create(
      builder, location, name,
      builder.getFunctionType(SmallVector<Type>(kKernelContextArguments + inputs + weights, word),
                              SmallVector<Type>(shape.outputs.size(), word)));
  kernel.setPrivate();
  kernel->setAttr(kKernelAttrName,
                  builder.getI32IntegerAttr(shape.nodes.back().form == Form::Coefficients
                                                ? 1
                                                : static_cast<int32_t>(ring.nttUnits())));
  if (weights != 0)
    kernel->setAttr(kKernelWeightsAttrName,
                    builder.getI32IntegerAttr(static_cast<int32_t>(weights)));

  OpBuilder body = OpBuilder::atBlockBegin(kernel.addEntryBlock());
  Arithmetic arithmetic(body, location, kernel.getArgument(0), kernel.getArgument(1));
  unsigned nextInput = kKernelContextArguments;
  unsigned nextWeight = nextInput + inputs;
  // The polynomial 1 has the value 1 at every point. It has one coefficient, except that on a
  // decomposition ring it has them all.
  const auto oneIsSparse = [&](Form form) {
    return form == Form::Coefficients && !ring.isDecomposition();
  };
  std::vector<Term> numbers;
  for (const KernelShape::Node &node : shape.nodes) {
    auto terms = llvm::map_to_vector(node.operands, [&](uint32_t i) {
      if (node.form == Form::Product && shape.nodes[i].form != Form::Product)
        numbers[i] = {arithmetic.toWord(numbers[i])};
      return numbers[i];
    });
    if (node.code == Code::Load) {
      const Value loaded = kernel.getArgument(nextInput++);
      numbers.push_back(node.form == Form::Product ? arithmetic.fromStoredProduct(loaded)
                                                   : Term{loaded});
    } else if (node.code == Code::Mul) {
      numbers.push_back(arithmetic.multiply(terms[0].value, terms[1].value));
    } else if (node.code == Code::Scale) {
      const Value input = node.form == Form::Product ? arithmetic.montgomeryReduce(terms[0])
                                                     : arithmetic.toWord(terms[0]);
      numbers.push_back(arithmetic.multiply(input, kernel.getArgument(nextWeight++)));
    } else if (node.code == Code::Constant) {
      const Value weight = kernel.getArgument(nextWeight++);
      numbers.push_back(arithmetic.weightAsTerm(
          oneIsSparse(node.form) ? arithmetic.timesFlag(weight, kernel.getArgument(2)) : weight));
    } else {
      if (node.code == Code::AddOne)
        terms.push_back({oneIsSparse(node.form) ? kernel.getArgument(2) : arithmetic.constant(1)});
      numbers.push_back(sum(arithmetic, node.form, terms));
    }
  }
  func::ReturnOp::create(body, location, llvm::map_to_vector(shape.outputs, [&](uint32_t i) {
                           return shape.nodes[i].form == Form::Product
                                      ? arithmetic.montgomeryReduce(numbers[i])
                                      : arithmetic.toWord(numbers[i]);
                         }));
  return kernel;
}

} // namespace ringsmith::exec
