// Translates a circuit file to MLIR or to Bristol Fashion.
#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToFormula.h"
#include "dialects/Circuit/ToNetlist.h"
#include "dialects/FHE/FHETypes.h"
#include "frontend/Read.h"
#include "frontend/bristol/Writer.h"
#include "passes/Circuit/Passes.h"
#include "runtime/common/io/AtomicFile.h"
#include "runtime/common/support/Failure.h"
#include "tools/support/Exhaustion.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace ringsmith;
namespace cl = llvm::cl;

namespace {

enum ExitCode { kSuccess = 0, kBadInput = 1, kBadUsage = 2 };
enum class Target { Mlir, Bristol };

struct Options {
  cl::OptionCategory category{"Options"};
  cl::opt<std::string> input{cl::Positional, cl::Required, cl::desc("CIRCUIT"), cl::cat(category)};
  cl::list<std::string> moreFiles{cl::Positional, cl::desc("[MORE.v ...]"), cl::cat(category)};
  cl::list<std::string> includeFolders{"I", cl::Prefix, cl::value_desc("DIR"),
                                       cl::desc("A folder for Verilog's `include"),
                                       cl::cat(category)};
  cl::opt<std::string> output{"o", cl::init("-"), cl::value_desc("FILE"),
                              cl::desc("Where to write (default: standard output)"),
                              cl::cat(category)};
  cl::opt<Target> target{
      "to", cl::init(Target::Mlir), cl::desc("What to write"), cl::cat(category),
      cl::values(clEnumValN(Target::Mlir, "mlir", "The circuit dialect, as read (default)"),
                 clEnumValN(Target::Bristol, "bristol", "Bristol Fashion"))};
  cl::opt<std::string> top{"top", cl::value_desc("MODULE"),
                           cl::desc("The module of a Verilog file"), cl::cat(category)};
  cl::opt<std::string> format{"format", cl::value_desc("NAME"),
                              cl::desc("The format of CIRCUIT (default: told from its content)"),
                              cl::cat(category)};
  cl::list<std::string> defines{
      "D", cl::Prefix, cl::value_desc("NAME=VALUE"),
      cl::desc("Set a constant of a .circ file, or a parameter or macro of Verilog"),
      cl::cat(category)};
};

ExitCode complain(ExitCode status, const Twine &message) {
  llvm::errs() << "error: " << message << "\n";
  return status;
}

LogicalResult printBristol(ModuleOp module, raw_ostream &out) {
  PassManager passes(module.getContext());
  passes.addPass(createCircuitFlatten());
  if (failed(passes.run(module)))
    return failure();
  if (circuit::getPortKind(module) == circuit::PortKind::Numbers)
    return emitError(module.getLoc(),
                     "Bristol Fashion holds only bits, but this circuit has numbers");
  const FailureOr<Netlist> netlist = circuit::toNetlist(module);
  if (succeeded(netlist))
    writeBristol(out, *netlist, circuit::getInputPorts(module), circuit::getOutputPorts(module));
  return netlist;
}

void write(const std::string &path, std::string_view text, const llvm::SourceMgr &sources) {
  std::vector<std::string> inputs;
  for (unsigned buffer = 1; buffer <= sources.getNumBuffers(); ++buffer)
    inputs.push_back(sources.getMemoryBuffer(buffer)->getBufferIdentifier().str());
  checkOutputPath(path, inputs);
  AtomicFile file(path);
  file.write(text);
  file.commit();
}

ExitCode translate(const Options &options) {
  ReadOptions reading;
  reading.top = options.top;
  reading.moreFiles.assign(options.moreFiles.begin(), options.moreFiles.end());
  reading.includeFolders.assign(options.includeFolders.begin(), options.includeFolders.end());
  if (const auto known = kFormats.find(options.format); known != kFormats.end())
    reading.format = known->second;
  else if (options.format.getNumOccurrences() != 0)
    return complain(kBadUsage,
                    "--format takes one of " + llvm::join(llvm::make_first_range(kFormats), ", "));
  for (const StringRef define : options.defines) {
    const auto [name, value] = define.split('=');
    if (name.empty() || (value.empty() && name != define))
      return complain(kBadUsage, "-D takes NAME=VALUE, got '" + define + "'");
    reading.defines.emplace_back(name, name == define ? "1" : value);
  }

  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<fhe::FHEDialect>(); // A compiled circuit has attributes of it.
  context.printOpOnDiagnostic(false);
  llvm::SourceMgr sources;
  const SourceMgrDiagnosticHandler diagnostics(sources, &context);
  OwningOpRef<ModuleOp> module = readCircuit(sources, context, options.input, reading);
  if (!module)
    return kBadInput;

  std::string text;
  llvm::raw_string_ostream out(text);
  if (options.target == Target::Mlir)
    module->print(out);
  else if (failed(printBristol(*module, out)))
    return kBadInput;
  write(options.output, text, sources);
  return kSuccess;
}

} // namespace

int main(int argc, char **argv) {
  const llvm::InitLLVM init(argc, argv);
  exitCleanlyOnExhaustion();
  const MemoryCap cap;
  Options options;
  cl::HideUnrelatedOptions(options.category);
  if (!cl::ParseCommandLineOptions(argc, argv, "Translates a circuit file\n", &llvm::errs()))
    return kBadUsage;
  try {
    return translate(options);
  } catch (const std::exception &thrown) {
    const Failure failure(thrown);
    llvm::errs() << "error: " << failure.message << "\n";
    return failure.status;
  }
}
