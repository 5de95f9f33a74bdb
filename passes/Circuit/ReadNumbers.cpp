#include "passes/Circuit/ReadNumbers.h"

#include "dialects/Circuit/CircuitOps.h"
#include "dialects/Circuit/Numbers.h"
#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToFormula.h"
#include "passes/Circuit/Limits.h"
#include "passes/Circuit/Wiring.h"
#include "runtime/common/netlist/NumberText.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace ringsmith::circuit;
using namespace ringsmith::numbers;

namespace ringsmith {
namespace {

/// The nodes of a value. The parts of an array share its storage, so that `m[i][j]` copies nothing.
struct Nodes {
  std::shared_ptr<std::vector<NodeId>> storage;
  size_t first = 0;
  size_t count = 0;

  static Nodes of(std::vector<NodeId> ids) {
    const size_t count = ids.size();
    return {std::make_shared<std::vector<NodeId>>(std::move(ids)), 0, count};
  }
  [[nodiscard]] MutableArrayRef<NodeId> ids() const { return {storage->data() + first, count}; }
};

NumberType getNumberType(Type type) { return toNumberType(cast<ScalarType>(getLeafType(type))); }

/// One type for each wire.
std::vector<NumberType> getWireTypes(const std::vector<Port> &ports) {
  std::vector<NumberType> types;
  for (const Port &port : ports)
    types.insert(types.end(), port.wires(), port.number.value());
  return types;
}

bool matchesPorts(TypeRange types, ArrayRef<NumberType> wires) {
  for (const Type type : types) {
    const auto count = static_cast<size_t>(circuit::countWires(type));
    const NumberType number = getNumberType(type);
    if (count > wires.size() || !llvm::all_of(wires.take_front(count), [&](const NumberType &wire) {
          return isSameKind(wire, number);
        }))
      return false;
    wires = wires.drop_front(count);
  }
  return wires.empty();
}

/// The nodes that `NumberReader` makes of `op`.
int64_t countNodes(Operation &op) {
  if (isa<ArrayOp, ConcatOp, ExtractOp, InsertOp>(op))
    return 0;
  if (isa<WeightsOp>(op))
    return circuit::countWires(op.getResult(0).getType());
  if (auto product = dyn_cast<MatMulOp>(op))
    return circuit::countWires(product.getType()) *
           (2 * countItems(product.getRhs().getType()) - 1);
  const auto countWidened = [&](Type from) -> int64_t {
    auto number = dyn_cast<ScalarType>(getLeafType(from));
    const auto to = cast<ScalarType>(getLeafType(op.getResult(0).getType()));
    return (number ? number.getKind() : ScalarKind::Integer) == to.getKind()
               ? 0
               : circuit::countWires(from);
  };
  if (auto convert = dyn_cast<ConvertOp>(op))
    return countWidened(convert.getInput().getType());
  auto power = dyn_cast<PowerOp>(op);
  if (!power)
    return 1;
  const int64_t exponent = getConstantIndex(power.getExponent()).value_or(0);
  const uint64_t bits = llvm::AbsoluteValue(exponent);
  return countWidened(power.getBase().getType()) + 1 + llvm::bit_width(bits) +
         llvm::popcount(bits) + (exponent < 0 ? 1 : 0);
}

LogicalResult checkSize(Block &block, int64_t inputs) {
  int64_t nodes = inputs;
  for (Operation &op : block.without_terminator()) {
    nodes += countNodes(op);
    if (nodes > kMaxOperations)
      return refuseGrowth(op.getLoc(), "splitting this into numbers");
  }
  return success();
}

class NumberReader {
public:
  FailureOr<WrittenFormula> run(Block &block, ArrayRef<NumberType> inputs) {
    for (const BlockArgument argument : block.getArguments()) {
      written.locations.push_back(argument.getLoc());
      std::vector<NodeId> ids(circuit::countWires(argument.getType()));
      for (NodeId &id : ids)
        id = add(makeNode(Kind::Input, inputs[written.formula.inputs++]));
      define(argument, Nodes::of(std::move(ids)));
    }
    for (Operation &op : block.without_terminator())
      if (failed(readOperation(op)))
        return failure();
    written.formula.outputs = join(block.getTerminator()->getOperands());
    return std::move(written);
  }

private:
  LogicalResult readOperation(Operation &op) {
    if (llvm::any_of(op.getResultTypes(), isWires))
      return emitError(op.getLoc(), "this computes on bits, but a circuit has either bits or "
                                    "numbers, and its ports are numbers");
    written.locations.push_back(op.getLoc());
    FailureOr<Nodes> nodes =
        TypeSwitch<Operation *, FailureOr<Nodes>>(&op)
            .Case<ArrayOp, ConcatOp>([&](auto) { return Nodes::of(join(op.getOperands())); })
            .Case<ConstantOp, WeightsOp, MatMulOp, ConvertOp, PowerOp, ExtractOp, InsertOp>(
                [&](auto typed) { return read(typed); })
            .Default([&](Operation *) { return readFlat(op); });
    if (failed(nodes))
      return failure();
    define(op.getResult(0), std::move(*nodes));
    return success();
  }

  FailureOr<Nodes> readFlat(Operation &op) {
    std::optional<Node> node = toNode(&op);
    if (!node)
      return LogicalResult(emitError(op.getLoc()) << "cannot split '" << op.getName()
                                                  << "' into numbers; inline and unroll first");
    node->operands = join(op.getOperands());
    return Nodes::of({add(std::move(*node))});
  }

  Nodes read(ConstantOp op) {
    return Nodes::of({add(makeSum({}, {}, {}, op.getValueAttr().getInt()))});
  }

  Nodes read(WeightsOp op) {
    const NumberType type = getNumberType(op.getType());
    DenseMap<Attribute, NodeId> known;
    std::vector<NodeId> ids;
    for (const StringAttr text : op.getValues().getAsRange<StringAttr>()) {
      const auto [entry, isNew] = known.try_emplace(text);
      if (isNew)
        entry->second = add(makeSum(type, {}, {}, parseExact(text.getValue()).value()));
      ids.push_back(entry->second);
    }
    return Nodes::of(std::move(ids));
  }

  Nodes read(MatMulOp op) {
    const NumberType type = getNumberType(op.getType());
    const std::vector<NodeId> lhs = join(op.getLhs());
    const std::vector<NodeId> rhs = join(op.getRhs());
    const size_t inner = countItems(op.getRhs().getType());
    const size_t columns = rhs.size() / inner;
    std::vector<NodeId> totals(lhs.size() / inner * columns);
    if (const bool isLeft = op.getLhs().getDefiningOp<WeightsOp>() != nullptr;
        isLeft || op.getRhs().getDefiningOp<WeightsOp>()) {
      for (auto [at, total] : llvm::enumerate(totals)) {
        Node row = makeSum(type, {}, {}, 0);
        for (size_t step = 0; step < inner; ++step) {
          const NodeId left = lhs[at / columns * inner + step];
          const NodeId right = rhs[step * columns + at % columns];
          row.operands.push_back(isLeft ? right : left);
          row.coefficients.push_back(written.formula.nodes[isLeft ? left : right].constant);
        }
        // Even weights of 1 and -1 are constants, which a result's published range must not show.
        row.operands.push_back((isLeft ? lhs : rhs).front());
        row.coefficients.emplace_back(0);
        total = add(std::move(row));
      }
      return Nodes::of(std::move(totals));
    }
    std::vector<NodeId> terms(columns);
    for (size_t at = 0; at < lhs.size(); ++at) {
      const size_t step = at % inner;
      for (size_t column = 0; column < columns; ++column)
        terms[column] = add(makeNode(Kind::Product, type, {lhs[at], rhs[step * columns + column]}));
      for (auto [total, term] :
           llvm::zip(MutableArrayRef(totals).slice(at / inner * columns), terms))
        total = step == 0 ? term : add(makeSum(type, {total, term}, {1, 1}, 0));
    }
    return Nodes::of(std::move(totals));
  }

  Nodes read(ConvertOp op) {
    const NumberType type = getNumberType(op.getType());
    const bool claims = cast<ScalarType>(getLeafType(op.getType())).hasRange() && !isModular(type);
    std::vector<NodeId> ids = join(op.getInput());
    for (NodeId &id : ids) {
      id = widen(id, type);
      if (claims)
        written.claims.push_back({id, type, getOrigin()});
    }
    return Nodes::of(std::move(ids));
  }

  FailureOr<Nodes> read(PowerOp op) {
    const NumberType type = getNumberType(op.getType());
    const std::optional<int64_t> exponent = getConstantIndex(op.getExponent());
    if (!exponent)
      return LogicalResult(emitError(op.getLoc(), "this exponent is not a constant"));
    if (*exponent < 0 && type.kind == NumberType::Kind::Integer)
      return LogicalResult(
          emitError(op.getLoc(), "an integer has no negative powers; write 'x as real'"));
    NodeId square = widen(take(op.getBase()).ids().front(), type);
    NodeId power = add(makeSum(type, {}, {}, 1));
    // From the lowest bit up, the partial product is never deeper than the next square.
    for (uint64_t bits = llvm::AbsoluteValue(*exponent); bits != 0; bits /= 2) {
      if (bits % 2 != 0)
        power = add(makeNode(Kind::Product, type, {power, square}));
      square = add(makeNode(Kind::Product, type, {square, square}));
    }
    if (*exponent >= 0)
      return Nodes::of({power});
    Node reciprocal = makeNode(Kind::Function, type, {power});
    reciprocal.function = Formula::Function::Reciprocal;
    return Nodes::of({add(std::move(reciprocal))});
  }

  FailureOr<Nodes> read(ExtractOp op) {
    const FailureOr<int64_t> first = findPart(op, op.getSource(), op.getOffset(), op.getType());
    if (failed(first))
      return failure();
    Nodes part = take(op.getSource());
    part.first += *first;
    part.count = circuit::countWires(op.getType());
    // A single number would keep the array from being updated in place.
    return part.count == 1 ? Nodes::of(part.ids().vec()) : part;
  }

  FailureOr<Nodes> read(InsertOp op) {
    const FailureOr<int64_t> first =
        findPart(op, op.getSource(), op.getOffset(), op.getPart().getType());
    if (failed(first))
      return failure();
    const std::vector<NodeId> part = join(op.getPart());
    Nodes whole = take(op.getSource());
    if (whole.storage.use_count() > 1)
      whole = Nodes::of(whole.ids().vec());
    llvm::copy(part, whole.ids().begin() + *first);
    return whole;
  }

  NodeId widen(NodeId id, const NumberType &type) {
    return isSameKind(written.formula.nodes[id].type, type) ? id : add(makeSum(type, {id}, {1}, 0));
  }

  [[nodiscard]] Origin getOrigin() const { return written.locations.size() - 1; }
  NodeId add(Node node) { return written.formula.add(std::move(node), getOrigin()); }

  std::vector<NodeId> join(ValueRange values) {
    std::vector<NodeId> ids;
    for (const Value value : values)
      llvm::append_range(ids, take(value).ids());
    return ids;
  }

  void define(Value value, Nodes nodes) {
    if (!value.use_empty())
      live[value] = {std::move(nodes), value.getNumUses()};
  }

  Nodes take(Value value) {
    const auto entry = live.find(value);
    Nodes nodes = entry->second.nodes;
    if (--entry->second.uses == 0)
      live.erase(entry);
    return nodes;
  }

  struct Live {
    Nodes nodes;
    unsigned uses = 0;
  };

  WrittenFormula written;
  DenseMap<Value, Live> live;
};

} // namespace

FailureOr<WrittenFormula> readNumbers(ModuleOp module) {
  auto main = module.lookupSymbol<func::FuncOp>(kMainName);
  if (!main || !main.getBody().hasOneBlock())
    return emitError(module.getLoc(), "a circuit needs a function @main of one block");
  const std::vector<NumberType> inputs = getWireTypes(getInputPorts(module));
  if (!llvm::all_of(main.getArgumentTypes(), isNumbers) ||
      !llvm::all_of(main.getResultTypes(), isNumbers) ||
      !matchesPorts(main.getArgumentTypes(), inputs) ||
      !matchesPorts(main.getResultTypes(), getWireTypes(getOutputPorts(module))))
    return emitError(main.getLoc(), "@main must take and return the kinds of number that the "
                                    "module's ports have");
  if (failed(checkSize(main.front(), std::ssize(inputs))))
    return failure();
  FailureOr<WrittenFormula> written = NumberReader().run(main.front(), inputs);
  if (succeeded(written))
    written->formula.maxRows = getMaxRows(module);
  return written;
}

} // namespace ringsmith
