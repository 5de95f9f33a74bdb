#include "dialects/Circuit/CircuitOps.h"
#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToFormula.h"
#include "passes/Circuit/ExpandWords.h"
#include "passes/Circuit/Limits.h"
#include "passes/Circuit/Passes.h"
#include "passes/Circuit/Wiring.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith {

#define GEN_PASS_DEF_CIRCUITSPLITWIRES
#include "passes/Circuit/Passes.h.inc"

namespace {

/// Wiring makes no gates, but takes time and memory all the same.
constexpr int64_t kMaxWiresMoved = int64_t{1} << 29;

/// Appends single-bit gates to a block, except those that a constant operand decides.
class BitGates {
public:
  /// A rehearsal only counts them: one argument stands for every bit that is not a constant.
  BitGates(Block &block, Location loc, bool isRehearsal) : block(block), builder(loc.getContext()) {
    builder.setInsertionPointToEnd(&block);
    zero = ConstantOp::create(builder, loc, false);
    one = ConstantOp::create(builder, loc, true);
    if (isRehearsal)
      anyBit = block.addArgument(builder.getI1Type(), loc);
  }

  Value addInput(Location loc) {
    return anyBit ? anyBit : block.addArgument(builder.getI1Type(), loc);
  }

  [[nodiscard]] Value constant(bool bit) const { return bit ? one : zero; }
  [[nodiscard]] int64_t size() const { return gates; }

  Value invert(Location loc, Value input) {
    return isConstant(input) ? constant(input == zero) : create<NotOp>(loc, input);
  }

  Value add(Location loc, Value lhs, Value rhs) {
    if (isConstant(lhs))
      std::swap(lhs, rhs);
    if (!isConstant(rhs))
      return create<XorOp>(loc, lhs, rhs);
    return rhs == one ? invert(loc, lhs) : lhs;
  }

  Value multiply(Location loc, Value lhs, Value rhs) {
    if (isConstant(lhs))
      std::swap(lhs, rhs);
    if (!isConstant(rhs))
      return create<AndOp>(loc, lhs, rhs);
    return rhs == one ? lhs : zero;
  }

  Value combine(XorOp op, Value lhs, Value rhs) { return add(op.getLoc(), lhs, rhs); }

  Value combine(AndOp op, Value lhs, Value rhs) { return multiply(op.getLoc(), lhs, rhs); }

  Value combine(OrOp op, Value lhs, Value rhs) {
    const Value notLhs = invert(op.getLoc(), lhs);
    return invert(op.getLoc(), multiply(op.getLoc(), notLhs, invert(op.getLoc(), rhs)));
  }

  void finish(Location loc, ValueRange results) {
    if (anyBit)
      return;
    func::ReturnOp::create(builder, loc, results);
    for (const Value bit : {zero, one})
      if (bit.use_empty())
        bit.getDefiningOp()->erase();
  }

private:
  [[nodiscard]] bool isConstant(Value bit) const { return bit == zero || bit == one; }

  template <typename Gate, typename... Operands>
  Value create(Location loc, Operands... operands) {
    ++gates;
    return anyBit ? anyBit : Gate::create(builder, loc, operands...);
  }

  Block &block;
  OpBuilder builder;
  Value zero;
  Value one;
  Value anyBit; ///< Null unless this is a rehearsal.
  int64_t gates = 0;
};

/// Rewrites one block into another, keeping the bits of each value until its last use.
class Splitter {
public:
  Splitter(Block &target, Location loc, WordExpansions &words, bool isRehearsal)
      : gates(target, loc, isRehearsal), words(words) {}

  LogicalResult run(Block &source) {
    for (const BlockArgument argument : source.getArguments()) {
      Wires wires(countWires(argument.getType()));
      for (Value &wire : wires)
        wire = gates.addInput(argument.getLoc());
      define(argument, std::move(wires));
    }
    for (Operation &op : source.without_terminator())
      if (failed(splitOperation(op)))
        return failure();
    Operation *terminator = source.getTerminator();
    gates.finish(terminator->getLoc(), join(terminator->getOperands()));
    return success();
  }

private:
  LogicalResult splitOperation(Operation &op) {
    if (isa<ConstantOp, ArrayOp>(op) && !isWires(op.getResult(0).getType()))
      return success();
    for (const Value operand : op.getOperands())
      if (operand.getType().isIndex() && !getConstantIndex(operand))
        return refuse(&op);
    FailureOr<Wires> wires =
        TypeSwitch<Operation *, FailureOr<Wires>>(&op)
            .Case<XorOp, AndOp, OrOp>([&](auto gate) { return splitGate(gate); })
            .Case<ConstantOp, NotOp, WordOp, ArrayOp, ConcatOp, ExtractOp, InsertOp, ShiftOp,
                  CastOp>([&](auto typed) { return split(typed); })
            .Default(refuse);
    if (failed(wires))
      return failure();
    define(op.getResult(0), std::move(*wires));
    if (gates.size() > kMaxOperations)
      return refuseGrowth(op.getLoc(), "splitting this into bits");
    if (moved > kMaxWiresMoved)
      return emitError(op.getLoc()) << "the circuit moves more than " << kMaxWiresMoved << " wires";
    return success();
  }

  static LogicalResult refuse(Operation *op) {
    return emitError(op->getLoc()) << "cannot split '" << op->getName()
                                   << "' into bits; inline, unroll and synthesize tables first";
  }

  template <typename Gate>
  Wires splitGate(Gate gate) {
    Wires wires = take(gate.getLhs());
    const Wires others = take(gate.getRhs());
    for (auto [wire, other] : llvm::zip_equal(wires, others))
      wire = gates.combine(gate, wire, other);
    return wires;
  }

  Wires split(ConstantOp op) {
    const APInt value = op.getValueAttr().getValue();
    Wires wires;
    for (unsigned bit = 0; bit < value.getBitWidth(); ++bit)
      wires.push_back(gates.constant(value[bit]));
    moved += std::ssize(wires);
    return wires;
  }

  Wires split(NotOp op) {
    Wires wires = take(op.getInput());
    for (Value &wire : wires)
      wire = gates.invert(op.getLoc(), wire);
    return wires;
  }

  Wires split(WordOp op) {
    const Netlist &netlist = words.of(op);
    const Location loc = op.getLoc();
    Wires values{gates.constant(false), {}}; // By literal.
    for (const Value input : join(op.getOperands()))
      values.insert(values.end(), {input, {}});
    const auto valueOf = [&](Netlist::Literal literal) {
      return values[literal] ? values[literal]
                             : values[literal] = gates.invert(loc, values[literal ^ 1]);
    };
    for (const Netlist::Gate &gate : netlist.gates) {
      const Value lhs = valueOf(gate.lhs);
      const Value rhs = valueOf(gate.rhs);
      values.insert(values.end(), {gate.kind == Netlist::Kind::And ? gates.multiply(loc, lhs, rhs)
                                                                   : gates.add(loc, lhs, rhs),
                                   {}});
    }
    Wires wires(netlist.outputs.size());
    for (size_t bit = wires.size(); bit-- > 0;)
      wires[bit] = valueOf(netlist.outputs[bit]);
    return wires;
  }

  Wires split(ArrayOp op) { return join(op.getElements()); }

  Wires split(ConcatOp op) {
    return isBits(op.getType()) ? join(llvm::reverse(op.getParts())) : join(op.getParts());
  }

  FailureOr<Wires> split(ExtractOp op) {
    if (!isWires(op.getType()))
      return refuse(op);
    const FailureOr<int64_t> first = findPart(op, op.getSource(), op.getOffset(), op.getType());
    if (failed(first))
      return failure();
    const auto begin = live[op.getSource()].wires.begin() + *first;
    Wires wires(begin, begin + countWires(op.getType()));
    release(op.getSource());
    moved += std::ssize(wires);
    return wires;
  }

  FailureOr<Wires> split(InsertOp op) {
    const FailureOr<int64_t> first =
        findPart(op, op.getSource(), op.getOffset(), op.getPart().getType());
    if (failed(first))
      return failure();
    Wires wires = take(op.getSource(), /*inPlace=*/true);
    llvm::copy(take(op.getPart()), wires.begin() + *first);
    return wires;
  }

  FailureOr<Wires> split(ShiftOp op) {
    Wires wires = take(op.getInput());
    if (failed(shiftWires(op, wires, gates.constant(false))))
      return failure();
    return wires;
  }

  Wires split(CastOp op) {
    Wires wires = take(op.getInput());
    regroupWires(wires, op.getInput().getType(), op.getType());
    return wires;
  }

  template <typename Range>
  Wires join(const Range &values) {
    Wires wires;
    for (const Value value : values)
      llvm::append_range(wires, take(value));
    return wires;
  }

  void define(Value value, Wires wires) {
    if (!value.use_empty())
      live[value] = {std::move(wires), value.getNumUses()};
  }

  /// The last use moves the wires, so a loop that updates an array in place takes linear time.
  Wires take(Value value, bool inPlace = false) {
    Live &entry = live[value];
    if (!inPlace || entry.uses > 1)
      moved += std::ssize(entry.wires);
    Wires wires = entry.uses == 1 ? std::move(entry.wires) : entry.wires;
    release(value);
    return wires;
  }

  void release(Value value) {
    if (--live[value].uses == 0)
      live.erase(value);
  }

  struct Live {
    Wires wires;
    unsigned uses = 0;
  };

  BitGates gates;
  WordExpansions &words;
  DenseMap<Value, Live> live;
  int64_t moved = 0;
};

bool isFlat(func::FuncOp function) {
  const auto isBit = [](Type type) { return type.isSignlessInteger(1); };
  return llvm::all_of(function.getArgumentTypes(), isBit) &&
         llvm::all_of(function.front().without_terminator(), [&](Operation &op) {
           return isa<XorOp, AndOp, NotOp, ConstantOp>(op) && isBit(op.getResult(0).getType());
         });
}

/// Refuses a circuit past the limits before its gates fill the memory.
LogicalResult countGates(func::FuncOp function, WordExpansions &words) {
  constexpr int64_t kMostGatesPerWire = 4;
  int64_t most = 0;
  for (Operation &op : function.front())
    if (auto word = dyn_cast<WordOp>(op))
      most += WordExpansions::mostGates(word);
    else if (op.getNumResults() == 1 && isWires(op.getResult(0).getType()))
      most += kMostGatesPerWire * countWires(op.getResult(0).getType());
  if (most <= kMaxOperations)
    return success();
  Block scratch;
  return Splitter(scratch, function.getLoc(), words, /*isRehearsal=*/true).run(function.front());
}

LogicalResult splitFunction(func::FuncOp function, Carries carries) {
  if (!function.getBody().hasOneBlock() || !llvm::all_of(function.getArgumentTypes(), isWires) ||
      !llvm::all_of(function.getResultTypes(), isWires))
    return emitError(function.getLoc(), "a circuit is one block that takes and returns only bit "
                                        "vectors and arrays of them");
  if (isFlat(function))
    return success();
  WordExpansions words(carries);
  if (failed(countGates(function, words)))
    return failure();
  Region whole;
  whole.takeBody(function.getBody());
  Block &body = function.getBody().emplaceBlock();
  if (failed(Splitter(body, function.getLoc(), words, /*isRehearsal=*/false).run(whole.front())))
    return failure();
  function.removeArgAttrsAttr();
  function.removeResAttrsAttr();
  function.setFunctionType(FunctionType::get(function.getContext(), body.getArgumentTypes(),
                                             body.getTerminator()->getOperandTypes()));
  return success();
}

struct SplitWiresPass : impl::CircuitSplitWiresBase<SplitWiresPass> {
  void runOnOperation() override {
    Carries carries = Carries::Prefix;
    if (getOperation()->removeAttr(kRippleAttrName))
      carries = Carries::Ripple;
    if (getOperation()->removeAttr(kCountersAttrName))
      carries = Carries::Counters;
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (!hasNumberValues(function) && failed(splitFunction(function, carries)))
        return signalPassFailure();
  }
};

} // namespace
} // namespace ringsmith
