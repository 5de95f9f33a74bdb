#include "frontend/circ/Declarations.h"

#include "dialects/Circuit/Numbers.h"
#include "dialects/Circuit/Ports.h"
#include "frontend/circ/ElementRanges.h"
#include "frontend/circ/Operators.h"
#include "frontend/circ/Statements.h"
#include "frontend/circ/Text.h"
#include "frontend/circ/Weights.h"
#include "runtime/common/netlist/NumberText.h"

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
    fail(loc, "cannot define ", name, ": it is an array, and -D takes one number");
  const NotationKind notation = getNotationKind(type);
  if (notation != NotationKind::Plain && notation != NotationKind::Decimal)
    return emitter.convert(loc, makeText(loc.getContext(), text), type);
  if (auto number = dyn_cast<ScalarType>(type);
      number && (number.isReal() || notation == NotationKind::Decimal)) {
    const std::optional<Number> value = parseExact(text);
    if (!value)
      fail(loc, "cannot define ", name, ": '", text, "' is not a number such as 0.25 or 1e-3");
    return emitter.convert(
        loc, Term::ofNumber(getScalarType(loc.getContext(), ScalarKind::Real), *value), type);
  }
  StringRef digits = text;
  if (digits.contains('.') && parseExact(text))
    fail(loc, "cannot define ", name, ": it is an integer, and '", text,
         "' is not; write its value in the file with a point");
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
    fail(loc, "only the inputs of a circuit are 'secret', 'uniform' or 'public'");
}

/// The precision of a real output, and otherwise nothing.
std::string lowerPrecision(ExpressionLowering &expressions, const ast::Port &port, Type type,
                           bool isOutput) {
  const Location loc = expressions.locate(port.name.place);
  auto number = dyn_cast<ScalarType>(getLeafType(type));
  if (!isOutput || !number || !number.isReal()) {
    if (port.precision)
      fail(loc, "only a real output of a circuit has a precision");
    return "";
  }
  if (!port.precision)
    fail(loc, "a real output needs a precision, as in '", port.name.text, ": ", spell(type),
         " within 0.001'");
  const Number precision = expressions.lowerExact(*port.precision, ScalarKind::Real, "a precision");
  if (precision <= 0)
    fail(expressions.locate(port.precision->place), "a precision must be positive, not ",
         describe(precision));
  return formatExact(precision);
}

void checkPortType(Location loc, Type type, bool isOutput) {
  auto number = dyn_cast<ScalarType>(getLeafType(type));
  if (!isWires(type) && !(number && (isOutput || number.hasRange())))
    fail(loc,
         "a port is a bit vector, a number with a range such as int<0, 255> or real<-1, 1>, or an "
         "array of them, not ",
         spell(type));
}

SmallVector<PortAttr> makePorts(ExpressionLowering &expressions, ArrayRef<ast::Port> ports,
                                TypeRange types, bool areOutputs) {
  Scope names;
  SmallVector<PortAttr> attributes;
  int64_t wires = 0;
  for (const auto [port, type] : llvm::zip_equal(ports, types)) {
    const Location loc = expressions.locate(port.name.place);
    if (port.name.text.empty())
      fail(loc, "the outputs of a circuit need names, as in '-> (y: ", spell(type), ")'");
    checkPortType(loc, type, areOutputs);
    wires += circuit::countWires(type);
    if (wires > kMaxWires)
      fail(loc, "a circuit has at most ", kMaxWires,
           isNumbers(type) ? " input numbers, and as many output numbers"
                           : " input bits, and as many output bits");
    names.declare(loc, port.name.text, {loc, type});
    attributes.push_back(
        PortAttr::get(loc.getContext(), port.name.text, type, port.secrecy == ast::Secrecy::Public,
                      lowerPrecision(expressions, port, type, areOutputs), FormAttr()));
  }
  return attributes;
}

IntegerAttr lowerMaxRows(ExpressionLowering &expressions, const ast::Expr &count) {
  const Location loc = expressions.locate(count.place);
  const Term term = expressions.lower(count);
  const int64_t rows = requireConstant(loc, term, "the number of rows");
  if (term.doubt.cause == Doubt::Cause::Xor && failed(checkMeant(loc, term.doubt)))
    throw ReadFailure();
  if (rows < 1 || rows > kMaxRows)
    fail(loc, "a circuit sums over 1 to ", kMaxRows, " rows, not ", rows);
  return Builder(loc.getContext()).getI64IntegerAttr(rows);
}

/// Checks the ports of a circuit, and gives them to `module` unless that is null.
void declarePorts(ExpressionLowering &expressions, const ast::Function &circuit,
                  ArrayRef<ast::Port> ports, TypeRange parameters, MutableArrayRef<Type> results,
                  ModuleOp module) {
  if (parameters.empty())
    fail(expressions.locate(circuit.name.place), "a circuit needs at least one input");
  // No output is known at compile time, so `int` can only mean `integer` there.
  for (Type &type : results)
    if (getLeafType(type).isIndex())
      type = withLeafType(type, getScalarType(type.getContext(), ScalarKind::Integer));
  const SmallVector<PortAttr> inputs = makePorts(expressions, ports, parameters, false);
  const SmallVector<PortAttr> outputs =
      makePorts(expressions, circuit.results, ArrayRef<Type>(results), true);
  const IntegerAttr maxRows =
      circuit.maxRows ? lowerMaxRows(expressions, *circuit.maxRows) : nullptr;
  if (module)
    setPorts(module, inputs, outputs);
  SmallVector<StringRef> uniform;
  for (const ast::Port &port : ports)
    if (port.secrecy == ast::Secrecy::Uniform)
      uniform.push_back(port.name.text);
  if (maxRows && uniform.size() == ports.size())
    fail(expressions.locate(circuit.name.place),
         "a circuit with only uniform inputs has no rows to sum over");
  if (module && !uniform.empty())
    module->setAttr(kUniformAttrName, Builder(module).getStrArrayAttr(uniform));
  if (module && maxRows)
    module->setAttr(kMaxRowsAttrName, maxRows);
}

void refusePortDetails(ExpressionLowering &expressions, const ast::Function &function) {
  if (function.maxRows)
    fail(expressions.locate(function.maxRows->place), "only a circuit declares a number of rows");
  for (const ast::Port &port : llvm::concat<const ast::Port>(function.parameters, function.results))
    if (port.precision)
      fail(expressions.locate(port.name.place), "only a real output of a circuit has a precision");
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
          : expressions.lowerOpen(constant.value);
  requireUnsigned(loc, term, "a constant");
  if (replacement)
    term = readReplacement(emitter, loc, constant.name.text, *replacement, term.type);
  if (term.constant)
    return {loc, term};
  return {loc, ComputedConstant{
                   emitter.finish(loc, term, getSymbolName(constant.name), file.functions)}};
}

Symbol lowerWeights(const FileContext &file, const ast::Import &import, const Source &values) {
  const Location loc = file.locate(import.alias->place);
  Scope locals(&file.scope);
  Emitter emitter(loc);
  const Type type =
      ExpressionLowering(file.source, locals, emitter, Context::Constant).lowerType(*import.type);
  return {loc, readWeights(emitter, values, type)};
}

Symbol lowerFunction(const FileContext &file, const ast::Function &function, bool isMain) {
  const Location loc = file.locate(function.name.place);
  Scope locals(&file.scope);
  Emitter emitter(loc);
  ExpressionLowering expressions(file.source, locals, emitter, Context::Function);

  SmallVector<ast::Port> ports;
  SmallVector<Type> parameters;
  for (const ast::Port &port : function.parameters) {
    checkSecrecy(file, port, function.isCircuit);
    const Location declared = file.locate(port.name.place);
    const auto add = [&](std::string name, Type type) {
      ports.emplace_back(port).name.text = std::move(name);
      parameters.push_back(type);
      return emitter.addParameter(declared, type);
    };
    const SmallVector<Type> ranges = function.isCircuit
                                         ? lowerElementRanges(expressions, emitter, port.type)
                                         : SmallVector<Type>();
    // A port has one range, so each element is a port of its own. A caller passes one array.
    SmallVector<Term> elements;
    for (size_t index = 0; isMain && index < ranges.size(); ++index)
      elements.push_back(add(port.name.text + '[' + std::to_string(index) + ']', ranges[index]));
    locals.declare(declared, port.name.text,
                   {declared, !elements.empty()
                                  ? makeArray(emitter, declared, elements)
                                  : add(port.name.text,
                                        ranges.empty() ? expressions.lowerType(port.type)
                                                       : joinElementRanges(declared, ranges))});
  }
  SmallVector<Type> results;
  for (const ast::Port &port : function.results) {
    checkSecrecy(file, port, false);
    results.push_back(expressions.lowerType(port.type));
  }
  if (function.isCircuit)
    declarePorts(expressions, function, ports, parameters, results,
                 isMain ? cast<ModuleOp>(file.functions.getOp()) : nullptr);
  else
    refusePortDetails(expressions, function);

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
