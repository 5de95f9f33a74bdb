include "passes/PassOptions.td"

class ExecPass<string flag> : Pass<flag, "::mlir::ModuleOp"> {
  let dependentDialects = ["::ringsmith::exec::ExecDialect"];
}

def FHEToExec : ExecPass<"fhe-to-exec"> {
  let summary = "Split ciphertexts into polynomials";
  let description = [{
    A product becomes its tensor product. A relinearization whose only use is a modulus switch
    takes that switch in, as both divide by primes. On a decomposition ring it also takes in the
    transform, if nothing needs its result in coefficient form. At each level, the noisiest value before a
    switch and the noisiest after one get a probe. If nothing switches, the noisiest output does.

    For numbers, coefficients and scaling factors become integer weights, BFV's products are taken
    on more limbs and scaled down, and rotations of one value share a launch.
  }];
  let options = [Option<"mergeSwitches", "merge-switches", "bool", "true",
                        "Merge a modulus switch into the relinearization before it">];
}

def ExecRematerialize : ExecPass<"exec-rematerialize"> {
  let summary = "Repeat cheap work on uniform values in each batch, if that saves much memory";
  let description = [{
    What the batches read of uniform values stays on the device throughout. Many of those values
    may be sums and modulus switches of a few, as a cipher's round keys are. This pass keeps only a
    minimum cut, and marks copies of the operations after it as `exec.repeated`.
  }];
  let options = [Option<"leastSaving", "least-saving", "uint64_t", "uint64_t{4} << 30",
                        "The bytes that are worth the work">];
}

def ExecFuse : ExecPass<"exec-fuse"> {
  let summary = "Gather pointwise operations into generated kernels";
  let description = [{
    Results that read the same polynomials go into one kernel, whose body is a function of `arith`
    operations on words. A sum that two kernels need is computed in both, which is cheaper than
    storing it. Regions of the same shape share a kernel. If the kernels would still have more than
    `code-limit` operations in all, the shapes that move the most data for their size are kept, and
    the other regions are made smaller, until their shapes repeat.
  }];
  let dependentDialects = ["::ringsmith::exec::ExecDialect", "::mlir::arith::ArithDialect"];
  let options = [
    Option<"fuse", "fuse", "bool", "true", "Otherwise each operation is a kernel of its own">,
    Option<"codeLimit", "code-limit", "unsigned", "8000", "Operations in all the kernels">];
}

def ExecBatch : ExecPass<"exec-batch"> {
  let summary = "Order the launches, and merge independent ones of the same step";
  let description = [{
    Works depth first from the outputs, which keeps few values alive. Each launch takes along
    others of its step that are ready, until their results and scratch space reach `launch-bytes`.
    Under a memory limit, launches are made narrower until the program fits or they are too small
    to fill a GPU.
  }];
  let options = [
    Option<"launchBytes", "launch-bytes", "uint64_t", "800 << 20",
           "Memory for one launch; 0 merges nothing">,
    memoryLimitOption];
}

def ExecPlanBuffers : ExecPass<"exec-plan-buffers"> {
  let summary = "Give every polynomial a place in one arena";
  let description = [{
    A place is reused once its value is dead, and limbs that no later launch reads are given back
    early. Under a memory limit, the values and keys whose next use is furthest off wait in host
    memory. A limit that cannot be met is refused with the least that can. Each launch notes, as
    `live`, the units that are in use while it runs.
  }];
  let options = [memoryLimitOption];
}

def ExecToLLVM : ExecPass<"exec-to-llvm"> {
  let summary = "Lower launches to calls of the runtime, and kernels to CPU and GPU code";
  let description = [{
    `@main` becomes `@ringsmith_evaluate`, with one call for each launch and the rows in a constant
    table. Each kernel's body is vectorized into a loop for each CPU variant, and into an NVVM
    kernel in a nested module of its own.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}
