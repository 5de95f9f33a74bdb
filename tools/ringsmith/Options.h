#pragma once

#include "frontend/Format.h"
#include "frontend/ModelOptions.h"
#include "passes/Select/PipelineOptions.h"
#include "runtime/common/files/Header.h"
#include "runtime/common/io/DecimalMark.h"

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace ringsmith {

struct Options {
  enum class Command : uint8_t {
    Compile,
    Simulate,
    Run,
    Explain,
    Migrate,
    Inspect,
    Decrypt,
    Client
  };

  Command command = Command::Compile;
  std::string circuit;
  std::vector<std::string> moreFiles;
  std::vector<std::string> includeFolders;
  std::vector<std::pair<std::string, std::string>> defines;
  std::optional<Format> format;
  std::string top;
  std::string samples; ///< The rows of `--calibrate`.
  ModelOptions model;
  PipelineOptions pipeline;
  bool batchWasGiven = false;
  bool wordWasGiven = false;
  std::string program; ///< -o; empty if there is none.
  std::string report;
  std::string depfile;
  std::string relinkKit;
  bool isClient = false;
  bool isShared = false;
  std::string parametersFrom;
  std::vector<std::string> renames;
  std::optional<Header> stored; ///< The header of that file, its ports renamed.
  uint32_t storedVersion = 0;   ///< Its format version.
  uint32_t spareDepth = 0;
  bool isDepthUnlimited = false; ///< `--spare-depth unlimited`. Under TFHE any spare depth is that.
  bool isResident = false;
  std::optional<Stage> emit;
  bool drawsGraph = false; ///< `--emit dot`, which shows the stage `fhe`.
  bool printPipeline = false;

  std::string inputRows;
  std::string outputRows = "-";
  std::string device = "auto";
  DecimalMark decimal = DecimalMark::Unstated;
  bool bits = false;
  bool traceNoise = false;

  std::string file; ///< What `inspect`, `decrypt` and `client` read.
  std::string key;
  bool json = false;

  std::string oldKey;
  std::string publicKey; ///< Empty if `oldKey` is a secret key.
  std::string newKey;
};

/// The options, or the exit status once help or a usage error has been printed. Throws Error
/// if the file of `--parameters-from` is bad.
std::variant<Options, int> parseOptions(int argc, char **argv);

} // namespace ringsmith
