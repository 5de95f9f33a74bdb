#pragma once

#include "runtime/common/io/DecimalMark.h"

#include <string>
#include <variant>
#include <vector>

namespace ringsmith {

enum class Command { Info, Keygen, Encrypt, Eval, Switch, Decrypt, Run, Bench, Migrate };
enum class DeviceChoice { Auto, Cuda, Cpu };

/// A program's command line. Each command reads only the fields of its own options.
struct Options {
  Command command = Command::Info;
  DeviceChoice device = DeviceChoice::Auto;
  std::string keyFolder;
  std::string existingSecret; ///< `--from`
  std::string switchedSecret; ///< `--switch-from`
  std::string key;
  std::string publicKey;
  std::string input;
  std::vector<std::string> ciphertexts; ///< `eval --input`
  std::string publicRows;
  std::string output = "-";
  std::vector<std::string> ports;
  std::vector<std::string> renames; ///< Each is OLD=NEW.
  DecimalMark decimal = DecimalMark::Unstated;
  bool bits = false;
  bool json = false;
  bool traceNoise = false;
  bool profile = false;

  /// Every file that the command reads.
  [[nodiscard]] std::vector<std::string> inputPaths() const;
};

/// The options, or else the exit status, once help or a usage error has been printed.
std::variant<Options, int> parseOptions(int argc, char **argv, bool isClient);

} // namespace ringsmith
