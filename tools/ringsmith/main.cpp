// The driver: it carries out the command that was given.
#include "passes/Codegen/Link.h"
#include "runtime/common/files/Migration.h"
#include "runtime/common/io/AtomicFile.h"
#include "runtime/common/io/Simulate.h"
#include "runtime/common/process/Child.h"
#include "runtime/common/process/Installation.h"
#include "runtime/common/process/TemporaryFile.h"
#include "runtime/common/support/Failure.h"
#include "runtime/common/support/HostMemory.h"
#include "tools/ringsmith/Clients.h"
#include "tools/ringsmith/Compilation.h"
#include "tools/ringsmith/Inspect.h"
#include "tools/ringsmith/Outputs.h"
#include "tools/ringsmith/Serve.h"
#include "tools/support/Exhaustion.h"

#include "tools/ringsmith/Progress.h"
#include "llvm/Support/FormatVariadic.h"

using namespace ringsmith;

namespace {

void printSummary(const Manifest &manifest) {
  const Statistics &counts = manifest.statistics;
  const Footprint sizes = footprint(manifest);
  std::string work = manifest.gates ? llvm::formatv("{0} bootstraps a row", counts.bootstraps).str()
                                    : llvm::formatv("{0} products, {1} relinearizations",
                                                    counts.multiplications, counts.relinearizations)
                                          .str();
  if (counts.ckksBootstraps != 0)
    work += llvm::formatv(", {0} bootstraps", counts.ckksBootstraps);
  const uint32_t ring = manifest.gates ? manifest.gates->ring : manifest.parameters.ring.id();
  llvm::errs() << llvm::formatv(
      "{0} on {1}, {2} rows a batch, {3}\n"
      "depth {4}, {5}; {6} of device memory\n"
      "secret key {7}, public key {8}, evaluation key {9}\n"
      "for {10} rows: inputs {11}, outputs {12}\n",
      llvm::StringRef(manifest.schemeName()).upper(), Ring::describe(ring),
      manifest.layout().rows(),
      counts.securityBits == 0 ? "NOT SECURE"
                               : std::to_string(counts.securityBits) + "-bit security",
      counts.depth, work, formatBytes(sizes.peakBytes), formatBytes(sizes.secretKeyBytes),
      formatBytes(sizes.publicKeyBytes), formatBytes(sizes.evalKeyBytes), counts.batchRows,
      formatBytes(sizes.inputBytes), formatBytes(sizes.outputBytes));
  if (counts.isMeasured)
    llvm::errs() << "the precision is measured on the rows of --calibrate, and not proved\n";
}

void noteNewKeys(const Options &options, const Manifest &manifest) {
  const Parameters &given = options.stored->parameters;
  const Parameters &chosen = manifest.parameters;
  if (!manifest.gates && (given.keys != chosen.keys || given.special != chosen.special ||
                          given.lookupRing != chosen.lookupRing))
    llvm::errs() << "note: this circuit needs an evaluation key of its own; make it from the same "
                    "secret, with `keygen --from secret.key`\n";
}

void noteLacks(const Options &options, llvm::ArrayRef<std::string> lacks) {
  if (lacks.empty())
    return;
  llvm::errs() << "note: "
               << (options.stored ? "the parameters of " + options.parametersFrom
                                  : "this schedule's parameters")
               << " have no room for:\n";
  for (const std::string &lack : lacks)
    llvm::errs() << "  - " << lack << "\n";
}

/// Returns the program, the page or the stage to emit.
std::string compile(const Options &options, Compilation &compilation, Outputs &outputs) {
  std::string product;
  if (options.command == Options::Command::Explain) {
    product = compilation.explain();
  } else if (options.emit) {
    product = compilation.textAt(*options.emit);
  } else if (outputs.product || options.command == Options::Command::Run) {
    const std::string object = compilation.textAt(Stage::Object);
    const LinkOptions linking{libraryFolder(), compilation.manifest().parameters.wordBits,
                              options.isClient, options.isShared ? options.program : ""};
    product = link(object, linking);
    if (outputs.relinkKit)
      outputs.relinkKit->write(relinkKit(object, linking));
    if (outputs.header)
      outputs.header->write(libraryHeader(linking));
  }
  if (outputs.report)
    outputs.report->write(reportJson(compilation.manifest()));
  if (outputs.product)
    outputs.product->write(product);
  if (!options.emit)
    printSummary(compilation.manifest());
  if (!options.emit && options.stored)
    noteNewKeys(options, compilation.manifest());
  noteLacks(options, compilation.lacks());
  return product;
}

int run(const Options &options, const std::string &program) {
  const TemporaryFile executable("run", program);
  std::vector<std::string> command{"ringsmith",       "run",         "--input",
                                   options.inputRows, "--output",    options.outputRows,
                                   "--device",        options.device};
  if (options.bits)
    command.emplace_back("--bits");
  if (options.decimal != DecimalMark::Unstated)
    command.emplace_back(options.decimal == DecimalMark::Point ? "--decimal=point"
                                                               : "--decimal=comma");
  if (options.traceNoise)
    command.emplace_back("--trace-noise");
  return runChild(std::string(executable.path()), command);
}

void simulateAsWritten(const Manifest &circuit, const Options &options) {
  const Simulation simulation{options.inputRows,
                              options.outputRows,
                              {options.bits ? RowFormat::Bits : RowFormat::Csv, options.decimal}};
  llvm::errs() << simulate(simulation, circuit);
}

void migrate(const Options &options) {
  RecordReader key(options.oldKey);
  if (options.publicKey.empty())
    return recordStrength(key, options.pipeline.security, options.newKey);
  RecordReader publicKey(options.publicKey);
  mergePublicKey(key, publicKey, options.newKey);
}

void print(const std::string &text) {
  AtomicFile output("-");
  output.write(text);
  output.commit();
}

int workOnCircuit(const Options &options) {
  std::string program;
  std::optional<Outputs> outputs;
  { // The compiler's memory is free again before the program runs.
    const MemoryCap cap;
    std::optional<Progress> progress;
    if (llvm::errs().is_displayed() && options.command != Options::Command::Simulate)
      progress.emplace();
    Compilation compilation(options);
    if (progress)
      compilation.onPass([&](llvm::StringRef pass) { progress->begin(pass); });
    if (options.printPipeline) {
      print(compilation.pipelineFlags(options.emit.value_or(Stage::Llvm)));
      return 0;
    }
    outputs.emplace(options, compilation.sourceFiles());
    if (options.command == Options::Command::Simulate) {
      simulateAsWritten(compilation.asWritten(), options);
      return 0;
    }
    program = compile(options, compilation, *outputs);
  }
  const int status = options.command == Options::Command::Run ? run(options, program) : 0;
  if (status == 0)
    outputs->commit();
  return status;
}

int execute(const Options &options) {
  switch (options.command) {
  case Options::Command::Migrate:
    migrate(options);
    return 0;
  case Options::Command::Inspect:
    print(inspect(options.file, options.json));
    return 0;
  case Options::Command::Decrypt:
    return decryptAlone(options);
  case Options::Command::Client:
    linkClientLibrary(options);
    return 0;
  default:
    return workOnCircuit(options);
  }
}

} // namespace

int main(int argc, char **argv) {
  exitCleanlyOnExhaustion();
  try {
    if (argc > 1 && std::string_view(argv[1]) == "serve")
      becomeServer({argv + 2, argv + argc});
    const std::variant<Options, int> parsed = parseOptions(argc, argv);
    return parsed.index() == 0 ? execute(std::get<Options>(parsed)) : std::get<int>(parsed);
  } catch (const CircuitRefused &) {
    return static_cast<int>(Status::BadInput);
  } catch (const std::exception &thrown) {
    const Failure failure(thrown);
    llvm::errs() << "error: " << failure.message << "\n";
    return failure.status;
  }
}
