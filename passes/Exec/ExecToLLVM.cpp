#include "dialects/Exec/ExecOps.h"
#include "passes/Exec/LowerKernel.h"
#include "passes/Exec/Passes.h"
#include "passes/FHE/Program.h"
#include "runtime/common/abi/ringsmith_runtime.h"

#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Target/LLVMIR/Dialect/NVVM/NVVMToLLVMIRTranslation.h"

using namespace mlir;

namespace ringsmith {

#define GEN_PASS_DEF_EXECTOLLVM
#include "passes/Exec/Passes.h.inc"

namespace {

using namespace exec;

/// LLVM's time grows faster than the length of a function, so the calls are split among several.
constexpr size_t kCallsPerFunction = 512;

class CallLowering {
public:
  CallLowering(func::FuncOp main, Parameters parameters)
      : top(main), location(main.getLoc()), parameters(std::move(parameters)) {}

  void run(ArrayRef<LaunchOp> launches) {
    LLVM::LLVMFuncOp evaluate = declare(kEvaluateName, 0);
    OpBuilder outer = OpBuilder::atBlockBegin(evaluate.addEntryBlock(top));
    for (size_t first = 0; first < launches.size(); first += kCallsPerFunction) {
      LLVM::LLVMFuncOp part = declare("ringsmith_launches_" + std::to_string(first), 0);
      part.setLinkage(LLVM::Linkage::Internal);
      part.setNoInline(true);
      OpBuilder inner = OpBuilder::atBlockBegin(part.addEntryBlock(top));
      for (const LaunchOp launch : launches.drop_front(first).take_front(kCallsPerFunction))
        call(inner, part.getArgument(0), launch);
      LLVM::ReturnOp::create(inner, location, ValueRange());
      LLVM::CallOp::create(outer, location, part, evaluate.getArgument(0));
    }
    LLVM::ReturnOp::create(outer, location, ValueRange());

    table.push_back(0); // So that it is never empty.
    LLVM::GlobalOp::create(top, location, LLVM::LLVMArrayType::get(top.getI32Type(), table.size()),
                           true, LLVM::Linkage::External, kTableName, top.getI32TensorAttr(table));
  }

private:
  /// A function of the evaluation and some words.
  LLVM::LLVMFuncOp declare(StringRef name, size_t words) {
    SmallVector<Type> arguments(words + 1, top.getI32Type());
    arguments[0] = top.getType<LLVM::LLVMPointerType>();
    return LLVM::LLVMFuncOp::create(
        top, location, name,
        LLVM::LLVMFunctionType::get(top.getType<LLVM::LLVMVoidType>(), arguments));
  }

  /// Each row ends with the distances to its blocks of weights, which follow all the rows. A matrix
  /// is one block, so that a kernel reads it in order, and any other weight is its own.
  void appendRows(LaunchOp launch) {
    const ArrayRef<int32_t> rows = launch.getRows();
    if (!launch.getWeightsAttr() || launch.getWeightsAttr().empty())
      return llvm::append_range(table, rows);
    ArrayRef<Attribute> weights = launch.getWeightsAttr().getValue();
    const size_t count = launch.getCount();
    const size_t blocksInRow = isa<MatrixAttr>(launch.getStep()) ? 1 : weights.size() / count;
    const size_t blockSize = weights.size() / count / blocksInRow;
    const size_t end = table.size() + rows.size() + count * blocksInRow;
    std::vector<int32_t> residues;
    DenseMap<ArrayRef<Attribute>, size_t> starts;
    for (size_t i = 0; i < count; ++i) {
      const size_t row = table.size();
      llvm::append_range(table, launch.row(i));
      for (size_t block = 0; block < blocksInRow; ++block) {
        const ArrayRef<Attribute> own = weights.take_front(blockSize);
        weights = weights.drop_front(blockSize);
        const auto [start, isNew] = starts.try_emplace(own, end + residues.size());
        table.push_back(static_cast<int32_t>(start->second - row));
        if (isNew)
          appendResidues(own, launch.getStep().getLimbs(), residues);
      }
    }
    llvm::append_range(table, residues);
  }

  /// As [limb][weight].
  void appendResidues(ArrayRef<Attribute> weights, uint32_t limbs, std::vector<int32_t> &to) const {
    const size_t parts = parameters.wordBits / 32;
    const size_t first = to.size();
    to.resize(first + limbs * weights.size() * parts);
    for (const auto [index, weight] : llvm::enumerate(weights)) {
      // Montgomery's reduction takes the shift out.
      const Integer scaled = toNumber(weight).get_num() << parameters.wordBits;
      for (size_t limb = 0; limb < limbs; ++limb) {
        const uint64_t residue = mpz_fdiv_ui(scaled.get_mpz_t(), parameters.chain[limb]);
        for (size_t part = 0; part < parts; ++part)
          to[first + (limb * weights.size() + index) * parts + part] =
              static_cast<int32_t>(residue >> 32 * part);
      }
    }
  }

  void call(OpBuilder &builder, Value evaluation, LaunchOp launch) {
    auto [name, words, preamble] = launch.getStep().call(launch.keyOffsets());
    words.insert(words.begin(), {static_cast<uint32_t>(table.size()), launch.getCount()});
    llvm::append_range(table, preamble);
    appendRows(launch);
    LLVM::LLVMFuncOp &callee = callees[name];
    if (!callee)
      callee = declare(name, words.size());
    SmallVector<Value> arguments{evaluation};
    for (const uint32_t word : words)
      arguments.push_back(LLVM::ConstantOp::create(builder, location, builder.getI32Type(), word));
    LLVM::CallOp::create(builder, launch.getLoc(), callee, arguments);
  }

  OpBuilder top;
  Location location;
  Parameters parameters;
  std::vector<int32_t> table;
  llvm::StringMap<LLVM::LLVMFuncOp> callees;
};

struct ExecToLLVMPass : impl::ExecToLLVMBase<ExecToLLVMPass> {
  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    registerNVVMDialectTranslation(registry); // Brings the dialect, without its large header.
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    FailureOr<func::FuncOp> main = fhe::findMain(module);
    if (failed(main))
      return signalPassFailure();
    const fhe::ParametersAttr parameters = fhe::getParametersAttr(module);
    if (!getMemoryAttr(module) || (!parameters && !fhe::getGatesAttr(module))) {
      emitError(module.getLoc(), "expected a module as exec-plan-buffers leaves it");
      return signalPassFailure();
    }
    CallLowering(*main, parameters ? fhe::toParameters(parameters) : Parameters())
        .run(llvm::to_vector(main->getOps<LaunchOp>()));

    unsigned number = 0;
    for (func::FuncOp function : llvm::to_vector(module.getOps<func::FuncOp>())) {
      if (function->hasAttr(kKernelAttrName))
        lowerKernel(function, number++);
      function.erase();
    }
    module->setDiscardableAttrs(DictionaryAttr::get(&getContext()));
    OpPassManager arithmetic(ModuleOp::getOperationName());
    arithmetic.addPass(createArithToLLVMConversionPass());
    if (failed(runPipeline(arithmetic, module)))
      signalPassFailure();
  }

  static void lowerKernel(func::FuncOp kernel, unsigned number) {
    OpBuilder builder(kernel);
    for (unsigned variant = 0; variant < RS_CPU_VARIANTS; ++variant)
      buildCpuKernel(builder, kernel, number, variant);
    auto device = ModuleOp::create(builder, kernel.getLoc(), "gpu_" + std::to_string(number));
    builder.setInsertionPointToStart(device.getBody());
    buildGpuKernel(builder, kernel, number);
  }
};

} // namespace
} // namespace ringsmith
