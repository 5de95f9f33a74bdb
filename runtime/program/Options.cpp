#include "runtime/program/Options.h"

#include "runtime/common/io/DecimalOption.h"
#include "runtime/common/support/Error.h"

#include <CLI/CLI.hpp>

namespace ringsmith {
namespace {

class CommandLine {
public:
  CommandLine(const std::string &name, Options &options, bool isClient)
      : app(isClient
                ? "The client of one circuit: it makes keys, encrypts and decrypts, but cannot "
                  "evaluate. Compiled by Ringsmith."
                : "Evaluates one circuit on encrypted rows. Compiled by Ringsmith.",
            name),
        options(options) {
    app.require_subcommand(0, 1);
    app.footer("ROWS is CSV: a header of port names, then one evaluation a row.\n"
               "It may also be NumPy's .npy for one port, or .npz with an array for each.\n"
               "For a file, - is standard input or output.");
    addInfo();
    addKeygen();
    addEncrypt();
    if (!isClient)
      addEval();
    addDecrypt();
    if (isClient)
      return;
    addRun();
    addBench();
    addSwitch();
    addMigrate();
  }

  CLI::App app;

private:
  CLI::App &addCommand(Command command, const std::string &name, const std::string &summary) {
    CLI::App &parser = *app.add_subcommand(name, summary);
    parser.callback([this, command] { options.command = command; });
    auto choose = [this](const std::string &device) {
      if (device != "auto")
        options.device = device == "cuda" ? DeviceChoice::Cuda : DeviceChoice::Cpu;
    };
    parser.add_option_function<std::string>("--device", choose, "Where to compute (default: auto)")
        ->check(CLI::IsMember({"auto", "cuda", "cpu"}));
    return parser;
  }

  template <typename Paths>
  static CLI::Option *addPath(CLI::App &parser, const std::string &flag, Paths &paths,
                              const std::string &kind, const std::string &summary) {
    return parser.add_option(flag, paths, summary)
        ->type_name(kind)
        ->check([](const std::string &path) { return path.empty() ? "the name is empty" : ""; });
  }

  void addBits(CLI::App &parser) {
    parser.add_flag("--bits", options.bits, "ROWS are lines of 0 and 1 in wire order, not CSV");
  }

  void addRowSyntax(CLI::App &parser) {
    addBits(parser);
    addDecimalOption(parser, options.decimal);
  }

  void addRowsOutput(CLI::App &parser) {
    addPath(parser, "--output", options.output, "ROWS", "The results (default: standard output)");
  }

  void addInfo() {
    addCommand(Command::Info, "info", "Print the ports, parameters and costs")
        .add_flag("--json", options.json, "Print the compiler's report as JSON");
  }

  void addKeygen() {
    CLI::App &parser = addCommand(Command::Keygen, "keygen", "Make keys, replacing none");
    addPath(parser, "--keys", options.keyFolder, "DIR", "For secret.key, public.key and eval.key")
        ->required();
    addPath(parser, "--from", options.existingSecret, "FILE", "Keep this secret key");
    addPath(parser, "--switch-from", options.switchedSecret, "FILE",
            "Under TFHE: let eval.key switch results of this secret key of BGV");
  }

  void addEncrypt() {
    CLI::App &parser = addCommand(Command::Encrypt, "encrypt", "Encrypt the secret inputs");
    addPath(parser, "--key", options.key, "FILE", "public.key or secret.key")->required();
    addPath(parser, "--input", options.input, "ROWS", "The values")->required();
    addPath(parser, "--output", options.output, "FILE", "The ciphertexts")->required();
    parser.add_option("--ports", options.ports, "Only these ports, or elements such as a[0]")
        ->type_name("A,B")
        ->delimiter(',');
    addRowSyntax(parser);
  }

  void addEval() {
    CLI::App &parser = addCommand(Command::Eval, "eval", "Evaluate the circuit on ciphertexts");
    addPath(parser, "--key", options.key, "FILE", "eval.key")->required();
    addPath(parser, "--input", options.ciphertexts, "FILE",
            "The secret ports; files of the same ports are joined");
    addPath(parser, "--public", options.publicRows, "ROWS", "The values of the public ports");
    addPath(parser, "--output", options.output, "FILE", "The encrypted results")->required();
    parser.add_option("--rename", options.renames, "Take a file's port OLD as the port NEW")
        ->type_name("OLD=NEW")
        ->delimiter(',');
    addRowSyntax(parser);
  }

  void addDecrypt() {
    CLI::App &parser = addCommand(Command::Decrypt, "decrypt", "Decrypt results");
    addPath(parser, "--key", options.key, "FILE", "secret.key")->required();
    addPath(parser, "--input", options.input, "FILE", "The ciphertexts")->required();
    addRowsOutput(parser);
    addBits(parser);
  }

  void addRun() {
    CLI::App &parser =
        addCommand(Command::Run, "run", "Make keys, encrypt, evaluate and decrypt, in memory");
    addPath(parser, "--input", options.input, "ROWS", "The values of all ports")->required();
    addRowsOutput(parser);
    addRowSyntax(parser);
    parser.add_flag("--trace-noise", options.traceNoise, "Print measured and predicted noise");
  }

  void addBench() {
    CLI::App &parser = addCommand(Command::Bench, "bench", "Time and check random rows");
    addPath(parser, "--input", options.input, "ROWS", "Rows to repeat in their place");
    parser.add_flag("--json", options.json, "Print JSON");
    parser.add_flag("--profile", options.profile, "Add the time of each kind of kernel");
  }

  void addSwitch() {
    CLI::App &parser = addCommand(Command::Switch, "switch",
                                  "Under TFHE: turn results of BGV on bits into inputs");
    addPath(parser, "--key", options.key, "FILE", "eval.key, from keygen --switch-from")
        ->required();
    addPath(parser, "--input", options.input, "FILE", "The results under BGV")->required();
    addPath(parser, "--output", options.output, "FILE", "The same under TFHE")->required();
  }

  void addMigrate() {
    CLI::App &parser = addCommand(Command::Migrate, "migrate",
                                  "Give an evaluation key of format version 1 its public key");
    addPath(parser, "--key", options.key, "FILE", "eval.key")->required();
    addPath(parser, "--public-key", options.publicKey, "FILE", "public.key")->required();
    addPath(parser, "--output", options.output, "FILE", "The new key")->required();
  }

  Options &options;
};

} // namespace

std::vector<std::string> Options::inputPaths() const {
  std::vector<std::string> paths = ciphertexts;
  for (const std::string &path :
       {existingSecret, switchedSecret, key, publicKey, input, publicRows})
    if (!path.empty())
      paths.push_back(path);
  return paths;
}

std::variant<Options, int> parseOptions(int argc, char **argv, bool isClient) {
  Options options;
  CommandLine line(argc > 0 ? argv[0] : "program", options, isClient);
  try {
    line.app.parse(argc, argv);
  } catch (const CLI::Success &request) {
    return line.app.exit(request);
  } catch (const CLI::ParseError &failure) {
    const bool lacksCommand = isClient && line.app.get_subcommands().empty();
    std::cerr << "error: "
              << (lacksCommand ? "this program was compiled with --client, and has only info, "
                                 "keygen, encrypt and decrypt"
                               : failure.what())
              << "\nRun with --help for the commands and options.\n";
    return static_cast<int>(Status::BadUsage);
  }
  if (line.app.get_subcommands().empty()) {
    std::cerr << line.app.help();
    return static_cast<int>(Status::BadUsage);
  }
  return options;
}

} // namespace ringsmith
