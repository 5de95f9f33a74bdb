// The combinational part of the Berkeley Logic Interchange Format. The first model is the circuit.
#include "frontend/netlist/Cells.h"
#include "frontend/netlist/Cover.h"
#include "frontend/netlist/Lines.h"

#include "llvm/ADT/MapVector.h"

#include <deque>

using namespace mlir;

namespace ringsmith {
namespace {

using Literal = Draft::Literal;

constexpr unsigned kMaxModelNesting = 500;

constexpr std::array<StringRef, 4> kStateful = {".latch", ".mlatch", ".clock", ".start_kiss"};
/// Timing and naming, which do not change the function.
constexpr std::array<StringRef, 17> kAnnotations = {".area",
                                                    ".attr",
                                                    ".param",
                                                    ".cname",
                                                    ".delay",
                                                    ".wire",
                                                    ".wire_load_slope",
                                                    ".input_arrival",
                                                    ".default_input_arrival",
                                                    ".output_required",
                                                    ".default_output_required",
                                                    ".input_drive",
                                                    ".default_input_drive",
                                                    ".output_load",
                                                    ".default_output_load",
                                                    ".max_input_load",
                                                    ".default_max_input_load"};

struct Instance {
  bool isGate = false; ///< From `.gate`, which names a cell of a library unless it is a model.
  Token model;
  std::vector<Connection> connections;
};

struct Model {
  explicit Model(const Places &places) : body(places) {}

  Draft body; ///< Its inputs have no drivers yet.
  llvm::MapVector<Token, Literal> inputs;
  llvm::MapVector<Token, Literal> outputs;
  std::vector<Instance> instances;
  uint64_t flatSize = 0; ///< 0 until measured.
  unsigned nesting = 0;
  bool isBeingMeasured = false;
};

class BlifParser {
public:
  BlifParser(const Source &source, const Places &places) : lines(source), places(places) {}

  Draft parse() {
    for (advance(); !fields.empty();)
      parseModel();
    if (models.empty())
      fail(lines.locate(), "a BLIF file starts with '.model'");
    for (Model &model : models)
      addCells(model);
    Model &top = models.front();
    measure(top, 0);
    Draft flat(places);
    const Literal offset = instantiate(top, flat);
    for (const auto &[name, wire] : top.inputs)
      flat.addInput({name.str(), wire + offset, name});
    for (const auto &[name, wire] : top.outputs)
      flat.addOutput({name.str(), wire + offset, name});
    return flat;
  }

private:
  /// Moves to the next line, joined with its continuations. `fields` is empty at the end.
  void advance() {
    fields.clear();
    while (lines.next()) {
      for (size_t field = 0; field < lines.size(); ++field)
        fields.push_back(lines[field]);
      if (!fields.back().consume_back("\\"))
        return;
      if (fields.back().empty())
        fields.pop_back();
    }
  }

  void parseModel() {
    Model &model = models.emplace_back(places);
    if (fields[0] == ".model") {
      if (fields.size() > 1 && !modelsByName.try_emplace(fields[1], &model).second)
        fail(places(fields[1]), "two models are named '", fields[1], "'");
      advance();
    } else if (models.size() > 1) {
      fail(places(fields[0]), "expected '.model' after '.end', got '", fields[0], "'");
    }
    while (!isAtEndOfModel() && fields[0] != ".exdc")
      parseCommand(model);
    while (!isAtEndOfModel()) // The don't-cares allow other values, but the model's own are right.
      advance();
    if (fields.empty())
      emitWarning(lines.locate(), "the file ends here, without '.end'; check that it is whole");
    else if (fields[0] == ".end")
      advance();
  }

  [[nodiscard]] bool isAtEndOfModel() const {
    return fields.empty() || fields[0] == ".end" || fields[0] == ".model";
  }

  void parseCommand(Model &model) {
    const Token command = fields[0];
    if (command == ".names")
      return parseTable(model.body);
    if (command == ".inputs" || command == ".outputs") {
      for (const Token name : llvm::drop_begin(fields))
        if (!(command == ".inputs" ? model.inputs : model.outputs)
                 .try_emplace(name, model.body.wire(name))
                 .second)
          fail(places(name), "two ports are named '", name, "'");
    } else if ((command == ".subckt" || command == ".gate") && fields.size() > 1) {
      parseInstance(model);
    } else if ((command == ".conn" || command == ".barbuf") && fields.size() == 3) {
      const Literal from = model.body.wire(fields[1]);
      model.body.drive(model.body.wire(fields[2]), from, fields[2]);
    } else if (llvm::is_contained(kStateful, command)) {
      failAtState(places(command), command);
    } else if (!llvm::is_contained(kAnnotations, command)) {
      fail(places(command),
           "expected '.inputs', '.outputs', '.names', '.subckt MODEL', '.gate CELL' or '.end', got "
           "'",
           command, "'");
    }
    advance();
  }

  void parseInstance(Model &model) {
    Instance &instance =
        model.instances.emplace_back(Instance{fields[0] == ".gate", fields[1], {}});
    for (const Token field : llvm::drop_begin(fields, 2)) {
      const auto [formal, actual] = field.split('=');
      if (formal.empty() || actual.empty())
        fail(places(field), "expected PORT=WIRE, got '", field, "'");
      instance.connections.push_back({formal, actual, model.body.wire(actual)});
    }
  }

  void parseTable(Draft &draft) {
    if (fields.size() < 2)
      fail(places(fields[0]), "'.names' needs the wire that it drives");
    const Token result = fields.pop_back_val();
    SmallVector<Literal> operands;
    for (const Token name : llvm::drop_begin(fields))
      operands.push_back(draft.wire(name));

    SmallVector<Token> rows;
    Token value = "1";
    for (advance(); !fields.empty() && !fields[0].starts_with("."); advance()) {
      if (operands.empty() && fields.size() == 1 && fields[0] == "-") // A constant don't-care.
        continue;
      const Token row = operands.empty() ? Token() : fields[0];
      if (fields.size() != (operands.empty() ? 1 : 2) || row.size() != operands.size() ||
          row.find_first_not_of("01-") != Token::npos ||
          (fields.back() != "0" && fields.back() != "1"))
        fail(places(fields[0]), "a row of this table is ", operands.size(),
             " of the characters 0, 1 and -, then a space, then 0 or 1");
      if (!rows.empty() && fields.back() != value)
        fail(places(fields.back()), "the rows of a table must all give 1, or all give 0");
      value = fields.back();
      rows.push_back(row);
    }
    const Literal cover = buildCover(draft, operands, rows, result);
    draft.drive(draft.wire(result), cover ^ (value == "0" ? 1 : 0), result);
  }

  /// Turns the instances of cells into gates. Yosys writes its own cells with `.subckt`.
  void addCells(Model &model) const {
    llvm::erase_if(model.instances, [&](const Instance &instance) {
      const bool isCell = (instance.isGate || instance.model.starts_with("$_")) &&
                          !modelsByName.contains(instance.model);
      if (isCell)
        addCell(model.body, instance.model, instance.connections);
      return isCell;
    });
  }

  Model &modelOf(const Instance &instance) const {
    Model *model = modelsByName.lookup(instance.model);
    if (!model)
      fail(places(instance.model), "this file has no model named '", instance.model, "'");
    return *model;
  }

  /// Refuses a hierarchy that is endless or too large before any of it is copied.
  void measure(Model &model, unsigned depth) {
    model.isBeingMeasured = true;
    model.flatSize = model.body.nodes.size();
    for (const Instance &instance : model.instances) {
      Model &part = modelOf(instance);
      if (part.isBeingMeasured)
        fail(places(instance.model), "the model '", instance.model, "' contains itself");
      if (depth + part.nesting >= kMaxModelNesting)
        fail(places(instance.model), "models nest more than ", kMaxModelNesting, " deep");
      if (part.flatSize == 0)
        measure(part, depth + 1);
      model.nesting = std::max(model.nesting, part.nesting + 1);
      model.flatSize += part.flatSize;
      if (model.flatSize > kMaxDraftNodes)
        fail(places(instance.model), "this instance takes the netlist past the limit of ",
             kMaxDraftNodes, " gates and wires");
    }
    model.isBeingMeasured = false;
  }

  Literal instantiate(const Model &model, Draft &flat) {
    const Literal outer = flat.append(model.body);
    for (const Instance &instance : model.instances) {
      const Model &part = modelOf(instance);
      const Literal inner = instantiate(part, flat);
      llvm::SmallDenseSet<Token> connected;
      for (const auto &[formal, actual, wire] : instance.connections) {
        if (part.inputs.contains(formal) && connected.insert(formal).second)
          flat.drive(part.inputs.lookup(formal) + inner, wire + outer, formal);
        else if (part.outputs.contains(formal))
          flat.drive(wire + outer, part.outputs.lookup(formal) + inner, actual);
        else if (part.inputs.contains(formal))
          fail(places(formal), "the input '", formal, "' is connected twice");
        else
          fail(places(formal), "the model '", instance.model, "' has no port '", formal, "'");
      }
      for (const Token input : llvm::make_first_range(part.inputs))
        if (!connected.contains(input))
          fail(places(instance.model), "the input '", input, "' of '", instance.model,
               "' is not connected");
    }
    return outer;
  }

  Lines lines;
  const Places &places;
  SmallVector<Token> fields;
  std::deque<Model> models;
  DenseMap<Token, Model *> modelsByName;
};

} // namespace

Draft parseBlif(const Source &source, const Places &places) {
  return BlifParser(source, places).parse();
}

} // namespace ringsmith
