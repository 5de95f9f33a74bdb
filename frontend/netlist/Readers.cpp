// From a draft to the circuit dialect.
#include "frontend/netlist/Readers.h"

#include "dialects/Circuit/CircuitOps.h"
#include "dialects/Circuit/Ports.h"
#include "frontend/bristol/Bristol.h"
#include "frontend/netlist/Draft.h"
#include "frontend/verilog/Verilog.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith {
namespace {

static_assert(kMaxPins == kMaxWires && kMaxGates == kMaxOperations &&
              kMaxIndexBits == kMaxTableInputs);

/// A name such as `a[3]`. Any other is all base.
struct Subscripted {
  StringRef base;
  std::optional<uint32_t> index;

  explicit Subscripted(StringRef name) : base(name) {
    auto [head, tail] = name.rsplit('[');
    if (uint32_t value = 0;
        !head.empty() && tail.consume_back("]") && !tail.getAsInteger(10, value)) {
      base = head;
      index = value;
    }
  }
};

/// Ports keep the file's order of wires, so a vector is a run of rising subscripts.
SmallVector<PortAttr> groupPorts(ArrayRef<Draft::Pin> pins, const Places &places, Builder builder) {
  llvm::StringMap<size_t> sizes;
  for (const Draft::Pin &pin : pins)
    ++sizes[Subscripted(pin.name).base];
  SmallVector<PortAttr> ports;
  llvm::StringSet<> names;
  while (!pins.empty()) {
    const Subscripted first(pins.front().name);
    const size_t size = sizes[first.base];
    size_t run = 0;
    for (; first.index && run < std::min(size, pins.size()); ++run)
      if (const Subscripted next(pins[run].name);
          next.base != first.base || next.index != *first.index + run)
        break;
    const bool isVector = run == size && (size > 1 || (size == 1 && first.index == 0U));
    if (!isVector) {
      sizes[first.base] = 0; // Nor can the rest of these wires be one.
      run = 1;
    }
    const StringRef name = isVector ? first.base : StringRef(pins.front().name);
    if (!names.insert(name).second)
      fail(places(pins.front().token), "two ports are named '", name, "'");
    ports.push_back(PortAttr::get(builder.getContext(), name, builder.getIntegerType(run), false));
    pins = pins.drop_front(run);
  }
  return ports;
}

Value emitLookup(OpBuilder &builder, Location loc, ArrayRef<APInt> entries, ValueRange index) {
  const Type entry = builder.getIntegerType(entries.front().getBitWidth());
  const Value input = ConcatOp::create(builder, loc, builder.getIntegerType(index.size()),
                                       llvm::to_vector(llvm::reverse(index)));
  const auto table =
      DenseElementsAttr::get(RankedTensorType::get({std::ssize(entries)}, entry), entries);
  return LookupOp::create(builder, loc, entry, input, cast<DenseIntElementsAttr>(table));
}

void emitGates(const Draft &draft, func::FuncOp main) {
  using Kind = Draft::Kind;
  OpBuilder builder = OpBuilder::atBlockEnd(main.addEntryBlock());
  std::vector<Draft::Literal> resolved(draft.nodes.size()); // With copies looked through.
  std::vector<Value> values(2 * draft.nodes.size());
  std::vector<Value> lookups(draft.tables.size());
  const auto resolve = [&](Draft::Literal literal) {
    return resolved[literal / 2] ^ (literal & 1);
  };
  const auto valueOf = [&](Draft::Literal written, Location loc) {
    const Draft::Literal literal = resolve(written);
    if (!values[literal] && literal < 2)
      values[literal] = ConstantOp::create(builder, loc, literal == 1);
    else if (!values[literal])
      values[literal] = NotOp::create(builder, loc, values[literal ^ 1]);
    return values[literal];
  };

  for (const auto [pin, argument] : llvm::zip_equal(draft.inputs, main.getArguments()))
    values[pin.wire] = argument;
  for (const uint32_t index : draft.order()) {
    const Draft::Node &node = draft.nodes[index];
    if (node.kind != Kind::Zero)
      resolved[index] = node.kind == Kind::Copy ? resolve(node.lhs) : 2 * index;
    if (node.kind <= Kind::Copy)
      continue;
    const Location loc = (*draft.places)(node.token);
    if (node.kind == Kind::Lookup) {
      const Draft::Table &table = draft.tables[node.lhs];
      if (!lookups[node.lhs])
        lookups[node.lhs] = emitLookup(builder, loc, table.entries,
                                       llvm::map_to_vector(table.index, [&](Draft::Literal bit) {
                                         return valueOf(bit, loc);
                                       }));
      values[2 * index] =
          ExtractOp::create(builder, loc, builder.getI1Type(), lookups[node.lhs],
                            ConstantOp::create(builder, loc, builder.getIndexAttr(node.rhs)));
      continue;
    }
    const Value lhs = valueOf(node.lhs, loc);
    const Value rhs = valueOf(node.rhs, loc);
    values[2 * index] = node.kind == Kind::And ? Value(AndOp::create(builder, loc, lhs, rhs))
                                               : Value(XorOp::create(builder, loc, lhs, rhs));
  }
  SmallVector<Value> outputs;
  for (const Draft::Pin &pin : draft.outputs)
    outputs.push_back(valueOf(pin.wire, (*draft.places)(pin.token)));
  func::ReturnOp::create(builder, main.getLoc(), outputs);
}

Draft parse(llvm::SourceMgr &sources, const Source &source, Places &places, Format format,
            const ReadOptions &options) {
  switch (format) {
  case Format::Aiger:
    return parseAiger(source, places);
  case Format::Bench:
    return parseBench(source, places);
  case Format::Blif:
    return parseBlif(source, places);
  case Format::Eqn:
    return parseEqn(source, places);
  case Format::Pla:
    return parsePla(source, places);
  case Format::Verilog:
    return parseVerilog(sources, source, places, options);
  default:
    return parseSlp(source, places);
  }
}

} // namespace

OwningOpRef<ModuleOp> readNetlist(llvm::SourceMgr &sources, const Source &source, Format format,
                                  const ReadOptions &options) {
  if (format == Format::Bristol)
    return readBristol(source);
  Places places(source);
  const Draft draft = parse(sources, source, places, format, options);
  const Location start = source.locate(1, 1);
  if (draft.outputs.empty())
    fail(start, "the circuit has no outputs");
  if (draft.inputs.empty())
    fail(start, "the circuit has no inputs");

  OwningOpRef<ModuleOp> module = ModuleOp::create(start);
  OpBuilder builder = OpBuilder::atBlockEnd(module->getBody());
  const SmallVector<PortAttr> inputPorts = groupPorts(draft.inputs, places, builder);
  setPorts(*module, inputPorts, groupPorts(draft.outputs, places, builder));
  const SmallVector<Type> inputs(draft.inputs.size(), builder.getI1Type());
  const SmallVector<Type> outputs(draft.outputs.size(), builder.getI1Type());
  emitGates(draft, func::FuncOp::create(builder, start, kMainName,
                                        builder.getFunctionType(inputs, outputs)));
  return module;
}

} // namespace ringsmith
