#include "passes/Exec/LowerKernel.h"

#include "dialects/Exec/ExecOps.h"
#include "passes/Exec/Passes.h"
#include "runtime/common/abi/ringsmith_runtime.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace ringsmith::exec {
namespace {

constexpr unsigned kGpuGlobalMemory = 1;

unsigned countWeights(func::FuncOp kernel) {
  const auto count = kernel->getAttrOfType<IntegerAttr>(kKernelWeightsAttrName);
  return count ? count.getInt() : 0;
}

/// No processor has a vector product of such words, so a thread or an iteration takes one.
bool hasWideWords(func::FuncOp kernel) { return kernel.getArgumentTypes().front().isInteger(64); }

class Emitter {
public:
  Emitter(func::FuncOp kernel, unsigned lanes)
      : builder(kernel.getContext()), location(kernel.getLoc()),
        word(kernel.getArgumentTypes().front()), entry(builder.getI32Type()),
        index(builder.getI64Type()), kernel(kernel), lanes(lanes) {}

  /// Starts a function that returns nothing, and moves to its entry.
  LLVM::LLVMFuncOp begin(OpBuilder &parent, const Twine &name, ArrayRef<Type> arguments) {
    auto function = LLVM::LLVMFuncOp::create(
        parent, location, name.str(),
        LLVM::LLVMFunctionType::get(builder.getType<LLVM::LLVMVoidType>(), arguments));
    builder.setInsertionPointToStart(function.addEntryBlock(builder));
    return function;
  }

  template <typename Op, typename... Arguments>
  Op make(Arguments &&...arguments) {
    return Op::create(builder, location, std::forward<Arguments>(arguments)...);
  }
  Value constant(int64_t value) { return make<LLVM::ConstantOp>(index, value); }
  Value times(Value value, int64_t factor) { return make<LLVM::MulOp>(value, constant(factor)); }
  Value advance(Value pointer, Value words) {
    return make<LLVM::GEPOp>(pointer.getType(), word, pointer, ValueRange(words));
  }
  Value loadWord(Value pointer, int64_t at) {
    return make<LLVM::LoadOp>(word, advance(pointer, constant(at)));
  }
  /// The table has entries of 32 bits, whatever the word.
  Value advanceEntries(Value pointer, Value entries) {
    return make<LLVM::GEPOp>(pointer.getType(), entry, pointer, ValueRange(entries));
  }
  Value loadEntry(Value row, int64_t at) {
    return make<LLVM::SExtOp>(index, make<LLVM::LoadOp>(entry, advanceEntries(row, constant(at))));
  }
  [[nodiscard]] unsigned wordBytes() const { return word.getIntOrFloatBitWidth() / 8; }
  Value gpuRegister(StringRef name) {
    OperationState state(location, ("nvvm.read.ptx.sreg." + name).str(), {}, entry);
    return make<LLVM::ZExtOp>(index, builder.create(state)->getResult(0));
  }

  /// The offset in words of each polynomial of a row of the table.
  SmallVector<Value> loadOffsets(Value row, Value unitWords) {
    SmallVector<Value> offsets;
    for (int64_t k = 0; k < describeKernel(kernel).arity - countWeights(kernel); ++k)
      offsets.push_back(make<LLVM::MulOp>(loadEntry(row, k), unitWords));
    return offsets;
  }

  SmallVector<Value> loadWeights(Value row, Value limbIndex) {
    SmallVector<Value> weights;
    const int64_t arity = describeKernel(kernel).arity;
    for (int64_t k = arity - countWeights(kernel); k < arity; ++k) {
      const Value words = advanceEntries(row, loadEntry(row, k));
      weights.push_back(make<LLVM::LoadOp>(word, advance(words, limbIndex), sizeof(uint32_t)));
    }
    return weights;
  }

  /// The kernel's body on the `lanes` words from `position` on. Every load comes before any store.
  void computeWords(Value limb, ArrayRef<Value> offsets, ArrayRef<Value> weights, Value position,
                    Value prime, Value inverse, unsigned alignment) {
    const Type words = vectorOf(word);
    const Value start = advance(limb, position);
    const Value isFirst = make<LLVM::ZExtOp>(
        word, make<LLVM::ICmpOp>(LLVM::ICmpPredicate::eq, position, constant(0)));
    SmallVector<Value> arguments{splat(prime), splat(inverse), inFirstLane(isFirst)};
    for (const Value offset : offsets.drop_back(kernel.getNumResults()))
      arguments.push_back(make<LLVM::LoadOp>(words, advance(start, offset), alignment));
    for (const Value weight : weights)
      arguments.push_back(splat(weight));
    IRMapping mapping;
    mapping.map(kernel.getArguments(), arguments);
    for (Operation &op : kernel.front().without_terminator()) {
      Operation *copy = builder.clone(op, mapping);
      const Type type = vectorOf(op.getResult(0).getType());
      copy->getResult(0).setType(type);
      if (const Attribute scalar = op.getAttr("value"); scalar && !isScalar())
        copy->setAttr("value", DenseElementsAttr::get(cast<VectorType>(type), scalar));
    }
    for (const auto [result, offset] : llvm::zip(kernel.front().getTerminator()->getOperands(),
                                                 offsets.take_back(kernel.getNumResults())))
      make<LLVM::StoreOp>(mapping.lookup(result), advance(start, offset), alignment);
  }

  OpBuilder builder;
  Location location;
  Type word;
  Type entry;
  Type index;

private:
  /// LLVM cannot lower every operation on a vector of one 128-bit integer.
  [[nodiscard]] bool isScalar() const { return hasWideWords(kernel); }
  [[nodiscard]] Type vectorOf(Type element) const {
    return isScalar() ? element : VectorType::get(lanes, element);
  }
  Value inFirstLane(Value scalar) {
    if (isScalar())
      return scalar;
    return make<LLVM::InsertElementOp>(make<LLVM::ZeroOp>(vectorOf(word)), scalar, constant(0));
  }
  Value splat(Value scalar) {
    if (isScalar())
      return scalar;
    const Value first = inFirstLane(scalar);
    return make<LLVM::ShuffleVectorOp>(first, first, SmallVector<int32_t>(lanes, 0));
  }

  func::FuncOp kernel;
  unsigned lanes;
};

} // namespace

KernelInfo describeKernel(func::FuncOp kernel) {
  const uint32_t arity =
      kernel.getNumArguments() - kKernelContextArguments + kernel.getNumResults();
  // Wide accesses keep more bytes in flight, as far as the registers allow.
  const uint32_t polys = arity - countWeights(kernel);
  const uint32_t lanes = hasWideWords(kernel) || polys > 48 ? 1 : polys > 16 ? 2 : 4;
  return {arity,
          static_cast<uint32_t>(kernel->getAttrOfType<IntegerAttr>(kKernelAttrName).getInt()),
          lanes};
}

void buildCpuKernel(OpBuilder &builder, func::FuncOp kernel, unsigned number, unsigned variant) {
  // SSE2 has no unsigned minimum, so vectors would gain it little and take long to compile.
  const unsigned lanes = variant == 0 || hasWideWords(kernel) ? 1 : RS_CPU_LANES;
  Emitter emit(kernel, lanes);
  const Type pointer = builder.getType<LLVM::LLVMPointerType>();
  LLVM::LLVMFuncOp function = emit.begin(
      builder, kCpuKernelPrefix + Twine(number) + "_" + Twine(variant),
      {pointer, pointer, emit.index, emit.word, emit.word, emit.index, emit.index, emit.index});
  if (variant == 1)
    function.setTargetFeaturesAttr(LLVM::TargetFeaturesAttr::get(builder.getContext(), "+avx2"));
  const Value limb = function.getArgument(0);
  const SmallVector<Value> offsets =
      emit.loadOffsets(function.getArgument(1), function.getArgument(2));
  const SmallVector<Value> weights =
      emit.loadWeights(function.getArgument(1), function.getArgument(7));
  const Value prime = function.getArgument(3);
  const Value inverse = function.getArgument(4);
  const Value begin = function.getArgument(5);
  const Value end = function.getArgument(6);

  Block *loop = function.addBlock();
  Block *exit = function.addBlock();
  auto continueFrom = [&](Value position) {
    emit.make<LLVM::CondBrOp>(emit.make<LLVM::ICmpOp>(LLVM::ICmpPredicate::ult, position, end),
                              loop, ValueRange(position), exit, ValueRange());
  };
  const Value position = loop->addArgument(emit.index, emit.location);
  continueFrom(begin);
  emit.builder.setInsertionPointToStart(loop);
  emit.computeWords(limb, offsets, weights, position, prime, inverse, emit.wordBytes());
  continueFrom(emit.make<LLVM::AddOp>(position, emit.constant(lanes)));
  emit.builder.setInsertionPointToStart(exit);
  emit.make<LLVM::ReturnOp>(ValueRange());
}

void buildGpuKernel(OpBuilder &builder, func::FuncOp kernel, unsigned number) {
  const KernelInfo info = describeKernel(kernel);
  Emitter emit(kernel, info.lanes);
  const Type pointer = builder.getType<LLVM::LLVMPointerType>(kGpuGlobalMemory);
  LLVM::LLVMFuncOp function = emit.begin(builder, "ringsmith_kernel_" + Twine(number),
                                         {pointer, pointer, pointer, emit.index});
  function->setAttr("nvvm.kernel", builder.getUnitAttr());
  function->setAttr("nvvm.maxntid", builder.getDenseI32ArrayAttr({RS_GPU_THREADS}));
  const Value unitWords = function.getArgument(3);
  const Value limb = emit.gpuRegister("ctaid.z");
  const Value thread = emit.make<LLVM::AddOp>(
      emit.times(emit.gpuRegister("ctaid.y"), RS_GPU_THREADS), emit.gpuRegister("tid.x"));
  const Value row = emit.advanceEntries(function.getArgument(1),
                                        emit.times(emit.gpuRegister("ctaid.x"), info.arity));
  const Value modulus = emit.advance(function.getArgument(2), emit.times(limb, 2));
  const Value limbStart = emit.make<LLVM::MulOp>(emit.times(limb, info.limbUnits), unitWords);
  const SmallVector<Value> offsets = emit.loadOffsets(row, unitWords);
  const SmallVector<Value> weights = emit.loadWeights(row, limb);
  const Value prime = emit.loadWord(modulus, 0);
  const Value inverse = emit.loadWord(modulus, 1);
  const Value position = emit.times(thread, info.lanes);
  emit.computeWords(emit.advance(function.getArgument(0), limbStart), offsets, weights, position,
                    prime, inverse, info.lanes * emit.wordBytes());
  emit.make<LLVM::ReturnOp>(ValueRange());
}

} // namespace ringsmith::exec
