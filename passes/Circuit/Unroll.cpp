#include "dialects/Circuit/CircuitOps.h"
#include "dialects/Circuit/Doubt.h"
#include "dialects/Circuit/IndexArithmetic.h"
#include "passes/Circuit/Limits.h"
#include "passes/Circuit/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Pass/Pass.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith {

#define GEN_PASS_DEF_CIRCUITUNROLL
#include "passes/Circuit/Passes.h.inc"

namespace {

bool holdsIntegers(Type type) { return getLeafType(type).isIndex(); }

bool isResolved(Operation &op) {
  return isa<ForOp, GenerateOp, IfOp, IndexOp, FromIndexOp>(op) ||
         (isa<ExtractOp>(op) && holdsIntegers(op.getResult(0).getType()));
}

bool needsUnrolling(Operation &op) { return isResolved(op) || op.hasAttr(kDoubtAttrName); }

uint64_t countTrips(int64_t lower, int64_t upper) {
  return upper > lower ? static_cast<uint64_t>(upper) - static_cast<uint64_t>(lower) : 0;
}

uint64_t countLeastOperations(Block &body, uint64_t trips);

/// A lower bound on the operations that `op` becomes, so that a circuit that is far too large is
/// refused at once.
uint64_t countLeastOperations(Operation &op) {
  uint64_t inner = 0;
  if (auto generate = dyn_cast<GenerateOp>(op))
    inner = countLeastOperations(*generate.getBody(), generate.getType().getSize());
  if (auto loop = dyn_cast<ForOp>(op)) {
    const std::optional<int64_t> lower = getConstantIndex(loop.getLower());
    const std::optional<int64_t> upper = getConstantIndex(loop.getUpper());
    inner = lower && upper ? countLeastOperations(*loop.getBody(), countTrips(*lower, *upper)) : 0;
  }
  return llvm::SaturatingAdd(inner, uint64_t{1});
}

uint64_t countLeastOperations(Block &body, uint64_t trips) {
  uint64_t count = 0;
  for (Operation &op : body)
    count = llvm::SaturatingAdd(count, countLeastOperations(op));
  return llvm::SaturatingMultiply(count, trips);
}

LogicalResult checkLeastSize(Block &block) {
  uint64_t count = 0;
  for (Operation &op : block) {
    count = llvm::SaturatingAdd(count, countLeastOperations(op));
    if (count > kMaxOperations)
      return refuseGrowth(op.getLoc(),
                          op.getNumRegions() != 0 ? "unrolling this loop" : "unrolling this");
  }
  return success();
}

/// Runs a block at compile time: it computes the integers, and copies all else to another block.
class Unroller {
public:
  /// A rehearsal copies nothing but the integers, so it finds every error in little memory.
  Unroller(MLIRContext *context, Block &target, bool isRehearsal)
      : builder(context), isRehearsal(isRehearsal) {
    builder.setInsertionPointToEnd(&target);
  }

  /// Gives the copies of what the block yields or returns.
  FailureOr<SmallVector<Value>> run(Block &block, ValueRange arguments) {
    copies.map(block.getArguments(), arguments);
    for (Operation &op : block.without_terminator())
      if (failed(spend(op)) || failed(runOperation(op)))
        return failure();
    if (failed(spend(*block.getTerminator())))
      return failure();
    return getCopies(block.getTerminator()->getOperands());
  }

private:
  LogicalResult runOperation(Operation &op) {
    if (auto constant = dyn_cast<ConstantOp>(op))
      return bind(&op, getConstant(constant.getValueAttr(), op.getLoc(),
                                   getStatedDoubt(&op).value_or(Doubt())));
    if (!isResolved(op))
      return copy(op);
    for (const Value operand : op.getOperands())
      if (operand.getType().isIndex() && !getConstantIndex(copies.lookup(operand)))
        return emitError(op.getLoc(), "this depends on an integer that is not a constant");
    return TypeSwitch<Operation *, LogicalResult>(&op)
        .Case<ForOp, GenerateOp, IfOp, IndexOp, FromIndexOp, ExtractOp>(
            [&](auto typed) { return resolve(typed); });
  }

  LogicalResult copy(Operation &op) {
    if (isa<ConvertOp, PowerOp>(op) &&
        failed(checkMeant(op.getLoc(), getDoubt(op.getOperands().back()), isa<PowerOp>(op))))
      return failure();
    if (auto array = dyn_cast<ArrayOp>(op))
      return bindArray(array, getCopies(array.getElements()));
    if (isRehearsal)
      return bind(&op, op.getResults());
    builder.clone(op, copies);
    return success();
  }

  LogicalResult resolve(ForOp loop) {
    const int64_t lower = getInteger(loop.getLower());
    const int64_t upper = getInteger(loop.getUpper());
    if (lower > upper)
      return emitError(loop.getLoc())
             << "a loop counts up, but this range runs down from " << lower << " to " << upper;
    if (failed(checkGrowth(loop, countTrips(lower, upper))))
      return failure();
    SmallVector<Value> carried = getCopies(loop.getInitial());
    const Doubt doubt = getDoubt(loop.getLower());
    for (int64_t counter = lower; counter < upper; ++counter) {
      carried.insert(carried.begin(), getIndex(counter, loop.getLoc(), doubt));
      FailureOr<SmallVector<Value>> next = run(*loop.getBody(), carried);
      if (failed(next))
        return failure();
      carried = std::move(*next);
    }
    return bind(loop, carried);
  }

  LogicalResult resolve(GenerateOp generate) {
    const ArrayType type = generate.getType();
    if (failed(checkGrowth(generate, type.getSize())))
      return failure();
    SmallVector<Value> elements;
    for (int64_t position = 0; position < type.getSize(); ++position) {
      const auto yielded = run(*generate.getBody(), getIndex(position, generate.getLoc()));
      if (failed(yielded))
        return failure();
      elements.push_back(yielded->front());
    }
    return bindArray(generate, elements);
  }

  LogicalResult resolve(IfOp branch) {
    const bool isTrue = getInteger(branch.getCondition()) != 0;
    const auto yielded =
        run((isTrue ? branch.getThenRegion() : branch.getElseRegion()).front(), {});
    return failed(yielded) ? failure() : bind(branch, *yielded);
  }

  LogicalResult resolve(IndexOp op) {
    const auto getWide = [&](Value value) {
      return DoubtedInteger{APInt(64, getInteger(value), true), getDoubt(value)};
    };
    const DoubtedInteger lhs = getWide(op.getLhs());
    const DoubtedInteger rhs = getWide(op.getRhs());
    llvm::Expected<APInt> result = evaluateIndex(op.getKind(), lhs.value, rhs.value);
    if (!result)
      return emitError(op.getLoc(), toString(result.takeError()));
    if (!result->isSignedIntN(64))
      return emitError(op.getLoc(), "an integer that depends on a loop or a parameter must fit 64 "
                                    "bits with its sign; use a bit vector");
    const Doubt doubt =
        getStatedDoubt(op).value_or(doubtResult(op.getLoc(), op.getKind(), lhs, rhs));
    return bind(op, getIndex(result->getSExtValue(), op.getLoc(), doubt));
  }

  LogicalResult resolve(FromIndexOp op) {
    const int64_t value = getInteger(op.getInput());
    const unsigned width = op.getType().getIntOrFloatBitWidth();
    if (value < 0 || !llvm::isUIntN(width, value))
      return emitError(op.getLoc()) << value << " does not fit bits<" << width << ">";
    return bind(op, getConstant(IntegerAttr::get(op.getType(), APInt(width, value)), op.getLoc()));
  }

  /// Only for arrays of integers.
  LogicalResult resolve(ExtractOp op) {
    auto array = copies.lookup(op.getSource()).getDefiningOp<ArrayOp>();
    if (!array)
      return emitError(op.getLoc(), "this depends on an array of integers that is not a constant");
    const int64_t offset = getInteger(op.getOffset());
    const int64_t count = countItemsIn(array.getType(), op.getType());
    if (failed(checkBounds(op.getLoc(), array.getType(), offset, count)))
      return failure();
    const ValueRange items = array.getElements().slice(offset, count);
    if (op.getType() == getItemType(array.getType()))
      return bind(op, items);
    spent += count;
    return bindArray(op, items);
  }

  LogicalResult checkGrowth(Operation *loop, uint64_t trips) const {
    if (countLeastOperations(loop->getRegion(0).front(), trips) > kMaxOperations - spent)
      return refuseGrowth(loop->getLoc(), "unrolling this loop");
    return success();
  }

  LogicalResult spend(Operation &op) {
    spent += isa<ArrayOp>(op) ? op.getNumOperands() : 1;
    return spent > kMaxOperations ? refuseGrowth(op.getLoc(), "unrolling this") : success();
  }

  LogicalResult bind(Operation *op, ValueRange results) {
    copies.map(op->getResults(), results);
    return success();
  }

  LogicalResult bindArray(Operation *op, ValueRange elements) {
    const Type type = op->getResult(0).getType();
    if (isRehearsal && !holdsIntegers(type))
      return bind(op, op->getResults());
    const Value array = ArrayOp::create(builder, op->getLoc(), type, elements);
    for (const Value element : holdsIntegers(type) ? elements : ValueRange())
      if (const Doubt doubt = doubts.lookup(element))
        doubts.try_emplace(array, doubt);
    return bind(op, array);
  }

  Doubt getDoubt(Value value) const { return doubts.lookup(copies.lookup(value)); }

  SmallVector<Value> getCopies(ValueRange values) const {
    return llvm::to_vector(
        llvm::map_range(values, [&](Value value) { return copies.lookup(value); }));
  }

  /// Requires a value whose copy is a constant.
  int64_t getInteger(Value value) const {
    return copies.lookup(value).getDefiningOp<ConstantOp>().getValueAttr().getInt();
  }

  Value getIndex(int64_t value, Location loc, Doubt doubt = {}) {
    return getConstant(builder.getIndexAttr(value), loc, doubt);
  }

  Value getConstant(IntegerAttr value, Location loc, Doubt doubt = {}) {
    Value &constant = constants[{value, doubt ? doubt.origin : LocationAttr()}];
    if (!constant)
      constant = ConstantOp::create(builder, loc, value);
    if (doubt)
      doubts[constant] = doubt;
    return constant;
  }

  OpBuilder builder;
  bool isRehearsal;
  IRMapping copies;
  /// By their values, and the origins of their doubts.
  DenseMap<std::pair<Attribute, Attribute>, Value> constants;
  DenseMap<Value, Doubt>
      doubts; ///< The doubts of the copies of ints, and of arrays that hold such a one.
  uint64_t spent = 0;
};

void removeUnusedIntegers(Block &block) {
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(block)))
    if (isa<ConstantOp, ArrayOp>(op) && op.use_empty() && holdsIntegers(op.getResult(0).getType()))
      op.erase();
}

LogicalResult rehearse(Block &body) {
  Block integers;
  return Unroller(body.getParent()->getContext(), integers, /*isRehearsal=*/true)
      .run(body, body.getArguments());
}

LogicalResult unroll(func::FuncOp function) {
  if (failed(checkLeastSize(function.front())) || failed(rehearse(function.front())))
    return failure();
  Region rolled;
  rolled.takeBody(function.getBody());
  Block &body = *function.addEntryBlock();
  const FailureOr<SmallVector<Value>> results =
      Unroller(function.getContext(), body, /*isRehearsal=*/false)
          .run(rolled.front(), body.getArguments());
  if (failed(results))
    return failure();
  OpBuilder builder = OpBuilder::atBlockEnd(&body);
  func::ReturnOp::create(builder, rolled.front().getTerminator()->getLoc(), *results);
  removeUnusedIntegers(body);
  return success();
}

struct UnrollPass : impl::CircuitUnrollBase<UnrollPass> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (function.getBody().hasOneBlock() && llvm::any_of(function.front(), needsUnrolling) &&
          failed(unroll(function)))
        return signalPassFailure();
  }
};

} // namespace
} // namespace ringsmith
