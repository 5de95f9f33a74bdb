// The fields of `Target` in Model/Target.h, as options of a pass.
#ifndef RINGSMITH_PASS_OPTIONS
#define RINGSMITH_PASS_OPTIONS

include "mlir/Pass/PassBase.td"

defvar securityOption = Option<"security", "security", "unsigned", "128",
                               "Bits of security: 128, 192 or 256">;
defvar insecureOption = Option<"insecure", "insecure", "bool", "false",
                               "Accept parameters that are too small to be secure">;
defvar targetOptions = [
  Option<"batch", "batch", "uint64_t", "2048", "The rows to evaluate at once">,
  securityOption,
  Option<"ringChoice", "ring", "std::string", "\"0\"",
         "The only ring to consider, such as 65537 or 8191x2731; or cyclotomic; or 0 for any">,
  insecureOption,
  Option<"scheme", "scheme", "std::string", "\"auto\"", "auto, or the name of a scheme">,
  Option<"word", "word", "unsigned", "32", "Bits of a word: 32, or for numbers 64">];

defvar floodOption = Option<"flood", "flood", "bool", "true", "Flood the results with noise">;
defvar memoryLimitOption = Option<"memoryLimit", "memory-limit", "uint64_t", "0",
                                  "Device memory in bytes, if limited">;

#endif
