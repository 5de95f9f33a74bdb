#include "passes/Circuit/ReadNumbers.h"

#include "dialects/Circuit/CircuitOps.h"
#include "dialects/Circuit/Numbers.h"
#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToFormula.h"
#include "passes/Circuit/Limits.h"
#include "passes/Circuit/Vectors.h"
#include "passes/Circuit/Wiring.h"
#include "passes/Model/numbers/Functions.h"
#include "runtime/common/netlist/NumberText.h"

#include "dialects/Circuit/LinearMaps.h"
#include "passes/Circuit/Layers.h"
#include "passes/Model/numbers/JoinTensors.h"
#include "runtime/common/netlist/Tensors.h"
#include "llvm/ADT/StringExtras.h"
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

Integer toInteger(const APInt &bits) {
  return Integer(llvm::toString(bits, 16, /*Signed=*/false), 16);
}

std::vector<Port> asNumbers(std::vector<Port> ports) {
  for (Port &port : ports)
    port = port.asNumber();
  return ports;
}

/// The port of each number or vector.
std::vector<const Port *> listElements(const std::vector<Port> &ports) {
  std::vector<const Port *> elements;
  for (const Port &port : ports)
    elements.insert(elements.end(), port.elements(), &port);
  return elements;
}

bool matchesPorts(TypeRange types, const std::vector<Port> &ports) {
  const std::vector<const Port *> all = listElements(ports);
  ArrayRef<const Port *> rest = all;
  for (const Type type : types) {
    const Type leaf = getLeafType(type);
    const auto count = static_cast<size_t>(circuit::countWires(type) / circuit::countWires(leaf));
    const auto suits = [&](const Port *port) {
      if (isBits(leaf))
        return port->notation == Notation{Notation::Kind::Bits, leaf.getIntOrFloatBitWidth()};
      return isNumbers(leaf) && isSameKind(port->number.value(), getNumberType(leaf));
    };
    if (count > rest.size() || !llvm::all_of(rest.take_front(count), suits))
      return false;
    rest = rest.drop_front(count);
  }
  return rest.empty();
}

uint32_t getPlaces(const Notation &notation) {
  return notation.kind == Notation::Kind::Decimal ? notation.digits : 0;
}

Notation getNotation(Type type) { return toNotation(cast<ScalarType>(getLeafType(type))); }

/// Whether it is a table of integers or decimals that is only looked up, and so needs no nodes.
bool isTable(Operation *op) {
  return isa_and_present<WeightsOp>(op) && llvm::all_of(op->getUsers(), llvm::IsaPred<PickOp>) &&
         getNumberType(op->getResult(0).getType()).kind == NumberType::Kind::Integer;
}

bool isWholeLayer(Operation *op, Tensors tensors) {
  return tensors == Tensors::Whole && isa<MatMulOp>(op) && isLayer(cast<MatMulOp>(op));
}

/// Whether it is weights that only whole layers take, and so needs no nodes.
bool isOfWholeLayers(Operation &op, Tensors tensors) {
  return isa<WeightsOp>(op) &&
         llvm::all_of(op.getUsers(), [&](Operation *user) { return isWholeLayer(user, tensors); });
}

/// The nodes that `NumberReader` makes of `op`.
int64_t countNodes(Operation &op, Tensors tensors) {
  if (auto linear = dyn_cast<LinearOp>(op); linear && tensors == Tensors::Apart)
    return 2 * countProducts(linear);
  if (isa<ArrayOp, ConcatOp, ExtractOp, InsertOp>(op))
    return 0;
  if (auto pick = dyn_cast<PickOp>(op))
    return circuit::countWires(pick.getSource().getType());
  if (isa<WeightsOp, ToNumberOp>(op) || llvm::any_of(op.getResultTypes(), isWires))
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

/// The operation that takes the circuit past its limit, or null.
Operation *findExcess(Block &block, int64_t inputs, Tensors tensors) {
  int64_t nodes = inputs;
  for (Operation &op : block.without_terminator()) {
    nodes += countNodes(op, tensors);
    if (nodes > kMaxOperations)
      return &op;
  }
  return nullptr;
}

class NumberReader {
public:
  NumberReader(WrittenFormula &written, bool isFlat, Tensors tensors)
      : written(written), isFlat(isFlat), tensors(tensors) {}

  LogicalResult run(Block &block) try {
    readInputs(block.getArguments());
    for (Operation &op : block.without_terminator())
      if (failed(readOperation(op)))
        return failure();
    readOutputs(*block.getTerminator());
    written.formula = std::move(built.formula);
    return success();
  } catch (const FormulaError &error) {
    return emitError(written.locations[error.origin], error.message);
  }

private:
  void locate(Location loc) {
    built.origin = written.locations.size();
    written.locations.push_back(loc);
  }

  /// A flat circuit counts in units of the last place already.
  [[nodiscard]] uint32_t placesOf(const Port &port) const {
    return isFlat || port.form ? 0 : getPlaces(port.notation);
  }

  void readInputs(ValueRange arguments) {
    const std::vector<const Port *> ports = listElements(written.inputs);
    std::vector<std::vector<NodeId>> numbers;
    for (const Value argument : arguments) {
      locate(argument.getLoc());
      const Type type = argument.getType();
      for (NodeId &id : numbers.emplace_back(circuit::countWires(type) /
                                             circuit::countWires(getLeafType(type)))) {
        const Port &port = *ports[built.formula.inputs];
        id = built.addInput(port.number.value(), placesOf(port));
      }
    }
    for (auto [argument, ids] : llvm::zip_equal(arguments, numbers)) {
      built.origin = built.formula.origins[ids.front()];
      define(argument, Nodes::of(isWires(argument.getType()) ? toBits(ids, argument.getType())
                                                             : std::move(ids)));
    }
  }

  /// The elements of a port get the same places.
  void readOutputs(Operation &ending) {
    locate(ending.getLoc());
    std::vector<NodeId> &outputs = built.formula.outputs;
    for (const Value value : ending.getOperands())
      llvm::append_range(outputs,
                         isWires(value.getType()) ? toIntegers(value, false) : join(value));
    MutableArrayRef<NodeId> rest = outputs;
    for (Port &port : written.outputs) {
      const MutableArrayRef<NodeId> own = rest.take_front(port.wires());
      rest = rest.drop_front(port.wires());
      uint32_t places = placesOf(port);
      for (const NodeId id : own)
        places = std::max(places, built.placesOf(id));
      if (places == 0)
        continue;
      if (port.form || port.notation.kind != Notation::Kind::Decimal)
        built.formula.fail(own.front(), "'" + port.name + "' is no decimal, but has places");
      port.notation.digits = places;
      for (NodeId &id : own)
        id = built.withPlaces(id, places);
    }
  }

  LogicalResult readOperation(Operation &op) {
    if (isTable(&op) || isOfWholeLayers(op, tensors))
      return success();
    locate(op.getLoc());
    FailureOr<Nodes> nodes =
        TypeSwitch<Operation *, FailureOr<Nodes>>(&op)
            .Case([&](ArrayOp) { return Nodes::of(join(op.getOperands())); })
            .Case<XorOp, AndOp, OrOp>([&](auto) { return readGate(op); })
            .Case<ConstantOp, WeightsOp, MatMulOp, ConvertOp, PowerOp, PickOp, ConcatOp, ExtractOp,
                  InsertOp, NotOp, WordOp, LookupOp, ShiftOp, CastOp, ToNumberOp, ToBitsOp,
                  LinearOp, ElementOp>([&](auto typed) { return read(typed); })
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
    const NodeId id = add(std::move(*node));
    return Nodes::of({built.withPlaces(id, getPlaces(getNotation(op.getResult(0).getType())))});
  }

  Nodes read(ConstantOp op) {
    if (!isBits(op.getType()))
      return Nodes::of({vectors.constant(op.getValueAttr().getInt())});
    return Nodes::of(
        toBits(vectors.constant(toInteger(op.getValueAttr().getValue())), op.getType()));
  }

  Nodes read(ConcatOp op) {
    return Nodes::of(join(isBits(op.getType()) ? llvm::to_vector(llvm::reverse(op.getParts()))
                                               : llvm::to_vector(op.getParts())));
  }

  Nodes readGate(Operation &gate) {
    std::vector<NodeId> bits = join(gate.getOperand(0));
    for (auto [bit, other] : llvm::zip_equal(bits, join(gate.getOperand(1))))
      bit = vectors.applyGate(&gate, bit, other);
    return Nodes::of(std::move(bits));
  }

  Nodes read(NotOp op) {
    std::vector<NodeId> bits = join(op.getInput());
    for (NodeId &bit : bits)
      bit = vectors.invert(bit);
    return Nodes::of(std::move(bits));
  }

  FailureOr<Nodes> read(WordOp op) {
    auto constant = op.getLhs().getDefiningOp<ConstantOp>();
    const bool inverts = op.getKind() == WordKind::Sub && constant && constant.isOne();
    if (op.getKind() <= WordKind::Sub && op.getType().isInteger(1) && !inverts)
      return LogicalResult(emitError(
          op.getLoc(), "a sum or difference of single bits wraps, as 1 + 1 is 0; beside numbers, "
                       "write '^' for that, or 'a as integer + b' to count"));
    const std::vector<NodeId> lhs = join(op.getLhs());
    return Nodes::of(vectors.applyWord(op, lhs, join(op.getRhs())));
  }

  Nodes read(LookupOp op) {
    std::vector<Number> table;
    for (const APInt &entry : op.getTable().getValues<APInt>())
      table.emplace_back(toInteger(entry));
    const NodeId index = toIntegers(op.getInput(), false).front();
    return Nodes::of(toBits(built.addEntry(index, std::move(table), 0), op.getType()));
  }

  FailureOr<Nodes> read(ShiftOp op) {
    std::vector<NodeId> bits = join(op.getInput());
    if (failed(shiftWires(op, bits, vectors.constant(0))))
      return failure();
    return Nodes::of(std::move(bits));
  }

  Nodes read(CastOp op) {
    std::vector<NodeId> bits = join(op.getInput());
    regroupWires(bits, op.getInput().getType(), op.getType());
    return Nodes::of(std::move(bits));
  }

  Nodes read(ToNumberOp op) { return Nodes::of(toIntegers(op.getInput(), op.getIsSigned())); }

  Nodes read(ToBitsOp op) {
    const uint32_t width = circuit::countWires(getLeafType(op.getType()));
    const NumberType type{NumberType::Kind::Integer, {0, (Integer(1) << width) - 1}, 0};
    const std::vector<NodeId> integers = join(op.getInput());
    for (const NodeId id : integers)
      if (!isFunction(built[id], Negative) && !isFunction(built[id], Zero))
        claim(id, type, {Notation::Kind::Bits, width});
    return Nodes::of(toBits(integers, op.getType()));
  }

  Nodes read(PickOp op) {
    const NodeId index = join(op.getPosition()).front();
    const size_t count = countItems(op.getSource().getType());
    std::vector<NodeId> picked(circuit::countWires(op.getType()));
    auto table = op.getSource().getDefiningOp<WeightsOp>();
    const Nodes items = isTable(table) ? Nodes() : take(op.getSource());
    for (auto [column, id] : llvm::enumerate(picked)) {
      Node element = makeFunction(Element, index);
      element.type = getNumberType(op.getType());
      std::vector<Number> entries;
      for (size_t at = column; at < count * picked.size(); at += picked.size())
        if (items.storage)
          element.operands.push_back(items.ids()[at]);
        else
          entries.push_back(parseExact(cast<StringAttr>(table.getValues()[at]).getValue()).value());
      id = items.storage
               ? add(std::move(element))
               : built.addEntry(index, std::move(entries), getPlaces(getNotation(op.getType())));
    }
    return Nodes::of(std::move(picked));
  }

  Nodes read(WeightsOp op) {
    const NumberType type = getNumberType(op.getType());
    const uint32_t places = getPlaces(getNotation(op.getType()));
    DenseMap<Attribute, NodeId> known;
    std::vector<NodeId> ids;
    for (const StringAttr text : op.getValues().getAsRange<StringAttr>()) {
      const auto [entry, isNew] = known.try_emplace(text);
      if (isNew)
        entry->second = built.withPlaces(
            add(makeSum(type, {}, {}, parseExact(text.getValue()).value())), places);
      ids.push_back(entry->second);
    }
    return Nodes::of(std::move(ids));
  }

  FailureOr<Nodes> read(LinearOp op) {
    if (tensors == Tensors::Whole)
      return readFlat(*op);
    std::vector<NodeId> sums;
    for (Node &sum : writeOut(toLinearMap(op), join(op.getInputs())))
      sums.push_back(add(std::move(sum)));
    return Nodes::of(std::move(sums));
  }

  FailureOr<Nodes> read(ElementOp op) {
    if (tensors == Tensors::Whole)
      return readFlat(*op);
    return Nodes::of({take(op.getTensor()).ids()[op.getPosition()]});
  }

  Nodes readLayer(MatMulOp op) {
    Node layer = makeNode(Kind::Linear, realType(), join(getLayerInput(op)));
    for (NodeId &operand : layer.operands)
      operand = widen(operand, realType());
    layer.map = std::make_shared<const LinearMap>(toLayerMap(op));
    if (!layer.map->isValid())
      throw FormulaError{built.origin, "a weight here is too large for a double"};
    std::vector<NodeId> elements(layer.map->outputs());
    const NodeId tensor = add(std::move(layer));
    for (auto [position, element] : llvm::enumerate(elements))
      element = add(makeElement(tensor, position));
    return Nodes::of(std::move(elements));
  }

  Nodes read(MatMulOp op) {
    if (isWholeLayer(op, tensors))
      return readLayer(op);
    const NumberType type = getNumberType(op.getType());
    const std::vector<NodeId> lhs = join(op.getLhs());
    const std::vector<NodeId> rhs = join(op.getRhs());
    const size_t inner = countItems(op.getRhs().getType());
    const size_t columns = rhs.size() / inner;
    std::vector<NodeId> totals(lhs.size() / inner * columns);
    if (const bool isLeft = op.getLhs().getDefiningOp<WeightsOp>() != nullptr;
        (isLeft || op.getRhs().getDefiningOp<WeightsOp>()) &&
        getNotationKind((isLeft ? op.getLhs() : op.getRhs()).getType()) != NotationKind::Decimal) {
      for (auto [at, total] : llvm::enumerate(totals)) {
        Node row = makeSum(type, {}, {}, 0);
        for (size_t step = 0; step < inner; ++step) {
          const NodeId left = lhs[at / columns * inner + step];
          const NodeId right = rhs[step * columns + at % columns];
          row.operands.push_back(isLeft ? right : left);
          row.coefficients.push_back(built[isLeft ? left : right].constant);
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
        id = claim(id, type, getNotation(op.getType()));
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
    return isSameKind(built[id].type, type) ? id : add(makeSum(type, {id}, {1}, 0));
  }

  /// Returns the value with the places of the type.
  NodeId claim(NodeId id, const NumberType &type, const Notation &notation) {
    if (built.placesOf(id) > getPlaces(notation))
      throw FormulaError{built.origin, "this has " + std::to_string(built.placesOf(id)) +
                                           " decimal places, and does not fit " +
                                           describe(type, notation)};
    id = built.withPlaces(id, getPlaces(notation));
    written.claims.push_back({id, type, built.origin, notation});
    return id;
  }

  /// The bits of integers that fit the vectors of `type`.
  std::vector<NodeId> toBits(ArrayRef<NodeId> integers, Type type) {
    std::vector<NodeId> bits;
    for (const NodeId id : integers)
      llvm::append_range(bits,
                         vectors.bitsOf(id, circuit::countWires(getLeafType(type)), /*fits=*/true));
    return bits;
  }

  std::vector<NodeId> toIntegers(Value value, bool isSigned) {
    const size_t width = circuit::countWires(getLeafType(value.getType()));
    const std::vector<NodeId> bits = join(value);
    std::vector<NodeId> integers;
    for (size_t first = 0; first < bits.size(); first += width)
      integers.push_back(vectors.integerOf(ArrayRef(bits).slice(first, width), isSigned));
    return integers;
  }

  NodeId add(Node node) { return built.add(std::move(node)); }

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

  WrittenFormula &written;
  bool isFlat;
  Tensors tensors;
  ScaledFormula built;
  Vectors vectors{built};
  DenseMap<Value, Live> live;
};

/// Tensors need secret rows of their own, and give reals. A tensor has one range, which holds 0, so
/// a declared range or a function's domain may need those of single elements.
bool suitsWholeTensors(ModuleOp module, const WrittenFormula &written) {
  const auto givesReals = [](const Port &port) { return isReal(port.number.value()); };
  const Formula &formula = written.formula;
  const std::vector<bool> isVariable =
      written.formula.spreadFrom(std::vector(formula.inputs, true));
  for (NodeId id = 0; id < formula.nodes.size(); ++id)
    if (isVariable[id] && hasDomain(formula.nodes[id]))
      return false;
  return written.formula.maxRows == 0 && getUniformPorts(module).empty() &&
         llvm::none_of(written.inputs, std::mem_fn(&Port::isPublic)) &&
         llvm::all_of(written.outputs, givesReals) && written.claims.empty() &&
         !findTensorMisuse(formula);
}

} // namespace

FailureOr<WrittenFormula> readNumbers(ModuleOp module) {
  auto main = module.lookupSymbol<func::FuncOp>(kMainName);
  if (!main || !main.getBody().hasOneBlock())
    return emitError(module.getLoc(), "a circuit needs a function @main of one block");
  WrittenFormula written;
  written.inputs = asNumbers(getInputPorts(module));
  written.outputs = asNumbers(getOutputPorts(module));
  if (!matchesPorts(main.getArgumentTypes(), written.inputs) ||
      !matchesPorts(main.getResultTypes(), written.outputs))
    return emitError(main.getLoc(), "@main must take and return the kinds of number that the "
                                    "module's ports have");
  Block &body = main.front();
  const bool isFlat = module->hasAttr(kFlatAttrName);
  const auto inputs = static_cast<int64_t>(countPortWires(getInputPorts(module)));
  const auto read = [&, blank = written](Tensors tensors) {
    if (Operation *excess = findExcess(body, inputs, tensors))
      return refuseGrowth(excess->getLoc(), "splitting this into numbers");
    written = blank;
    const LogicalResult result = NumberReader(written, isFlat, tensors).run(body);
    written.formula.maxRows = getMaxRows(module);
    return result;
  };
  const auto decided = module->getAttrOfType<BoolAttr>(kWholeTensorsAttrName);
  const bool hasChoice = !isFlat && !(decided && decided.getValue()) && mayTakeTensorsApart(body);
  const bool staysWhole = !hasChoice || (!decided && favoursWholeTensors(body));
  if (failed(read(staysWhole ? Tensors::Whole : Tensors::Apart)))
    return failure();
  if (!hasChoice || !staysWhole)
    return written;
  // What is too large to take apart stays whole, and is refused if it breaks the rules for that.
  if (suitsWholeTensors(module, written) || findExcess(body, inputs, Tensors::Apart) != nullptr)
    written.hasLooseElements = true;
  else if (failed(read(Tensors::Apart)))
    return failure();
  return written;
}

} // namespace ringsmith
