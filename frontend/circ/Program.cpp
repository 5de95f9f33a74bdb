// A .circ file and the files that it imports, as one module.
#include "frontend/circ/Circ.h"
#include "frontend/circ/Declarations.h"
#include "frontend/circ/Parse.h"
#include "frontend/netlist/Readers.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <map>
#include <set>

using namespace mlir;
namespace fs = llvm::sys::fs;

namespace ringsmith {
namespace circ {
namespace {

constexpr unsigned kMaxImportDepth = 64;

/// The names that a file declares itself, which are what importing it gives.
using Exports = std::vector<std::pair<std::string, Symbol>>;

ast::File parse(const Source &source) try {
  return ast::parse(source.text);
} catch (const ast::SyntaxError &error) {
  fail(source.locate(error.place.line, error.place.column), error.message);
}

/// A path in an import starts from the folder of the importing file.
std::string resolvePath(const Source &importer, StringRef path) {
  SmallString<128> resolved;
  if (!llvm::sys::path::is_absolute(path))
    resolved = llvm::sys::path::parent_path(importer.name.getValue());
  llvm::sys::path::append(resolved, path);
  return resolved.str().str();
}

class ProgramLowering {
public:
  ProgramLowering(llvm::SourceMgr &sources, ModuleOp module, const ReadOptions &options)
      : sources(sources), functions(module) {
    for (const auto &[name, value] : options.defines)
      defines[name] = value;
  }

  void run(const Source &source) {
    if (fs::UniqueID identity{}; !fs::getUniqueID(source.name.getValue(), identity))
      imported.try_emplace(identity);
    lowerFile(source, 0);
    for (const auto &[name, value] : defines)
      if (!constantNames.contains(name))
        fail(UnknownLoc::get(source.name.getContext()), "cannot define ", name, ": '",
             source.name.getValue(), "' has no constant of that name");
  }

private:
  struct OpenFile {
    FileContext context;
    unsigned depth;
    Exports exports;
    std::set<fs::UniqueID> imports;
    bool hasCircuit = false;

    void declare(const ast::Name &name, const Symbol &symbol) {
      context.scope.declare(symbol.loc, name.text, symbol);
      exports.emplace_back(name.text, symbol);
    }
  };

  Exports lowerFile(const Source &source, unsigned depth) {
    Scope scope;
    OpenFile file{{source, scope, functions}, depth, {}, {}};
    for (const ast::Declaration &declaration : parse(source))
      std::visit([&](const auto &node) { lower(file, node); }, declaration);
    if (depth == 0 && !file.hasCircuit)
      fail(source.locate(1, 1), "this file has no circuit, such as "
                                "'circuit name(secret x: bit) -> (y: bit) { return ~x; }'");
    return std::move(file.exports);
  }

  static void lower(OpenFile &file, const ast::TypeAlias &alias) {
    file.declare(alias.name, lowerTypeAlias(file.context, alias));
  }

  void lower(OpenFile &file, const ast::Constant &constant) {
    constantNames.insert(constant.name.text);
    const auto define = defines.find(constant.name.text);
    file.declare(constant.name, lowerConstant(file.context, constant,
                                              define == defines.end() ? nullptr : &define->second));
  }

  static void lower(OpenFile &file, const ast::Function &function) {
    if (function.isCircuit && std::exchange(file.hasCircuit, true))
      fail(file.context.locate(function.name.place), "a file has one circuit; make this an 'fn'");
    file.declare(function.name,
                 lowerFunction(file.context, function, function.isCircuit && file.depth == 0));
  }

  void lower(OpenFile &file, const ast::Import &import) {
    const Location loc = file.context.locate(import.path.place);
    const std::string path = resolvePath(file.context.source, import.path.text);
    fs::file_status status;
    if (const std::error_code error = fs::status(path, status))
      fail(loc, "cannot read '", path, "': ", error.message());
    if (!fs::is_regular_file(status) || path == "-")
      fail(loc, "cannot import '", path, "': it is not a plain file");

    if (import.type)
      return file.declare(*import.alias,
                          lowerWeights(file.context, import, loadSource(sources, path, loc)));
    if (import.alias) {
      if (StringRef(path).ends_with_insensitive(".csv") || path.ends_with(".npy"))
        fail(loc, "a file of numbers needs a type, as in 'as ", import.alias->text,
             ": real[2][3]'");
      const Source source = load(loc, path, /*isNetlist=*/true);
      const OwningOpRef<ModuleOp> netlist = readNetlist(sources, source, source.detectFormat());
      return file.declare(*import.alias, wrapNetlist(file.context, *import.alias, *netlist));
    }
    if (file.imports.insert(status.getUniqueID()).second)
      for (const auto &[name, symbol] : importCirc(loc, path, status.getUniqueID(), file.depth + 1))
        file.context.scope.declare(loc, name, symbol);
  }

  const Exports &importCirc(Location loc, StringRef path, fs::UniqueID identity, unsigned depth) {
    if (depth > kMaxImportDepth)
      fail(loc, "imports nest more than ", kMaxImportDepth, " deep");
    const auto [entry, isNew] = imported.try_emplace(identity);
    std::optional<Exports> &exports = entry->second;
    if (isNew)
      exports = lowerFile(load(loc, path, /*isNetlist=*/false), depth);
    if (!exports)
      fail(loc, "importing '", path, "' makes a cycle");
    return *exports;
  }

  Source load(Location loc, StringRef path, bool isNetlist) {
    const Source source = loadSource(sources, path, loc);
    const Format format = source.detectFormat();
    if (format == Format::Mlir || format == Format::Onnx)
      fail(loc, "'", path, "' is ", format == Format::Mlir ? "MLIR" : "an ONNX model",
           ", which cannot be imported");
    if (isNetlist == (format != Format::Circ))
      return source;
    if (format == Format::Circ)
      fail(loc, "'as' names a netlist, but '", path, "' is not one");
    fail(loc, "a netlist needs a name: add 'as NAME'");
  }

  llvm::SourceMgr &sources;
  SymbolTable functions;
  std::map<std::string, std::string> defines;
  llvm::StringSet<> constantNames;
  std::map<fs::UniqueID, std::optional<Exports>> imported; ///< Empty while a file is being read.
};

} // namespace
} // namespace circ

OwningOpRef<ModuleOp> readCirc(llvm::SourceMgr &sources, const Source &source,
                               const ReadOptions &options) {
  OwningOpRef<ModuleOp> module = ModuleOp::create(source.locate(1, 1));
  circ::ProgramLowering(sources, *module, options).run(source);
  return module;
}

} // namespace ringsmith
