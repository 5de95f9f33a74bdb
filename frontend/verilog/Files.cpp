#include "frontend/verilog/Files.h"

#include "llvm/Support/Path.h"

using namespace mlir;
namespace fs = llvm::sys::fs;

namespace ringsmith::verilog {

/// The rest of a line and of its continuations.
static StringRef takeLine(StringRef &rest) {
  size_t end = rest.find('\n');
  while (end != StringRef::npos && rest.take_front(end).rtrim(" \r").ends_with("\\"))
    end = rest.find('\n', end + 1);
  const StringRef line = rest.take_front(end);
  rest = rest.substr(end);
  return line;
}

std::string folderOf(const Source &source) {
  const StringRef folder = llvm::sys::path::parent_path(source.name.getValue());
  return folder.empty() ? "." : folder.str();
}

Files::Files(llvm::SourceMgr &sources, const Source &first, Places &places,
             const ReadOptions &options)
    : roots{first}, sources(sources), places(places) {
  const Location nowhere = UnknownLoc::get(first.name.getContext());
  for (const std::string &path : options.moreFiles)
    places.add(roots.emplace_back(loadSource(sources, path, nowhere)));
  for (const Source &root : roots) {
    if (!llvm::is_contained(folders, folderOf(root)))
      folders.push_back(folderOf(root));
    if (fs::UniqueID identity{}; !fs::getUniqueID(root.name.getValue(), identity))
      addCopy(identity, root);
  }
  for (const std::string &folder : options.includeFolders) {
    if (!fs::is_directory(folder))
      fail(nowhere, "-I takes a folder, but '", folder, "' is not one");
    folders.push_back(folder);
  }
  for (const auto &[name, value] : options.defines) {
    givenNames.insert(name);
    definitions[name] = value;
    if (StringRef(value).starts_with("\""))
      load(StringRef(value).trim('"'), folders.front());
  }
  for (const Source &root : roots)
    scan(root.text, folderOf(root));
}

void Files::addCopy(fs::UniqueID copy, const Source &source) {
  File &file = files[copy] = {source, {}};
  source.text.split(file.lines, '\n');
}

Files::File *Files::load(StringRef name, StringRef besideFolder) {
  std::vector<std::string> candidates{besideFolder.str()};
  llvm::append_range(candidates, folders);
  for (const std::string &folder : candidates) {
    const std::string path = name.starts_with("/") ? name.str() : (folder + "/" + name).str();
    fs::file_status status;
    if (fs::status(path, status) || !fs::is_regular_file(status))
      continue;
    if (!files.contains(status.getUniqueID())) {
      const Source source = loadSource(sources, llvm::sys::path::remove_leading_dotslash(path),
                                       roots.front().locate(1, 1));
      places.add(source);
      addCopy(status.getUniqueID(), source);
    }
    return &files.at(status.getUniqueID());
  }
  return nullptr;
}

void Files::scan(StringRef text, StringRef folder) {
  for (Token word; !(word = takeWord(text)).empty();) {
    if (word.starts_with("`")) {
      follow(word.drop_front(), text, folder);
    } else if (isActive()) {
      const bool isIncluded = std::exchange(awaitsFile, false);
      File *file = word.starts_with("\"") ? load(word.trim('"'), folder) : nullptr;
      if (!isIncluded)
        outline.add(word);
      else if (file != nullptr)
        scanOnce(file->source.text, folderOf(file->source));
    }
  }
}

/// A file or a macro that contains itself is left to Yosys to refuse.
void Files::scanOnce(StringRef text, StringRef folder) {
  if (llvm::is_contained(openTexts, text.begin()))
    return;
  openTexts.push_back(text.begin());
  scan(text, folder);
  openTexts.pop_back();
}

bool Files::isActive() const {
  return llvm::all_of(branches, [](Branch branch) { return branch == Branch::Taken; });
}

void Files::follow(StringRef directive, StringRef &rest, StringRef folder) {
  const auto holds = [&] {
    const Token name = takeWord(rest);
    macros.insert(name);
    return definitions.contains(name) != (directive == "ifndef");
  };
  if (directive == "ifdef" || directive == "ifndef") {
    branches.push_back(holds() ? Branch::Taken : Branch::Awaited);
  } else if ((directive == "elsif" || directive == "else") && !branches.empty()) {
    const bool isChosen = directive == "else" || holds();
    if (branches.back() != Branch::Awaited)
      branches.back() = Branch::Past;
    else if (isChosen)
      branches.back() = Branch::Taken;
  } else if (directive == "endif" && !branches.empty()) {
    branches.pop_back();
  } else if (directive == "define") {
    const Token name = takeWord(rest);
    const StringRef body = takeLine(rest);
    if (isActive() && givenNames.contains(name))
      overridden = name;
    else if (isActive())
      definitions[name] = body.starts_with("(") ? body.split(')').second : body;
  } else if (directive == "undef" && isActive()) {
    definitions.erase(takeWord(rest));
  } else if (directive == "include") {
    awaitsFile = isActive();
  } else {
    macros.insert(directive);
    if (isActive())
      scanOnce(definitions.lookup(directive), folder);
  }
}

std::optional<Token> Files::find(fs::UniqueID file, size_t line, size_t column) const {
  const auto found = files.find(file);
  if (found == files.end() || line - 1 >= found->second.lines.size())
    return std::nullopt;
  StringRef rest = found->second.lines[line - 1].substr(std::max<size_t>(column, 1) - 1);
  const Token start = rest.take_front(0);
  const Token word = unescape(takeWord(rest));
  return word.empty() ? start : word;
}

} // namespace ringsmith::verilog
