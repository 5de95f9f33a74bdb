// The files of a Verilog design. It follows their directives, without filling in macros' arguments.
#pragma once

#include "frontend/Read.h"
#include "frontend/verilog/Outline.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

namespace ringsmith::verilog {

class Files {
public:
  /// Adds to `sources` and `places` the further files, and every file that a string in one names.
  /// That covers `include` and `$readmemh`, whose files Yosys does not report.
  Files(llvm::SourceMgr &sources, const Source &first, Places &places, const ReadOptions &options);

  /// The text from that line and column of a file to the end of the word; nothing if it is unknown.
  [[nodiscard]] std::optional<Token> find(llvm::sys::fs::UniqueID file, size_t line,
                                          size_t column) const;
  /// Lets `find` take `copy` for `source`.
  void addCopy(llvm::sys::fs::UniqueID copy, const Source &source);

  [[nodiscard]] bool usesMacro(llvm::StringRef name) const { return macros.contains(name); }

  Outline outline;
  std::optional<Token> overridden; ///< The name in a `define` that `-D` takes the place of.
  std::vector<Source> roots;       ///< The files of the command line.
  /// Where an `include` looks after its own folder: beside each root, then in those of `-I`.
  std::vector<std::string> folders;

private:
  struct File {
    Source source;
    llvm::SmallVector<llvm::StringRef, 0> lines;
  };
  /// A branch of an `ifdef`: whether it is the current one, is still to come, or has been.
  enum class Branch : uint8_t { Taken, Awaited, Past };

  File *load(llvm::StringRef name, llvm::StringRef besideFolder);
  void scan(llvm::StringRef text, llvm::StringRef folder);
  void scanOnce(llvm::StringRef text, llvm::StringRef folder);
  void follow(llvm::StringRef directive, llvm::StringRef &rest, llvm::StringRef folder);
  [[nodiscard]] bool isActive() const;

  llvm::SourceMgr &sources;
  Places &places;
  std::map<llvm::sys::fs::UniqueID, File> files;
  llvm::StringSet<> givenNames;
  llvm::StringSet<> macros; ///< The macros that are used or tested, in any branch.
  llvm::StringMap<llvm::StringRef> definitions{{"SYNTHESIS", "1"}, {"YOSYS", "1"}};
  llvm::SmallVector<Branch> branches;
  llvm::SmallVector<const char *> openTexts;
  bool awaitsFile = false; ///< After `include`.
};

/// The folder of a file, or `.`.
std::string folderOf(const Source &source);

} // namespace ringsmith::verilog
