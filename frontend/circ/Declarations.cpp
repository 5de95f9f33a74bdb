#include "frontend/circ/Declarations.h"

#include "dialects/Circuit/Ports.h"
#include "frontend/circ/Operators.h"
#include "frontend/circ/Statements.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith::circ {
namespace {

using Context = ExpressionLowering::Context;

/// Keeps @main for the circuit.
std::string getSymbolName(const ast::Name &name) {
  return name.text == kMainName ? name.text + "_" : name.text;
}

Term readReplacement(Emitter &emitter, Location loc, StringRef name, StringRef text, Type type) {
  if (isa<ArrayType>(type))
    fail(loc, "cannot define ", name, ": it is an array, and -D takes one integer");
  StringRef digits = text;
  const bool isNegative = digits.consume_front("-");
  try {
    const APInt value = ast::makeInteger({}, digits).value;
    return emitter.convert(loc, Term::ofInteger(loc.getContext(), isNegative ? -value : value),
                           type);
  } catch (const ast::SyntaxError &error) {
    fail(loc, "cannot define ", name, ": ", error.message);
  }
}

void checkSecrecy(const FileContext &file, const ast::Port &port, bool isCircuitInput) {
  const Location loc = file.locate(port.name.place);
  if (isCircuitInput && port.secrecy == ast::Secrecy::Unstated)
    fail(loc, "write 'secret' or 'public' before the input '", port.name.text, "'");
  if (!isCircuitInput && port.secrecy != ast::Secrecy::Unstated)
    fail(loc, "only the inputs of a circuit are 'secret' or 'public'");
}

SmallVector<PortAttr> makePorts(const FileContext &file, ArrayRef<ast::Port> ports,
                                TypeRange types) {
  Scope names;
  SmallVector<PortAttr> attributes;
  int64_t wires = 0;
  for (const auto [port, type] : llvm::zip_equal(ports, types)) {
    const Location loc = file.locate(port.name.place);
    if (port.name.text.empty())
      fail(loc, "the outputs of a circuit need names, as in '-> (y: ", spell(type), ")'");
    if (!isWires(type))
      fail(loc, "a port is a bit vector or an array of them, not ", spell(type));
    wires += circuit::countWires(type);
    if (wires > kMaxWires)
      fail(loc, "a circuit has at most ", kMaxWires, " input bits, and as many output bits");
    names.declare(loc, port.name.text, {loc, type});
    attributes.push_back(PortAttr::get(loc.getContext(), port.name.text, type,
                                       port.secrecy == ast::Secrecy::Public));
  }
  return attributes;
}

} // namespace

Symbol lowerTypeAlias(const FileContext &file, const ast::TypeAlias &alias) {
  const Location loc = file.locate(alias.name.place);
  Scope locals(&file.scope);
  Emitter emitter(loc);
  return {
      loc,
      ExpressionLowering(file.source, locals, emitter, Context::Constant).lowerType(alias.type)};
}

Symbol lowerConstant(const FileContext &file, const ast::Constant &constant,
                     const std::string *replacement) {
  const Location loc = file.locate(constant.name.place);
  Scope locals(&file.scope);
  Emitter emitter(loc);
  ExpressionLowering expressions(file.source, locals, emitter, Context::Constant);
  Term term =
      constant.type
          ? expressions.lowerAs(constant.value, expressions.lowerType(*constant.type), "a constant")
          : expressions.lower(constant.value);
  requireUnsigned(loc, term, "a constant");
  if (replacement)
    term = readReplacement(emitter, loc, constant.name.text, *replacement, term.type);
  if (term.constant)
    return {loc, term};
  return {loc, ComputedConstant{
                   emitter.finish(loc, term, getSymbolName(constant.name), file.functions)}};
}

Symbol lowerFunction(const FileContext &file, const ast::Function &function, bool isMain) {
  const Location loc = file.locate(function.name.place);
  Scope locals(&file.scope);
  Emitter emitter(loc);
  ExpressionLowering expressions(file.source, locals, emitter, Context::Function);

  SmallVector<Type> parameters;
  for (const ast::Port &port : function.parameters) {
    checkSecrecy(file, port, function.isCircuit);
    parameters.push_back(expressions.lowerType(port.type));
    const Location declared = file.locate(port.name.place);
    locals.declare(declared, port.name.text,
                   {declared, emitter.addParameter(declared, parameters.back())});
  }
  SmallVector<Type> results;
  for (const ast::Port &port : function.results) {
    checkSecrecy(file, port, false);
    results.push_back(expressions.lowerType(port.type));
  }
  if (function.isCircuit) {
    if (parameters.empty())
      fail(loc, "a circuit needs at least one input");
    const SmallVector<PortAttr> inputs = makePorts(file, function.parameters, parameters);
    const SmallVector<PortAttr> outputs = makePorts(file, function.results, results);
    if (isMain)
      setPorts(cast<ModuleOp>(file.functions.getOp()), inputs, outputs);
  }

  const SmallVector<Term> returned = lowerBody(function, results, locals, emitter, expressions);
  func::FuncOp op =
      emitter.finish(file.locate(function.body.statements.back().place), returned,
                     isMain ? kMainName.str() : getSymbolName(function.name), file.functions);
  if (isMain)
    op.setPublic();
  return {loc, op};
}

Symbol wrapNetlist(const FileContext &file, const ast::Name &name, ModuleOp netlist) {
  const Location loc = file.locate(name.place);
  auto gates = netlist.lookupSymbol<func::FuncOp>(kMainName);
  gates->remove();
  gates.setSymName(name.text + ".gates");
  gates.setPrivate();
  file.functions.insert(gates);

  Emitter emitter(loc);
  SmallVector<Value> inputs;
  for (const Port &port : getInputPorts(netlist)) {
    const Term vector = emitter.addParameter(loc, getBitsType(loc, port.width));
    for (uint32_t bit = 0; bit < port.width; ++bit)
      inputs.push_back(
          extractPart(emitter, loc, vector, {emitter.integer(bit), std::nullopt}).value);
  }
  ValueRange outputs = func::CallOp::create(emitter.getBuilder(), loc, gates, inputs).getResults();
  SmallVector<Term> results;
  for (const Port &port : getOutputPorts(netlist)) {
    const auto highestFirst = llvm::to_vector(llvm::reverse(outputs.take_front(port.width)));
    results.push_back(emitter.create<ConcatOp>(loc, getBitsType(loc, port.width), highestFirst));
    outputs = outputs.drop_front(port.width);
  }
  return {loc, emitter.finish(loc, results, getSymbolName(name), file.functions)};
}

} // namespace ringsmith::circ
