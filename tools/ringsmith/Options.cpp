#include "tools/ringsmith/Options.h"

#include "runtime/common/files/RecordFile.h"
#include "runtime/common/io/DecimalOption.h"
#include "runtime/common/netlist/NumberText.h"
#include "runtime/common/params/GateParameters.h"
#include "runtime/common/params/Ring.h"
#include "runtime/common/params/Unsafe.h"
#include "runtime/common/support/Error.h"
#include "runtime/common/support/Renames.h"

#include <CLI/CLI.hpp>

#include <cmath>
#include <regex>

namespace ringsmith {
namespace {

const std::map<std::string, Stage> kStages = {{"circuit", Stage::Circuit}, {"fhe", Stage::Fhe},
                                              {"dot", Stage::Fhe},         {"exec", Stage::Exec},
                                              {"llvm", Stage::Llvm},       {"ptx", Stage::Ptx},
                                              {"object", Stage::Object}};

const std::map<std::string, Optimization> kOptimizations = {
    {"min-cut", Optimization::MinCut},
    {"late-switches", Optimization::LateSwitches},
    {"shared-transforms", Optimization::SharedTransforms},
    {"cancelled-sums", Optimization::CancelledSums},
    {"tuned-keys", Optimization::TunedKeys},
    {"merged-switches", Optimization::MergedSwitches},
    {"rematerialization", Optimization::Rematerialization},
    {"fusion", Optimization::Fusion},
    {"batching", Optimization::Batching},
    {"packing", Optimization::Packing},
    {"folded-gates", Optimization::FoldedGates},
    {"flooding", Optimization::Flooding}};

/// CLI11 would read 010 as octal, and -1 as the largest number.
std::string requireDecimal(const std::string &text) {
  const bool isDecimal =
      !text.empty() && text[0] != '0' && text.find_first_not_of("0123456789") == std::string::npos;
  return isDecimal ? "" : "'" + text + "' is not a positive decimal number";
}

std::string requireName(const std::string &text) {
  return text.empty() ? "the file name is empty" : "";
}

void readRing(const std::string &text, Target &target) try {
  target.setRing(text);
  if (target.ring == 0 && !target.isCyclotomic)
    throw Error(Status::BadUsage, requireDecimal(text));
} catch (const Error &error) {
  throw CLI::ValidationError("--ring", error.what());
}

void checkRing(const PipelineOptions &pipeline) try {
  const std::optional<GateSchemeKind> gates = findGateScheme(pipeline.scheme);
  if (gates && Ring::namesDecomposition(pipeline.ring))
    throw Error(Status::BadUsage, "the ring " + pipeline.ringOption() + " serves only BGV");
  if (gates)
    GateParameters{*gates, pipeline.ring, 1}.validate();
  else
    Ring{pipeline.ring};
} catch (const Error &error) {
  throw CLI::ValidationError("--ring", error.what());
}

void readSpareDepth(const std::string &text, Options &options) {
  options.isDepthUnlimited = text == "unlimited";
  if (options.isDepthUnlimited)
    options.spareDepth = 1;
  else if ((text != "0" && !requireDecimal(text).empty()) ||
           !CLI::detail::lexical_cast(text, options.spareDepth) ||
           options.spareDepth > Parameters::kMaxLimbs)
    throw CLI::ValidationError("--spare-depth", "'" + text + "' is not a number from 0 to " +
                                                    std::to_string(Parameters::kMaxLimbs) +
                                                    ", or 'unlimited'");
}

/// Only TFHE gives results that are as good as fresh inputs.
void aimAtUnlimitedDepth(Options &options) {
  PipelineOptions &pipeline = options.pipeline;
  const auto refuse = [](const std::string &reason) {
    throw CLI::ValidationError("--spare-depth unlimited needs TFHE, " + reason);
  };
  const std::string tfhe(schemeName(GateSchemeKind::Tfhe));
  if (pipeline.namesScheme() && pipeline.scheme != tfhe)
    refuse(options.stored ? "and " + options.parametersFrom + " has " + pipeline.scheme
                          : "not " + pipeline.scheme + "; leave out --scheme");
  if (pipeline.security != Target().security)
    refuse("which has 128-bit security only");
  if (pipeline.word != Target().word)
    refuse("which runs on 32-bit words only");
  pipeline.scheme = tfhe;
  if (pipeline.ring != 0)
    checkRing(pipeline);
}

uint64_t parseSize(std::string text) {
  constexpr double kKilo = 1e3;
  constexpr double kKibi = 1024;
  std::map<std::string, double> units{{"b", 1}};
  for (const auto &[letter, power] :
       std::map<std::string, int>{{"k", 1}, {"m", 2}, {"g", 3}, {"t", 4}}) {
    units[letter] = units[letter + "b"] = std::pow(kKilo, power);
    units[letter + "ib"] = std::pow(kKibi, power);
  }
  const std::string given = text;
  double bytes = 0;
  if (!CLI::AsNumberWithUnit(units)(text).empty() || !CLI::detail::lexical_cast(text, bytes) ||
      std::isnan(bytes) || bytes < 1 || bytes >= 0x1p60)
    throw CLI::ValidationError("--memory-limit",
                               "'" + given + "' is not a size such as 8GB, 7.5GiB or 500MB");
  return static_cast<uint64_t>(bytes);
}

/// In bits a second. The unit is required, since Mb and MB are easily confused.
double parseRate(const std::string &text) {
  constexpr std::string_view kPrefixes = "kmgt";
  static const std::regex kRate(R"((\d{1,15}(?:\.\d{1,15})?) ?([kmgt]?)bit(?:/s)?)",
                                std::regex::icase);
  std::smatch parts;
  if (!std::regex_match(text, parts, kRate) || std::stod(parts[1]) == 0)
    throw CLI::ValidationError("--link", "'" + text + "' is not a rate such as 100Mbit or 2.5Gbit");
  const size_t power =
      parts.length(2) == 0 ? 0 : 1 + kPrefixes.find(CLI::detail::to_lower(parts[2]));
  return std::stod(parts[1]) * std::pow(1e3, power);
}

void addRange(const std::string &text, ModelOptions &model) {
  const size_t equals = text.rfind('=');
  const size_t colon = text.find(':', equals);
  if (equals == 0 || colon == std::string::npos)
    throw CLI::ValidationError("takes NAME=LOW:HIGH, got '" + text + "'");
  const std::optional<Number> low = parseDecimal(text.substr(equals + 1, colon - equals - 1));
  const std::optional<Number> high = parseDecimal(text.substr(colon + 1));
  if (!low || !high || *low >= *high)
    throw CLI::ValidationError("takes a number and then a greater one, got '" + text + "'");
  if (!model.ranges.try_emplace(text.substr(0, equals), Interval{*low, *high}).second)
    throw CLI::ValidationError("names '" + text.substr(0, equals) + "' twice");
}

void addModelOptions(CLI::App &command, ModelOptions &model) {
  command.add_option("--within", "The precision of an ONNX model's real outputs")
      ->type_name("P")
      ->each([&model](const std::string &text) {
        model.within = parseDecimal(text);
        if (!model.within || *model.within < 0x1p-100 || *model.within > 0x1p100)
          throw CLI::ValidationError("takes a precision such as 0.01, got '" + text + "'");
      });
  command.add_option("--range", "The range of a model's input (default: from --calibrate)")
      ->type_name("NAME=LOW:HIGH")
      ->take_all()
      ->each([&model](const std::string &text) { addRange(text, model); });
  command.add_option("--outputs", model.outputs, "The outputs of a model to keep (default: all)")
      ->type_name("NAME")
      ->delimiter(',')
      ->allow_extra_args(false);
}

CLI::App *addCommand(CLI::App &app, Options &options, Options::Command command,
                     const std::string &name, const std::string &description) {
  CLI::App *added = app.add_subcommand(name, description);
  added->preparse_callback([&options, command](size_t) { options.command = command; });
  added
      ->add_option("CIRCUIT", options.circuit,
                   "A .circ file, a netlist, an ONNX model or MLIR; - is standard input")
      ->required();
  added->add_option("MORE", options.moreFiles, "Further files of Verilog");
  added->add_option("-I", options.includeFolders, "A folder for Verilog's `include")
      ->type_name("DIR")
      ->allow_extra_args(false);
  added->add_option("--format", "The format of CIRCUIT (default: told from its content)")
      ->check(CLI::IsMember(kFormats))
      ->each([&options](const std::string &name) { options.format = kFormats.at(name); });
  added
      ->add_option("--top", options.top,
                   "The module of a Verilog file (default: the one that no other uses)")
      ->type_name("MODULE");
  added
      ->add_option("--calibrate", options.samples,
                   "Take ranges and precision from these sample rows")
      ->type_name("ROWS")
      ->check(requireName);
  addModelOptions(*added, options.model);
  added->add_option("-D", "Set a constant of a .circ file, or a parameter or macro of Verilog")
      ->type_name("NAME=VALUE")
      ->take_all()
      ->each([&options](const std::string &define) {
        const size_t equals = define.find('=');
        if (equals == 0 || equals == define.size() - 1)
          throw CLI::ValidationError("takes NAME=VALUE, got '" + define + "'");
        options.defines.emplace_back(define.substr(0, equals),
                                     equals == std::string::npos ? "1" : define.substr(equals + 1));
      });
  return added;
}

void addCompileOptions(CLI::App &command, Options &options) {
  PipelineOptions &pipeline = options.pipeline;
  command.add_option("-o", options.program, "The program, or the file for --emit")
      ->type_name("PROGRAM")
      ->check(requireName);
  command.add_option("--report", options.report, "Write parameters, counts and sizes as JSON")
      ->type_name("FILE")
      ->check(requireName);
  command
      .add_option("-O", pipeline.level,
                  "0: the plain schedule; 1: all the scheduling and fusion; "
                  "2 (default): also rewrite the circuit")
      ->check(CLI::Range(0, 2))
      ->take_last();
  command
      .add_option("--minimize",
                  "The time (default), the depth after -O2, or the size of inputs and outputs")
      ->check(CLI::IsMember({"time", "depth", "size"}))
      ->each([&pipeline](const std::string &goal) {
        pipeline.minimizeDepth = goal == "depth";
        pipeline.traffic.isMinimized = goal == "size";
      });
  command
      .add_option_function<std::string>(
          "--link",
          [&pipeline](const std::string &rate) {
            pipeline.traffic.bitsPerSecond = parseRate(rate);
          },
          "How fast inputs and outputs travel, such as 100Mbit (default: 100Gbit)")
      ->type_name("RATE");
  command.add_flag("--resident", options.isResident,
                   "Rows of numbers will be kept on the device, so their size costs no time");
  CLI::Option *verify = command.add_flag("--verify", pipeline.verify,
                                         "Prove that the rewritten circuit equals the one written");
  command
      .add_option("--verify-timeout", pipeline.verifySeconds,
                  "Fail if the proof takes longer (default: 120)")
      ->type_name("SECONDS")
      ->check(requireDecimal)
      ->needs(verify);
  command.add_option("--scheme", pipeline.scheme, "The scheme (default: auto)")
      ->check(CLI::IsMember({"auto", "bgv", "bfv", "ckks", "tfhe", "ntru", "gentry-halevi"}));
  command.add_option("--word", pipeline.word, "Bits of a word; 64 is for numbers (default: 32)")
      ->check(requireDecimal)
      ->check(CLI::IsMember({32, 64}))
      ->each([&options](const std::string &) { options.wordWasGiven = true; });
  command.add_option("--security", pipeline.security, "Bits of security (default: 128)")
      ->check(requireDecimal)
      ->check(CLI::IsMember({128, 192, 256}));
  command.add_option("--batch", pipeline.batch, "The rows to expect at once (default: 2048)")
      ->type_name("ROWS")
      ->check(requireDecimal)
      ->check(CLI::Range(1U, UINT32_MAX).description(""))
      ->each([&options](const std::string &) { options.batchWasGiven = true; });
  command
      .add_option_function<std::string>(
          "--ring", [&pipeline](const std::string &text) { readRing(text, pipeline); },
          "Use this ring, such as 65537 or 8191x2731; or any but the latter kind")
      ->type_name("M|M1xM2|cyclotomic");
  command
      .add_option("--parameters-from", options.parametersFrom,
                  "Fit the circuit to the parameters of this key or ciphertext")
      ->type_name("FILE")
      ->check(requireName);
  command
      .add_option("--rename", options.renames, "Take that ciphertext's port OLD as the input NEW")
      ->type_name("OLD=NEW")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->needs("--parameters-from");
  command
      .add_option_function<std::string>(
          "--spare-depth", [&options](const std::string &text) { readSpareDepth(text, options); },
          "Leave room for so many more products in a row after the outputs, or for any number")
      ->type_name("N|unlimited");
  command.add_flag("--insecure", pipeline.insecure,
                   "Accept a --ring that is too small to be secure");
  command
      .add_option_function<std::string>(
          "--memory-limit",
          [&pipeline](const std::string &size) { pipeline.memoryLimit = parseSize(size); },
          "The most device memory to use, such as 8GB")
      ->type_name("SIZE");
  command.add_option("--disable", "Turn one optimization, or flooding, off to measure it")
      ->take_all()
      ->check(CLI::IsMember(kOptimizations))
      ->each([&pipeline](const std::string &name) {
        pipeline.disabled.insert(kOptimizations.at(name));
      });
}

void addRowOptions(CLI::App &command, Options &options) {
  command.add_option("--input", options.inputRows, "CSV with a header of port names, .npy or .npz")
      ->type_name("ROWS")
      ->required();
  command
      .add_option("--output", options.outputRows, "Where the results go (default: standard output)")
      ->type_name("ROWS")
      ->check(requireName);
  command.add_flag("--bits", options.bits, "Rows are lines of 0 and 1, in the order of the wires");
  addDecimalOption(command, options.decimal);
}

void addMigrateCommand(CLI::App &app, Options &options) {
  CLI::App *migrate = app.add_subcommand("migrate", "Bring a key of format version 1 up to date");
  migrate->preparse_callback([&options](size_t) { options.command = Options::Command::Migrate; });
  migrate->add_option("--key", options.oldKey, "An evaluation key or a secret key")
      ->type_name("FILE")
      ->required();
  migrate->add_option("--output", options.newKey, "The new key; the old one stays as it is")
      ->type_name("FILE")
      ->check(requireName)
      ->required();
  CLI::App *addition = migrate->add_option_group("What the key lacks")->require_option(1);
  addition->add_option("--public-key", options.publicKey, "For an evaluation key: its public key")
      ->type_name("FILE")
      ->check(requireName);
  addition
      ->add_option("--security", options.pipeline.security,
                   "For a secret key: the bits of security that it was meant to have")
      ->check(requireDecimal)
      ->check(CLI::IsMember({128, 192, 256}));
}

void addFileCommands(CLI::App &app, Options &options) {
  CLI::App *inspect =
      app.add_subcommand("inspect", "Check a key or a ciphertext, and say what it holds");
  inspect->preparse_callback([&options](size_t) { options.command = Options::Command::Inspect; });
  inspect->add_option("FILE", options.file, "- is standard input")->check(requireName)->required();
  inspect->add_flag("--json", options.json, "Print its header as JSON");

  CLI::App *decrypt = app.add_subcommand("decrypt", "Decrypt any ciphertext, with no program");
  decrypt->preparse_callback([&options](size_t) { options.command = Options::Command::Decrypt; });
  decrypt->add_option("--key", options.key, "secret.key")
      ->type_name("FILE")
      ->check(requireName)
      ->required();
  decrypt->add_option("--input", options.file, "The ciphertexts")
      ->type_name("FILE")
      ->check(requireName)
      ->required();
  decrypt
      ->add_option("--output", options.outputRows, "Where the rows go (default: standard output)")
      ->type_name("ROWS")
      ->check(requireName);
  decrypt->add_flag("--bits", options.bits, "Rows are lines of 0 and 1, in the order of the wires");
}

void addServingCommands(CLI::App &app, Options &options) {
  // Only for the help: `main` hands this command to Python before any parsing.
  app.add_subcommand("serve", "Evaluate a circuit for clients over HTTP");

  CLI::App *client =
      app.add_subcommand("client", "Link the library of ringsmith.connect")->group("");
  client->preparse_callback([&options](size_t) { options.command = Options::Command::Client; });
  client->add_option("HEADER", options.file)->required();
  client->add_option("-o", options.program)->required();
  client->add_option("--security", options.pipeline.security)
      ->check(CLI::IsMember({128, 192, 256}));
  client->add_flag("--insecure", options.pipeline.insecure);
}

void renamePorts(Header &stored, const Options &options) {
  std::map<std::string, std::string> names = parseRenames(options.renames);
  for (EncryptedPort &encrypted : stored.ports)
    if (const auto renamed = names.extract(encrypted.port.name))
      encrypted.port.name = renamed.mapped();
  if (!names.empty())
    throw CLI::ValidationError("--rename", options.parametersFrom + " has no port '" +
                                               names.begin()->first + "'");
}

/// The file decides what `--scheme`, `--ring` and `--word` would.
void adoptChoices(Options &options) {
  const RecordReader file(options.parametersFrom);
  Header &stored = options.stored.emplace(file.header());
  options.storedVersion = file.version();
  renamePorts(stored, options);
  PipelineOptions &pipeline = options.pipeline;
  const uint32_t ring = stored.gates ? stored.gates->ring : stored.parameters.ring.id();
  auto agree = [&](const std::string &flag, bool differs, const std::string &value) {
    if (differs)
      throw CLI::ValidationError(flag, options.parametersFrom + " has " + value);
  };
  const std::string scheme(stored.schemeName());
  agree("--scheme", pipeline.namesScheme() && pipeline.scheme != scheme, scheme);
  agree("--ring", !pipeline.allowsRing(ring), Ring::spell(ring));
  agree("--word", options.wordWasGiven && pipeline.word != stored.parameters.wordBits,
        std::to_string(stored.parameters.wordBits));
  pipeline.scheme = scheme;
  pipeline.setRing(Ring::spell(ring));
  pipeline.word = stored.parameters.wordBits;
  // New keys of the same secret must be as strong as those that it was made for.
  pipeline.security = std::max(pipeline.security, stored.promisedBits.value_or(0));
}

void checkCombination(const Options &options) {
  if ((options.isShared || !options.depfile.empty()) &&
      (options.program.empty() || options.program == "-"))
    throw CLI::ValidationError("--shared and --depfile need -o with the name of a file");
  if (options.printPipeline && (!options.parametersFrom.empty() || options.spareDepth != 0 ||
                                options.isResident || !options.samples.empty()))
    throw CLI::ValidationError("ringsmith-opt has no flags for --parameters-from, --spare-depth, "
                               "--resident and --calibrate");
  if (options.pipeline.ring != 0 && !options.isDepthUnlimited) // That names the scheme first.
    checkRing(options.pipeline);
  if (options.command == Options::Command::Compile && options.program.empty() &&
      options.report.empty() && !options.emit && !options.printPipeline)
    throw CLI::ValidationError("compile needs -o, --report, --emit or --print-pipeline");
  if (options.pipeline.minimizeDepth && options.pipeline.level < 2)
    throw CLI::ValidationError(
        "--minimize depth needs -O2, as the other levels keep the circuit as written");
  if (options.circuit == "-" && options.inputRows == "-")
    throw CLI::ValidationError("the circuit and the rows cannot both come from standard input");
  if (options.samples == "-" && (options.circuit == "-" || options.inputRows == "-"))
    throw CLI::ValidationError("only one file can come from standard input");
}

} // namespace

std::variant<Options, int> parseOptions(int argc, char **argv) {
  using Command = Options::Command;
  Options options;
  CLI::App app("Compiles a circuit into a program that evaluates it on encrypted data",
               "ringsmith");
  app.set_version_flag("--version", "ringsmith " RINGSMITH_VERSION);
  app.require_subcommand(1);
  app.failure_message([](const CLI::App *, const CLI::Error &error) {
    return "error: " + std::string(error.what()) + "\nRun with --help for the options.\n";
  });

  CLI::App *compile = addCommand(app, options, Command::Compile, "compile", "Make a program");
  addCompileOptions(*compile, options);
  compile->add_option("--emit", "Stop after a stage, and print it")
      ->check(CLI::IsMember(kStages))
      ->each([&options](const std::string &name) {
        options.emit = kStages.at(name);
        options.drawsGraph = name == "dot";
      });
  compile
      ->add_flag("--client", options.isClient,
                 "Only info, keygen, encrypt and decrypt, without the circuit")
      ->excludes("--emit");
  compile
      ->add_flag("--shared", options.isShared,
                 "Make the library -o libNAME.so, and its C header NAME.h")
      ->excludes("--emit");
  compile
      ->add_option("--depfile", options.depfile,
                   "List the files that were read, as a rule for make")
      ->type_name("FILE")
      ->check(requireName);
  compile
      ->add_option("--relink-kit", options.relinkKit,
                   "A tar file with the licenses, and all that relinks -o with another GMP")
      ->type_name("FILE")
      ->check(requireName)
      ->needs("-o")
      ->excludes("--emit");
  compile->add_flag("--print-pipeline", options.printPipeline,
                    "Print the equivalent flags of ringsmith-opt, and stop");

  addRowOptions(*addCommand(app, options, Command::Simulate, "simulate",
                            "Evaluate in the clear, exactly as written"),
                options);

  CLI::App *run = addCommand(app, options, Command::Run, "run",
                             "Compile, then make keys, encrypt, evaluate and decrypt");
  addRowOptions(*run, options);
  addCompileOptions(*run, options);
  run->add_option("--device", options.device, "Where to run (default: auto)")
      ->check(CLI::IsMember({"auto", "cuda", "cpu"}));
  run->add_flag("--trace-noise", options.traceNoise, "Print measured and predicted noise by level");

  CLI::App *explain = addCommand(app, options, Command::Explain, "explain",
                                 "Write a page on what the compiler chose, and why");
  addCompileOptions(*explain, options);
  explain->get_option("-o")->description("The HTML page")->type_name("FILE")->required();

  addFileCommands(app, options);
  addServingCommands(app, options);
  addMigrateCommand(app, options);

  try {
    app.parse(argc, argv);
    checkCombination(options);
    if (!options.parametersFrom.empty())
      adoptChoices(options);
    if (options.isDepthUnlimited)
      aimAtUnlimitedDepth(options);
  } catch (const CLI::ParseError &error) {
    return app.exit(error) == 0 ? 0 : static_cast<int>(Status::BadUsage);
  }
  // A simulation encrypts nothing, so it takes a schedule for any ring.
  options.pipeline.insecure |= options.command == Command::Simulate;
  return options;
}

} // namespace ringsmith
