#include "tools/ringsmith/Compilation.h"

#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToFormula.h"
#include "dialects/Exec/ExecOps.h"
#include "dialects/FHE/ModuleAttrs.h"
#include "frontend/Read.h"
#include "passes/Codegen/MachineCode.h"
#include "passes/Registration.h"
#include "runtime/common/support/Error.h"
#include "tools/ringsmith/explain/Explanation.h"

#include "passes/Circuit/Samples.h"
#include "runtime/common/io/InputFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace mlir;

namespace ringsmith {
namespace {

void require(LogicalResult result) {
  if (failed(result))
    throw CircuitRefused();
}

bool hasAnyNumber(ModuleOp module) {
  return circuit::needsNumbers(module) ||
         llvm::any_of(module.getOps<func::FuncOp>(), circuit::hasNumberValues);
}

bool hasRealOutput(ModuleOp module) {
  return llvm::any_of(circuit::getOutputPorts(module), [](const Port &port) {
    return port.number && port.number->kind == NumberType::Kind::Real;
  });
}

} // namespace

Compilation::Compilation(const Options &options)
    : options(options), context(MLIRContext::Threading::DISABLED), diagnostics(sources, &context) {
  DialectRegistry registry;
  registerDialects(registry);
  context.appendDialectRegistry(registry);
  context.printOpOnDiagnostic(false);
  ReadOptions reading{options.defines,   options.format,         options.top,
                      options.moreFiles, options.includeFolders, options.model};
  if (!options.samples.empty())
    reading.readSamples = [&](std::span<const Port> inputs) { return parseSamples(inputs, {}); };
  module = readCircuit(sources, context, options.circuit, reading);
  if (!module)
    throw CircuitRefused();
  if (context.getLoadedDialect<exec::ExecDialect>() != nullptr)
    require(emitError(module->getLoc(),
                      "compilation resumes from the stages circuit and fhe, not from exec"));
  isScheduled = fhe::getParametersAttr(*module) || fhe::getGatesAttr(*module);
  if (isScheduled)
    adoptSchedule();
  if (options.stored)
    checkStoredParameters();
  // Those parameters were sized for a range for each element.
  if (options.storedVersion == 1 && options.emit != Stage::Circuit &&
      !(*module)->hasAttr(circuit::kWholeTensorsAttrName))
    (*module)->setAttr(circuit::kWholeTensorsAttrName, BoolAttr::get(&context, false));
  if (options.pipeline.word != 32 && !hasAnyNumber(*module))
    throw Error(Status::BadUsage, "a circuit of bits runs on 32-bit words only; leave out --word");
  if (options.isDepthUnlimited && hasRealOutput(*module))
    throw Error(Status::BadUsage, "--spare-depth unlimited needs exact results, and this circuit "
                                  "gives reals; use decimals, or give a number of levels");
  if (!options.samples.empty())
    readSamples();
  // A circuit that is written out is bound to no parameters.
  pipeline.emplace(*module, options.pipeline,
                   options.emit == Stage::Circuit
                       ? Pipeline::Constraints()
                       : Pipeline::Constraints{options.stored ? &*options.stored : nullptr,
                                               options.spareDepth, options.isResident});
}

void Compilation::adoptSchedule() {
  const fhe::ParametersAttr parameters = fhe::getParametersAttr(*module);
  const fhe::GatesAttr gates = fhe::getGatesAttr(*module);
  if (options.stored || options.spareDepth != 0)
    throw Error(Status::BadUsage, options.circuit + " already has its parameters, so it takes "
                                                    "neither --parameters-from nor --spare-depth");
  if (options.emit == Stage::Circuit)
    throw Error(Status::BadUsage, options.circuit + " is already past the stage circuit");
  const uint32_t ring = gates ? gates.getRing() : parameters.getRing();
  if (!options.pipeline.allowsRing(ring))
    throw Error(Status::BadUsage,
                options.circuit + " is already scheduled for " + Ring::describe(ring));
  const std::string scheme = gates ? gates.getScheme().str()
                                   : std::string(schemeName(fhe::toParameters(parameters).scheme));
  if (options.pipeline.namesScheme() && options.pipeline.scheme != scheme)
    throw Error(Status::BadUsage, options.circuit + " is already scheduled for " + scheme);
  if (const unsigned bits = gates ? 32 : parameters.getWord();
      options.wordWasGiven && options.pipeline.word != bits)
    throw Error(Status::BadUsage, options.circuit + " is already scheduled for " +
                                      std::to_string(bits) + "-bit words");
  if (!options.batchWasGiven)
    return;
  const uint64_t rows = options.pipeline.batch;
  if (gates)
    return (*module)->setAttr(fhe::kGatesAttrName,
                              fhe::GatesAttr::get(&context, scheme, ring, rows));
  fhe::setParameters(*module, fhe::toParameters(parameters), rows);
}

void Compilation::readSamples() {
  if (!hasAnyNumber(*module))
    throw Error(Status::BadUsage, "a circuit of bits is exact; leave out --calibrate");
  if (isScheduled || (*module)->hasAttr(circuit::kFlatAttrName))
    throw Error(Status::BadUsage,
                options.circuit + " already has its ranges, so it takes no --calibrate");
  std::vector<Port> inputs = circuit::getInputPorts(*module);
  for (Port &port : inputs)
    port = port.asNumber();
  const NumberRows rows = parseSamples(inputs, circuit::getOutputPorts(*module));
  checkRowCount(rows.count(), circuit::getMaxRows(*module));
  setSamples(*module, rows);
}

NumberRows Compilation::parseSamples(std::span<const Port> inputs, std::span<const Port> outputs) {
  if (!sampleFile)
    sampleFile.emplace(options.samples).mark();
  sampleFile->rewind();
  RowOptions format{RowFormat::Csv, options.decimal};
  format.outputs = outputs;
  return openNumberRows(*sampleFile, inputs, format)(SIZE_MAX);
}

void Compilation::checkStoredParameters() {
  const Header &stored = options.stored.value();
  const bool holdsNumbers = !stored.gates && stored.parameters.holdsNumbers();
  if (holdsNumbers ? !hasAnyNumber(*module) : hasRealOutput(*module))
    throw Error(Status::BadInput, options.parametersFrom + ": its parameters are for " +
                                      (holdsNumbers ? "numbers, and this circuit has bits"
                                                    : "bits, and this circuit gives reals"));
  if (stored.securityBits() < options.pipeline.security && !options.pipeline.insecure)
    throw Error(Status::BadInput, options.parametersFrom + ": its parameters do not have " +
                                      std::to_string(options.pipeline.security) +
                                      "-bit security; --insecure accepts that, for tests");
}

std::vector<std::string> Compilation::sourceFiles() const {
  std::vector<std::string> files;
  for (unsigned buffer = 1; buffer <= sources.getNumBuffers(); ++buffer)
    files.push_back(sources.getMemoryBuffer(buffer)->getBufferIdentifier().str());
  if (!options.samples.empty() && options.samples != "-")
    files.push_back(options.samples);
  if (options.stored)
    files.push_back(options.parametersFrom);
  return files;
}

std::string Compilation::pipelineFlags(Stage stage) {
  require(pipeline->advanceTo(stage));
  return "--pass-pipeline='" + pipeline->passesRun() + "'\n";
}

const Manifest &Compilation::asWritten() {
  require(pipeline->read());
  return pipeline->manifest();
}

std::string Compilation::textAt(Stage stage) {
  const Entry entry = options.isShared ? Entry::Library : Entry::Program;
  if (options.isClient)
    return emitClientObject(manifest(), entry);
  require(pipeline->advanceTo(stage));
  if (options.drawsGraph)
    return renderDot(*module);
  if (stage >= Stage::Ptx) {
    const std::vector<std::string> ptx = extractPtx(*module);
    return stage == Stage::Ptx ? llvm::join(ptx, "\n")
                               : emitObject(*module, pipeline->manifest(), ptx, entry);
  }
  std::string text;
  llvm::raw_string_ostream stream(text);
  module->print(stream, OpPrintingFlags().assumeVerified());
  return text + "\n";
}

std::string Compilation::explain() {
  Explanation explanation;
  explanation.traffic = options.pipeline.traffic;
  require(pipeline->advanceTo(Stage::Circuit));
  OwningOpRef<ModuleOp> flat = isScheduled ? nullptr : module->clone();
  require(pipeline->advanceTo(Stage::Fhe));
  explainSchedule(*module, sources, options.pipeline, explanation);
  if (flat)
    explainOtherFamily(std::move(flat), pipeline->manifest(), options.pipeline, explanation);
  require(pipeline->advanceTo(Stage::Exec));
  explainLaunches(*module, pipeline->manifest(), explanation);
  return renderPage(llvm::sys::path::filename(sourceFiles().front()).str(), pipeline->manifest(),
                    explanation);
}

const Manifest &Compilation::manifest() {
  require(pipeline->advanceTo(Stage::Exec));
  return pipeline->manifest();
}

} // namespace ringsmith
