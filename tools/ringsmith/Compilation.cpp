#include "tools/ringsmith/Compilation.h"

#include "codegen/Describe.h"
#include "codegen/DescribeResults.h"
#include "codegen/MachineCode.h"
#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToFormula.h"
#include "dialects/Circuit/ToNetlist.h"
#include "dialects/Exec/ExecOps.h"
#include "dialects/FHE/FHEOps.h"
#include "explain/Explanation.h"
#include "frontend/Read.h"
#include "passes/Circuit/Passes.h"
#include "passes/FHE/Adopt.h"
#include "passes/FHE/Formulas.h"
#include "passes/FHE/Netlists.h"
#include "passes/Registration.h"
#include "runtime/common/support/Error.h"

#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace mlir;

namespace ringsmith {
namespace {

void require(LogicalResult result) {
  if (failed(result))
    throw CircuitRefused();
}

void addFlattening(OpPassManager &manager, const PipelineOptions & /*options*/) {
  buildFlattenPipeline(manager);
}

} // namespace

Compilation::Compilation(const Options &options)
    : options(options), context(MLIRContext::Threading::DISABLED), diagnostics(sources, &context) {
  DialectRegistry registry;
  registerDialects(registry);
  context.appendDialectRegistry(registry);
  context.printOpOnDiagnostic(false);
  module = readCircuit(
      sources, context, options.circuit,
      {options.defines, options.format, options.top, options.moreFiles, options.includeFolders});
  if (!module)
    throw CircuitRefused();
  if (context.getLoadedDialect<exec::ExecDialect>() != nullptr)
    require(emitError(module->getLoc(),
                      "compilation resumes from the stages circuit and fhe, not from exec"));
  isScheduled =
      (*module)->hasAttr(fhe::kParametersAttrName) || (*module)->hasAttr(fhe::kGatesAttrName);
  if (isScheduled)
    adoptSchedule();
  if (options.stored)
    checkStoredParameters();
}

void Compilation::adoptSchedule() {
  const fhe::ParametersAttr parameters = fhe::getParametersAttr(*module);
  const fhe::GatesAttr gates = fhe::getGatesAttr(*module);
  if (!parameters && !gates)
    require(emitError(module->getLoc()) << ((*module)->hasAttr(fhe::kGatesAttrName)
                                                ? "fhe.gates must be a #fhe.gates"
                                                : "fhe.parameters must be a #fhe.parameters"));
  if (options.stored || options.spareDepth != 0)
    throw Error(Status::BadUsage, options.circuit + " already has its parameters, so it takes "
                                                    "neither --parameters-from nor --spare-depth");
  if (options.emit == Stage::Circuit)
    throw Error(Status::BadUsage, options.circuit + " is already past the stage circuit");
  const uint32_t ring = gates ? gates.getRing() : parameters.getRing();
  if (options.pipeline.ring != 0 && options.pipeline.ring != ring)
    throw Error(Status::BadUsage,
                options.circuit + " is already scheduled for the ring m = " + std::to_string(ring));
  const std::string scheme = gates ? gates.getScheme().str()
                                   : std::string(schemeName(fhe::toParameters(parameters).scheme));
  if (options.pipeline.scheme != "auto" && options.pipeline.scheme != scheme)
    throw Error(Status::BadUsage, options.circuit + " is already scheduled for " + scheme);
  if (const unsigned bits = gates ? 32 : parameters.getWord();
      options.wordWasGiven && options.pipeline.wordBits != bits)
    throw Error(Status::BadUsage, options.circuit + " is already scheduled for " +
                                      std::to_string(bits) + "-bit words");
  if (!options.batchWasGiven)
    return;
  const uint64_t rows = options.pipeline.batchRows;
  if (gates)
    return (*module)->setAttr(fhe::kGatesAttrName,
                              fhe::GatesAttr::get(&context, scheme, ring, rows));
  fhe::setParameters(*module, fhe::toParameters(parameters), rows);
}

void Compilation::checkStoredParameters() {
  const Header &stored = options.stored.value();
  const bool holdsNumbers = !stored.gates && stored.parameters.ring.isPowerOfTwo();
  if (holdsNumbers != circuit::hasNumbers(*module))
    throw Error(Status::BadInput, options.parametersFrom + ": its parameters are for " +
                                      (holdsNumbers ? "numbers, and this circuit has bits"
                                                    : "bits, and this circuit has numbers"));
  if (stored.securityBits() < options.pipeline.securityBits && !options.pipeline.insecure)
    throw Error(Status::BadInput, options.parametersFrom + ": its parameters do not have " +
                                      std::to_string(options.pipeline.securityBits) +
                                      "-bit security; --insecure accepts that, for tests");
}

std::vector<std::string> Compilation::sourceFiles() const {
  std::vector<std::string> files;
  for (unsigned buffer = 1; buffer <= sources.getNumBuffers(); ++buffer)
    files.push_back(sources.getMemoryBuffer(buffer)->getBufferIdentifier().str());
  if (options.stored)
    files.push_back(options.parametersFrom);
  return files;
}

std::vector<Compilation::AddPasses> Compilation::passesFor(Stage stage) const {
  using List = std::vector<AddPasses>;
  switch (stage) {
  case Stage::Circuit:
    return isScheduled ? List() : List{buildCircuitPipeline};
  case Stage::Fhe:
    return isScheduled ? List{buildCheckPipeline} : List{buildSchedulePipeline, buildCheckPipeline};
  case Stage::Exec:
    return {buildExecPipeline};
  case Stage::Llvm:
    return {buildLlvmPipeline};
  default:
    return {};
  }
}

std::string Compilation::pipelineFlags(Stage stage) {
  PassManager manager(&context, ModuleOp::getOperationName());
  if (!isScheduled)
    buildFlattenPipeline(manager);
  for (const Stage each : {Stage::Circuit, Stage::Fhe, Stage::Exec, Stage::Llvm})
    for (const AddPasses add : passesFor(each))
      if (each <= stage)
        add(manager, options.pipeline);
  std::string text;
  llvm::raw_string_ostream stream(text);
  manager.printAsTextualPipeline(stream);
  return "--pass-pipeline='" + text + "'\n";
}

void Compilation::runPasses(ArrayRef<AddPasses> passes) {
  PassManager manager(&context);
  for (const AddPasses add : passes)
    add(manager, options.pipeline);
  require(manager.run(*module));
}

const Manifest &Compilation::asWritten() {
  // A schedule is checked first, as only that proves that its wires match its ports.
  runPasses(isScheduled ? buildCheckPipeline : addFlattening);
  if (circuit::hasNumbers(*module) && isScheduled) {
    FailureOr<Formula> formula = fhe::wholeFormula(*module);
    require(formula);
    description.referenceFormula = std::move(*formula);
  } else if (circuit::hasNumbers(*module)) {
    FailureOr<circuit::LocatedFormula> located = fhe::mainFormula(*module);
    require(located);
    description.referenceFormula = std::move(located->formula);
  } else {
    if (options.pipeline.wordBits != 32)
      throw Error(Status::BadUsage,
                  "a circuit of bits runs on 32-bit words only; leave out --word");
    FailureOr<Netlist> netlist =
        isScheduled ? fhe::wholeNetlist(*module) : circuit::toNetlist(*module);
    require(netlist);
    description.reference = std::move(*netlist);
  }
  description.uniformPorts = circuit::getUniformPorts(*module);
  description.maxRows = circuit::getMaxRows(*module);
  description.inputPorts = circuit::getInputPorts(*module);
  description.outputPorts = circuit::getOutputPorts(*module);
  return description;
}

void Compilation::advanceTo(Stage stage) {
  // Whether a function of numbers becomes a table depends on the parameters that it must fit.
  const Stage constrained =
      circuit::hasNumbers(*module) && options.emit != Stage::Circuit ? Stage::Circuit : Stage::Fhe;
  for (; next <= stage; next = static_cast<Stage>(static_cast<int>(next) + 1)) {
    if (next == Stage::Circuit)
      asWritten();
    if (next == constrained && options.stored)
      fhe::adoptParameters(*module, *options.stored);
    if (next == constrained && options.spareDepth != 0)
      fhe::setSpareDepth(*module, options.spareDepth);
    runPasses(passesFor(next));
    if (next == Stage::Fhe) {
      require(describeSchedule(*module, description));
      FailureOr<std::vector<std::string>> found = describeResults(*module, description);
      require(found);
      lackedProtection = std::move(*found);
      description.sanitization.isFrugal = options.pipeline.memoryLimit != 0;
    } else if (next == Stage::Exec) {
      describeLayout(*module, description);
    } else if (next == Stage::Ptx) {
      ptx = extractPtx(*module);
    }
  }
}

std::string Compilation::textAt(Stage stage) {
  const Entry entry = options.isShared ? Entry::Library : Entry::Program;
  if (options.isClient)
    return emitClientObject(manifest(), entry);
  advanceTo(stage);
  if (options.drawsGraph)
    return renderDot(*module);
  if (stage == Stage::Object)
    return emitObject(*module, description, ptx, entry);
  if (stage == Stage::Ptx)
    return llvm::join(ptx, "\n");
  std::string text;
  llvm::raw_string_ostream stream(text);
  module->print(stream, OpPrintingFlags().assumeVerified());
  return text + "\n";
}

std::string Compilation::explain() {
  Explanation explanation;
  advanceTo(Stage::Fhe);
  explainSchedule(*module, sources, options.pipeline, explanation);
  advanceTo(Stage::Exec);
  explainLaunches(*module, explanation);
  return renderPage(llvm::sys::path::filename(sourceFiles().front()).str(), description,
                    explanation);
}

const Manifest &Compilation::manifest() {
  advanceTo(Stage::Exec);
  return description;
}

} // namespace ringsmith
