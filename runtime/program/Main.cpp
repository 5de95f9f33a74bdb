#include "runtime/common/files/Migration.h"
#include "runtime/common/io/AtomicFile.h"
#include "runtime/common/support/Failure.h"
#include "runtime/device/cpu/Heap.h"
#include "runtime/program/Commands.h"
#include "runtime/program/SwitchFit.h"

#include <algorithm>
#include <filesystem>
#include <iostream>

namespace ringsmith {
namespace {

void checkPaths(const Options &options) {
  const std::vector<std::string> inputs = options.inputPaths();
  if (std::ranges::count(inputs, "-") > 1)
    throw Error(Status::BadUsage, "only one file can be read from standard input");
  if (std::error_code absent; options.output != "-" &&
                              std::filesystem::equivalent(options.output, "/proc/self/exe", absent))
    throw Error(Status::BadUsage,
                "the output " + options.output + " is this program; choose another name");
  checkOutputPath(options.output, inputs);
}

void migrateCommand(const Options &options) {
  RecordReader evalKey(options.key);
  RecordReader publicKey(options.publicKey);
  mergePublicKey(evalKey, publicKey, options.output);
}

void dispatch(const Program &program, const Options &options) {
  switch (options.command) {
  case Command::Info:
    return infoCommand(program, options);
  case Command::Keygen:
    return keygenCommand(program, options);
  case Command::Encrypt:
    return encryptCommand(program, options);
  case Command::Eval:
    return evalCommand(program, options);
  case Command::Switch:
    requireTfhe(program, "switch");
    if constexpr (kWordBits == 32)
      switchCommand(program, options);
    return;
  case Command::Decrypt:
    return decryptCommand(program, options);
  case Command::Run:
    return runCommand(program, options);
  case Command::Bench:
    return benchCommand(program, options);
  case Command::Migrate:
    return migrateCommand(options);
  }
}

} // namespace
} // namespace ringsmith

int rs_main(int argc, char **argv, const RsProgram *code) {
  using namespace ringsmith;
  cpu::prepareHeap();
  try {
    const Program program(*code);
    const std::variant<Options, int> parsed = parseOptions(argc, argv, program.isClient());
    if (const int *status = std::get_if<int>(&parsed))
      return *status;
    noteSecurity(program);
    checkPaths(std::get<Options>(parsed));
    dispatch(program, std::get<Options>(parsed));
    return static_cast<int>(Status::Success);
  } catch (const std::exception &thrown) {
    const Failure failure(thrown);
    std::cerr << "error: " << failure.message << '\n';
    return failure.status;
  }
}
