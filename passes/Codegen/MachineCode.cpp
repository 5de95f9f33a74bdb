#include "passes/Codegen/MachineCode.h"

#include "passes/Exec/Passes.h"
#include "runtime/common/abi/ringsmith_runtime.h"
#include "runtime/common/support/Error.h"

#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"

#include <future>

namespace ringsmith {
namespace {

std::unique_ptr<llvm::TargetMachine> makeMachine(llvm::StringRef name, llvm::StringRef processor,
                                                 llvm::StringRef features) {
  llvm::InitializeAllTargetInfos();
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmPrinters();
  const llvm::Triple triple(name);
  std::string reason;
  const llvm::Target *target = llvm::TargetRegistry::lookupTarget(triple, reason);
  if (target == nullptr)
    throw Error(Status::Resource, "this LLVM cannot make code for " + name.str() + ": " + reason);
  return std::unique_ptr<llvm::TargetMachine>(
      target->createTargetMachine(triple, processor, features, {}, llvm::Reloc::PIC_));
}

std::unique_ptr<llvm::Module> translate(mlir::ModuleOp module, llvm::LLVMContext &context) {
  mlir::registerBuiltinDialectTranslation(*module.getContext());
  mlir::registerLLVMDialectTranslation(*module.getContext());
  std::unique_ptr<llvm::Module> translated =
      mlir::translateModuleToLLVMIR(module, context, "ringsmith");
  if (!translated)
    throw Error(Status::BadInput, "the program could not be translated to LLVM IR");
  return translated;
}

std::string generate(llvm::Module &module, llvm::TargetMachine &machine,
                     llvm::CodeGenFileType type) {
  module.setTargetTriple(machine.getTargetTriple());
  module.setDataLayout(machine.createDataLayout());
  llvm::SmallString<0> code;
  llvm::raw_svector_ostream stream(code);
  llvm::legacy::PassManager passes;
  if (machine.addPassesToEmitFile(passes, stream, nullptr, type))
    throw Error(Status::Resource,
                "this LLVM cannot write code for " + machine.getTargetTriple().str());
  passes.run(module);
  return std::string(code);
}

/// Adds the `RsProgram`, field for field, and any `main`. A client's module is empty.
void addEntry(llvm::Module &module, const Manifest &manifest, const std::vector<std::string> &ptx,
              Entry entry) {
  llvm::LLVMContext &context = module.getContext();
  llvm::IRBuilder<> builder(context);
  llvm::Type *pointer = builder.getPtrTy();
  auto constant = [&](llvm::Constant *value, llvm::StringRef name) {
    return new llvm::GlobalVariable(module, value->getType(), true,
                                    llvm::GlobalValue::InternalLinkage, value, name);
  };
  std::string allPtx;
  std::vector<llvm::Constant *> cpuKernels;
  for (size_t kernel = 0; kernel < ptx.size(); ++kernel) {
    allPtx += ptx[kernel] + '\0';
    for (unsigned variant = 0; variant < RS_CPU_VARIANTS; ++variant)
      cpuKernels.push_back(module.getFunction(kCpuKernelPrefix + std::to_string(kernel) + "_" +
                                              std::to_string(variant)));
  }
  const std::vector<uint8_t> encoded = encodeManifest(manifest);
  llvm::GlobalVariable *table = module.getNamedGlobal(kTableName);
  llvm::Constant *evaluate = module.getFunction(kEvaluateName);
  llvm::Constant *null = llvm::Constant::getNullValue(pointer);
  llvm::GlobalVariable *program = constant(
      llvm::ConstantStruct::getAnon(
          {module.getOrInsertGlobal(manifest.schemeSymbol(), pointer),
           constant(llvm::ConstantDataArray::get(context, encoded), "manifest"),
           builder.getInt64(encoded.size()), table != nullptr ? table : null,
           builder.getInt64(table != nullptr ? table->getValueType()->getArrayNumElements() : 0),
           constant(llvm::ConstantDataArray::getString(context, allPtx), "ptx"),
           constant(llvm::ConstantArray::get(llvm::ArrayType::get(pointer, cpuKernels.size()),
                                             cpuKernels),
                    "cpu_kernels"),
           evaluate != nullptr ? evaluate : null}),
      "rs_program");
  if (entry == Entry::Library)
    return program->setLinkage(llvm::GlobalValue::ExternalLinkage);

  llvm::Type *integer = builder.getInt32Ty();
  auto *main = llvm::Function::Create(llvm::FunctionType::get(integer, {integer, pointer}, false),
                                      llvm::GlobalValue::ExternalLinkage, "main", module);
  builder.SetInsertPoint(llvm::BasicBlock::Create(context, "", main));
  builder.CreateRet(
      builder.CreateCall(module.getOrInsertFunction("rs_main", integer, integer, pointer, pointer),
                         {main->getArg(0), main->getArg(1), program}));
}

std::string generateForHost(llvm::Module &module) {
  // Strength reduction is slow on a loop with a hundred addresses, and they share one index anyway.
  if (llvm::cl::Option *option = llvm::cl::getRegisteredOptions().lookup("disable-lsr"))
    option->addOccurrence(0, "", "true");
  return generate(module, *makeMachine(llvm::sys::getDefaultTargetTriple(), "", ""),
                  llvm::CodeGenFileType::ObjectFile);
}

} // namespace

std::vector<std::string> extractPtx(mlir::ModuleOp module) {
  std::vector<std::future<std::string>> pending;
  llvm::DefaultThreadPool threads;
  for (mlir::ModuleOp device : llvm::to_vector(module.getOps<mlir::ModuleOp>())) {
    auto context = std::make_unique<llvm::LLVMContext>();
    std::unique_ptr<llvm::Module> code = translate(device, *context);
    // The oldest architecture that the runtime supports: the driver compiles it for the card.
    auto task = std::make_shared<std::packaged_task<std::string()>>(
        [machine = makeMachine("nvptx64-nvidia-cuda", "sm_80", "+ptx70"), code = std::move(code),
         context = std::move(context)]() mutable {
          const std::unique_ptr<llvm::Module> owned = std::move(code); // Ends before its context.
          return generate(*owned, *machine, llvm::CodeGenFileType::AssemblyFile);
        });
    pending.push_back(task->get_future());
    threads.async([task] { (*task)(); });
    device.erase();
  }
  std::vector<std::string> ptx;
  ptx.reserve(pending.size());
  for (std::future<std::string> &text : pending)
    ptx.push_back(text.get());
  return ptx;
}

std::string emitObject(mlir::ModuleOp module, const Manifest &manifest,
                       const std::vector<std::string> &ptx, Entry entry) {
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> host = translate(module, context);
  addEntry(*host, manifest, ptx, entry);
  return generateForHost(*host);
}

std::string emitClientObject(const Manifest &manifest, Entry entry) {
  llvm::LLVMContext context;
  llvm::Module host("ringsmith", context);
  addEntry(host, clientPart(manifest), {}, entry);
  return generateForHost(host);
}

} // namespace ringsmith
