#include "dialects/Circuit/CircuitOps.h"
#include "dialects/Circuit/Ports.h"
#include "frontend/bristol/Bristol.h"
#include "frontend/bristol/Header.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith {
namespace {

enum class GateKind { Xor, And, Or, Not, Copy, Constant, ManyAnds, Unknown };

GateKind getGateKind(StringRef name) {
  return llvm::StringSwitch<GateKind>(name)
      .CaseLower("xor", GateKind::Xor)
      .CaseLower("and", GateKind::And)
      .CaseLower("or", GateKind::Or)
      .CaseLower("inv", GateKind::Not)
      .CaseLower("not", GateKind::Not)
      .CaseLower("eqw", GateKind::Copy)
      .CaseLower("eq", GateKind::Constant)
      .CaseLower("mand", GateKind::ManyAnds)
      .Default(GateKind::Unknown);
}

class BristolReader {
public:
  explicit BristolReader(const Source &source)
      : lines(source), header(readBristolHeader(lines)), start(source.locate(1, 1)),
        builder(start.getContext()) {}

  OwningOpRef<ModuleOp> read() {
    OwningOpRef<ModuleOp> module = ModuleOp::create(start);
    setPorts(*module, makePorts("in", header.inputWidths), makePorts("out", header.outputWidths));
    builder.setInsertionPointToEnd(module->getBody());
    openMain();
    readGates();
    returnOutputs();
    return module;
  }

private:
  SmallVector<PortAttr> makePorts(StringRef prefix, ArrayRef<uint64_t> widths) {
    SmallVector<PortAttr> ports;
    for (const auto [index, width] : llvm::enumerate(widths))
      if (width != 0)
        ports.push_back(PortAttr::get(builder.getContext(), (prefix + Twine(index)).str(),
                                      builder.getIntegerType(width), false));
    return ports;
  }

  void openMain() {
    const SmallVector<Type> inputs(header.inputWires, builder.getI1Type());
    const SmallVector<Type> outputs(header.outputWires, builder.getI1Type());
    auto main =
        func::FuncOp::create(builder, start, kMainName, builder.getFunctionType(inputs, outputs));
    builder.setInsertionPointToEnd(main.addEntryBlock());
    for (const BlockArgument input : main.getArguments())
      wires[input.getArgNumber()] = input;
  }

  void readGates() {
    for (uint64_t gate = 0; gate < header.gates; ++gate) {
      if (!lines.next())
        fail(lines.locate(), "the file ends here, after ", gate, " of the ", header.gates,
             " gates that its header promises");
      readGate();
    }
    if (lines.next())
      fail(lines.locate(), "the header promises only ", header.gates, " gates");
  }

  /// A gate is: the numbers of operands and of results, the operands, the results, and its name.
  void readGate() {
    const uint64_t operands = lines.number(0, "the number of operands", kMaxOperations);
    const uint64_t results = lines.number(1, "the number of results", kMaxOperations);
    if (lines.size() != operands + results + 3)
      fail(lines.locate(), "expected ", operands + results, " wires and the name of a gate, got ",
           lines.size() - 2, " fields");
    const GateKind kind = checkGate(operands, results);

    // All operands are read first, as a result may overwrite one.
    SmallVector<Value> values;
    for (size_t index = 0; index < results; ++index)
      values.push_back(buildGate(kind, 2 + index, 2 + results + index));
    for (const auto [index, value] : llvm::enumerate(values))
      wires[readWireNumber(2 + operands + index)] = value;
  }

  GateKind checkGate(uint64_t operands, uint64_t results) {
    const size_t field = lines.size() - 1;
    const GateKind kind = getGateKind(lines[field]);
    if (kind == GateKind::Unknown)
      fail(lines.locate(field), "unknown gate '", lines[field],
           "'; the gates are XOR, AND, OR, INV, NOT, EQ, EQW and MAND");
    const bool isUnary =
        llvm::is_contained({GateKind::Not, GateKind::Copy, GateKind::Constant}, kind);
    const uint64_t dueResults = kind == GateKind::ManyAnds ? results : 1;
    const uint64_t dueOperands = isUnary ? 1 : 2 * dueResults;
    if (operands != dueOperands || results != dueResults)
      fail(lines.locate(), lines[field], " needs the counts '", dueOperands, " ", dueResults,
           "', got '", operands, " ", results, "'");
    return kind;
  }

  /// `first` and `second` are the fields of the operands.
  Value buildGate(GateKind kind, size_t first, size_t second) {
    const Location loc = lines.locate();
    if (kind == GateKind::Constant)
      return ConstantOp::create(builder, loc, lines.number(first, "a constant bit", 1) == 1);
    const auto invert = [&](Value value) -> Value { return NotOp::create(builder, loc, value); };
    const Value lhs = readWire(first);
    if (kind == GateKind::Copy || kind == GateKind::Not)
      return kind == GateKind::Not ? invert(lhs) : lhs;
    const Value rhs = readWire(second);
    if (kind == GateKind::Xor)
      return XorOp::create(builder, loc, lhs, rhs);
    if (kind != GateKind::Or)
      return AndOp::create(builder, loc, lhs, rhs);
    const Value notLhs = invert(lhs);
    return invert(AndOp::create(builder, loc, notLhs, invert(rhs)));
  }

  uint32_t readWireNumber(size_t field) {
    return lines.number(field, "a wire number", header.wires - 1);
  }

  Value readWire(size_t field) {
    const Value value = wires.lookup(readWireNumber(field));
    if (!value)
      fail(lines.locate(field), "wire ", lines[field], " is read before any gate writes it");
    return value;
  }

  void returnOutputs() {
    SmallVector<Value> outputs;
    for (uint64_t wire = header.wires - header.outputWires; wire < header.wires; ++wire) {
      outputs.push_back(wires.lookup(wire));
      if (!outputs.back())
        fail(start, "wire ", wire, " is an output, as it is among the last ", header.outputWires,
             " of ", header.wires, ", but no gate writes it");
    }
    func::ReturnOp::create(builder, start, outputs);
  }

  Lines lines;
  BristolHeader header;
  Location start;
  OpBuilder builder;
  DenseMap<uint32_t, Value> wires; ///< The latest value of each wire.
};

} // namespace

OwningOpRef<ModuleOp> readBristol(const Source &source) { return BristolReader(source).read(); }

} // namespace ringsmith
