// Espresso's programmable logic arrays, of binary variables. A don't-care becomes either value.
#include "frontend/netlist/Cover.h"
#include "frontend/netlist/Lines.h"

using namespace mlir;

namespace ringsmith {
namespace {

using Literal = Draft::Literal;

/// The inputs or the outputs.
struct Plane {
  StringRef sizeKeyword;
  StringRef namesKeyword;
  StringRef stem;    ///< The start of the names where the file gives none.
  StringRef letters; ///< The letters that a cube may have here.
  uint64_t size = 0;
  Token sizeToken = {};
  SmallVector<Token> names = {};

  [[nodiscard]] Draft::Pin pin(size_t index, Literal wire) const {
    return names.empty() ? Draft::Pin{(stem + Twine(index)).str(), wire, sizeToken}
                         : Draft::Pin{names[index].str(), wire, names[index]};
  }
};

class PlaParser {
public:
  PlaParser(const Source &source, const Places &places)
      : lines(source), places(places), draft(places) {}

  Draft parse() {
    bool isClosed = false;
    while (!isClosed && lines.next()) {
      isClosed = lines[0] == ".e" || lines[0] == ".end";
      if (!lines[0].starts_with("."))
        parseCube();
      else if (!isClosed)
        parseKeyword();
    }
    if (!isClosed && cubes < promisedCubes)
      fail(lines.locate(), "the file ends here, after ", cubes, " of the ", promisedCubes,
           " cubes that '.p' promises");
    if (isClosed && lines.next())
      fail(lines.locate(), "nothing may follow '.e'");
    addInputs();
    for (const auto [index, sum] : llvm::enumerate(terms))
      draft.addOutput(outputs.pin(index, draft.anyOf({sum.begin(), sum.end()}, outputs.sizeToken) ^
                                             (listsOnlyZeros ? 1 : 0)));
    return std::move(draft);
  }

private:
  void parseKeyword() {
    const Token keyword = lines[0];
    if (keyword == ".p") {
      promisedCubes = lines.number(1, "the number of cubes", kMaxGates);
      return;
    }
    if (keyword == ".phase" || keyword == ".pair") // They only guide the minimization.
      return;
    if (cubes != 0)
      fail(lines.locate(), "'", keyword, "' cannot follow the cubes");
    for (Plane *plane : {&inputs, &outputs})
      if (keyword == plane->sizeKeyword || keyword == plane->namesKeyword)
        return parsePlane(*plane);
    if (keyword != ".type")
      fail(lines.locate(), "expected '.i', '.o', '.ilb', '.ob', '.p', '.type' or '.e', got '",
           keyword, "'");
    if (lines.size() != 2 || !llvm::is_contained({"f", "fd", "fr", "fdr", "r", "dr"}, lines[1]))
      fail(lines.locate(1), "the type is one of f, fd, fr, fdr, r and dr");
    listsOnlyZeros = !lines[1].starts_with("f");
  }

  void parsePlane(Plane &plane) {
    const bool isSize = lines[0] == plane.sizeKeyword;
    if (isSize ? !plane.sizeToken.empty() : !plane.names.empty())
      fail(lines.locate(), "'", lines[0], "' is given twice");
    if (isSize) {
      plane.size = lines.number(1, "the number of wires", kMaxPins);
      plane.sizeToken = lines[1];
      return;
    }
    for (size_t field = 1; field < lines.size(); ++field)
      plane.names.push_back(lines[field]);
  }

  void addInputs() {
    if (!operands.empty())
      return;
    for (const Plane *plane : {&inputs, &outputs}) {
      if (plane->size == 0)
        fail(lines.locate(), "expected '", plane->sizeKeyword,
             "' with a positive number of wires before this");
      if (!plane->names.empty() && plane->names.size() != plane->size)
        fail(places(plane->names.front()), "'", plane->sizeKeyword, "' promises ", plane->size,
             " names, but here are ", plane->names.size());
    }
    for (size_t index = 0; index < inputs.size; ++index) {
      operands.push_back(draft.newWire(inputs.sizeToken));
      draft.addInput(inputs.pin(index, operands.back()));
    }
    terms.resize(outputs.size);
  }

  /// Adds the current line's letters. A cube may take several lines, but no line has two.
  void takeLetters(std::string &cube) {
    for (size_t field = 0; field < lines.size(); ++field)
      for (const char &letter : lines[field]) {
        if (letter == '|')
          continue;
        const Plane &plane = cube.size() < inputs.size ? inputs : outputs;
        if (cube.size() == inputs.size + outputs.size || !plane.letters.contains(letter))
          refuseCube({&letter, 1});
        cube += letter;
      }
  }

  [[noreturn]] void refuseCube(Token token) const {
    fail(places(token), "a cube of this array is ", inputs.size,
         " of the characters 0, 1 and -, then ", outputs.size, " of 0, 1, - and ~");
  }

  void parseCube() {
    addInputs();
    const Token token = lines[0];
    std::string cube;
    for (takeLetters(cube); cube.size() < inputs.size + outputs.size; takeLetters(cube))
      if (!lines.next())
        refuseCube(token);
    ++cubes;
    std::optional<Literal> product;
    for (const auto [sum, letter] : llvm::zip_equal(terms, StringRef(cube).substr(inputs.size)))
      if (listsOnlyZeros ? letter == '0' : letter == '1' || letter == '4') {
        if (!product)
          product = buildCube(draft, operands, StringRef(cube).take_front(inputs.size), token);
        sum.push_back(*product);
      }
  }

  Lines lines;
  const Places &places;
  Draft draft;
  Plane inputs{".i", ".ilb", "i", "01-2xX"};
  Plane outputs{".o", ".ob", "o", "01-~234xX"};
  bool listsOnlyZeros = false;
  uint64_t cubes = 0;
  uint64_t promisedCubes = 0;
  SmallVector<Literal> operands;
  std::vector<std::vector<Literal>> terms; ///< For each output.
};

} // namespace

Draft parsePla(const Source &source, const Places &places) {
  return PlaParser(source, places).parse();
}

} // namespace ringsmith
