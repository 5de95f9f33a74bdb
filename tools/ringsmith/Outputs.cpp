#include "tools/ringsmith/Outputs.h"

#include "passes/Codegen/Link.h"
#include "runtime/common/support/Error.h"
#include "tools/ringsmith/Depfile.h"

#include <fstream>

namespace ringsmith {
namespace {

namespace fs = std::filesystem;

/// The header's name is only implied, so it may replace nothing but an earlier one.
std::string headerPath(const Options &options) {
  if (!options.isShared)
    return "";
  const fs::path path =
      fs::path(options.program).replace_filename(libraryName(options.program) + ".h");
  if (std::string line; std::getline(std::ifstream(path), line) &&
                        !line.starts_with("/* Written by `ringsmith compile --shared`"))
    throw Error(Status::BadUsage, "the library's header would replace " + path.string() +
                                      ", which Ringsmith did not write; choose another name");
  return path;
}

void checkPaths(const std::vector<std::string> &outputs, const std::vector<std::string> &inputs) {
  std::set<fs::path> seen;
  for (const std::string &output : outputs) {
    if (output.empty())
      continue;
    checkOutputPath(output, inputs);
    std::error_code unreachable; // Opening the file will say why.
    const fs::path path = fs::weakly_canonical(fs::absolute(output), unreachable);
    if (output != "/dev/null" && !unreachable && !seen.insert(path).second)
      throw Error(Status::BadUsage,
                  "two outputs would both go to " + (output == "-" ? "standard output" : output));
  }
}

} // namespace

Outputs::Outputs(const Options &options, const std::vector<std::string> &sources) {
  using Command = Options::Command;
  const std::string productPath = options.program.empty() && options.emit ? "-" : options.program;
  const std::string header = headerPath(options);
  std::vector<std::string> inputs = sources;
  std::vector<std::string> outputs{productPath, header, options.report, options.depfile,
                                   options.relinkKit};
  if (options.command == Command::Simulate || options.command == Command::Run) {
    inputs.push_back(options.inputRows);
    outputs.push_back(options.outputRows);
  }
  checkPaths(outputs, inputs);

  if (!productPath.empty())
    product.emplace(productPath, options.emit || options.command == Command::Explain ? 0666 : 0777);
  if (!header.empty())
    this->header.emplace(header);
  if (!options.report.empty())
    report.emplace(options.report);
  if (!options.relinkKit.empty())
    relinkKit.emplace(options.relinkKit);
  if (!options.depfile.empty())
    depfile.emplace(options.depfile).write(makeRule(productPath, sources));
}

void Outputs::commit() {
  for (std::optional<AtomicFile> *file : {&product, &header, &report, &depfile, &relinkKit})
    if (*file)
      (*file)->commit();
}

} // namespace ringsmith
