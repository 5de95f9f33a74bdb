#include "test/runtime/support/NumberProgram.h"
#include "test/runtime/support/CommandTest.h"

#include <nlohmann/json.hpp>

namespace ringsmith::testing {
namespace {

using ::testing::HasSubstr;
using enum SchemeKind;
using Table = std::vector<std::vector<double>>;

constexpr int kRows = 19;
const std::string kEval = "eval --key k/eval.key --public rows.csv --input in.ct --output out.ct";
const std::string kDecrypt = "decrypt --key k/secret.key --input out.ct";

class NumberProgramTest : public CommandTest {
protected:
  int runProgram(std::vector<std::string> arguments) const override {
    return program.run(std::move(arguments));
  }

  /// Also works out what each circuit should give.
  void writeRows(int count) {
    std::string text = "x[0],x[1],x[2],w\n";
    inputs = perRow = {};
    total = {{0}};
    for (int row = 0; row < count; ++row) {
      const int a = 1 + row % 9;
      const int b = 9 - row % 4;
      const int c = 1 + row * row % 7;
      const int w = row % 5 - 2;
      for (const int x : {a, b, c})
        text += std::to_string(x) + ",";
      text += std::to_string(w) + "\n";
      const double sum = (w + count) * (a + b + c);
      inputs.push_back({1.0 * a, 1.0 * b, 1.0 * c});
      perRow.push_back({1.0 * a * a, 1.0 * b * b, 1.0 * c * c, sum + 2 * a - 3 * b + 5 * c});
      total[0][0] += sum;
    }
    writeFile("rows.csv", text);
  }

  void expectRows(const std::string &printed, const Table &expected, double tolerance) const {
    std::istringstream lines(printed.substr(printed.find('\n') + 1));
    size_t row = 0;
    for (std::string line; std::getline(lines, line); ++row) {
      std::ranges::replace(line, ',', ' ');
      std::istringstream cells(line);
      const std::vector<double> values{std::istream_iterator<double>(cells), {}};
      EXPECT_THAT(values, ::testing::Pointwise(::testing::DoubleNear(tolerance), expected.at(row)))
          << "row " << row;
    }
    EXPECT_EQ(row, expected.size());
  }

  void encrypt(NumberProgram::Choice choice) {
    program = NumberProgram(choice);
    std::filesystem::remove_all("k");
    writeRows(kRows);
    succeed("keygen --keys k");
    succeed("encrypt --key k/public.key --input rows.csv --output in.ct");
  }

  void refuseAfter(const std::string &message, const std::function<void(Manifest &)> &change) {
    const Manifest original = program.manifest;
    change(program.manifest);
    refuse(kEval, 1, message);
    program.manifest = original;
  }

  NumberProgram program{{Bgv}};
  Table inputs;
  Table perRow;
  Table total;
};

TEST_F(NumberProgramTest, EveryCommandWorksUnderEveryScheme) {
  for (const NumberProgram::Choice choice : {NumberProgram::Choice{Bgv},
                                             {Bfv},
                                             {Bfv, false, RS_METHOD_BEHZ},
                                             {Ckks},
                                             {Bgv, true},
                                             {Bfv, true},
                                             {Ckks, true}}) {
    SCOPED_TRACE(std::string(schemeName(choice.scheme)) + (choice.sumsRows ? " with a sum" : ""));
    const double tolerance = choice.scheme == Ckks ? 0.01 : 0;
    encrypt(choice);
    succeed(kEval);
    expectRows(succeed(kDecrypt), choice.sumsRows ? total : perRow, tolerance);
    expectRows(succeed("decrypt --key k/secret.key --input in.ct"), inputs, tolerance / 1000);
    for (const int count : {1, 8, kRows}) {
      writeRows(count);
      const Outcome outcome = run("run --input rows.csv --trace-noise");
      expectRows(outcome.out, choice.sumsRows ? total : perRow, tolerance);
      EXPECT_THAT(outcome.err, HasSubstr("noise: limbs   4"));
    }
    const auto bench = nlohmann::json::parse(succeed("bench --json --profile"));
    EXPECT_EQ(bench["verified"], true);
    EXPECT_EQ(bench["slots"], choice.scheme == Ckks ? 4 : 8);
  }
}

TEST_F(NumberProgramTest, BenchSeesAResultThatIsOff) {
  for (const SchemeKind scheme : {Bfv, Ckks}) {
    program = NumberProgram({scheme});
    program.manifest.referenceFormula.nodes.back().constant = scheme == Ckks ? Number(1, 50) : 1;
    EXPECT_EQ(nlohmann::json::parse(run("bench --json").out)["verified"], false);
  }
}

TEST_F(NumberProgramTest, InfoDescribesTheNumbers) {
  program = NumberProgram({Bfv, true});
  const auto report = nlohmann::json::parse(succeed("info --json"));
  EXPECT_EQ(report["scheme"], "bfv");
  EXPECT_EQ(report["plaintext_modulus"], "65537");
  EXPECT_EQ(report["lanes"], 256);
  EXPECT_EQ(report["rotation_keys"].size(), 6);
  EXPECT_EQ(report["relinearization_keys"].size(), 1);
  EXPECT_EQ(report["output_bytes"], 2 * 4 * 2048 * 30 / 8);
  EXPECT_THAT(succeed("info"), HasSubstr("x: [3] of int<1, 9>"));
  program = NumberProgram({Ckks});
  EXPECT_TRUE(nlohmann::json::parse(succeed("info --json"))["plaintext_modulus"].is_null());
}

TEST_F(NumberProgramTest, EnforcesTheRangesAndTheNumberOfRows) {
  encrypt({Bgv, true});
  refuseAfter("rows.csv: there are 19 rows, but the circuit declares at most 18",
              [](Manifest &manifest) { manifest.maxRows = 18; });
  const std::string line = "encrypt --key k/public.key --input rows.csv --output again.ct";
  writeRows(21);
  refuse(line, 1, "rows.csv: there are 21 rows, but the circuit declares at most 20");
  refuse("run --input rows.csv", 1, "there are 21 rows");
  refuse(line + " --bits", 2, "--bits");
  writeFile("rows.csv", "x[0],x[1],x[2]\n1,10,1\n");
  refuse(line, 1, "outside the declared range");
}

TEST_F(NumberProgramTest, NamesTheFieldThatDoesNotFit) {
  encrypt({Bfv});
  refuseAfter("the scheme is bfv, but the program needs bgv",
              [](Manifest &manifest) { manifest.parameters.scheme = Bgv; });
  refuseAfter("the plaintext modulus is 65537, but the program needs 12289",
              [](Manifest &manifest) { manifest.parameters.plain = {12289}; });
  refuseAfter("rotation key 3 is 4 + 2 limbs in digits of 2 for X -> X^5,",
              [](Manifest &manifest) { manifest.parameters.keys[3].galois = 7; });
  refuseAfter("port 'x' is [3] of int<1, 9>, but the program needs [3] of int<1, 8>",
              [](Manifest &manifest) { manifest.inputPorts[0].number->range.high = 8; });
  refuseAfter("the value in the unused slots of port 'x' is 1, but the program needs 0",
              [](Manifest &manifest) { manifest.inputPorts[0].number->range.low = 0; });
  refuseAfter("the number of lanes is 256", [](Manifest &manifest) { manifest.lanes = 128; });
  refuseAfter("the number of limbs of wire 0 of port 'x' is 4, but the program needs 5",
              [](Manifest &manifest) { manifest.inputs[0].limbs = 5; });
  refuseAfter("the scaling factor of wire 0 of port 'x' is 1, but the program needs 2",
              [](Manifest &manifest) { manifest.inputs[0].factor = 2; });
  program.manifest.inputPorts[0].number->range.high = 10;
  succeed(kEval);
}

TEST_F(NumberProgramTest, PrintsNothingOutsideARangeOrFromNoise) {
  for (const SchemeKind scheme : {Bgv, Bfv, Ckks}) {
    encrypt({scheme});
    succeed(kEval);
    rewrite(
        "out.ct", "noisy.ct", [](Header &) {},
        [](std::vector<Word> &polys) { polys[polys.size() / 2] /= 2; });
    refuse("decrypt --key k/secret.key --input noisy.ct", 1, "too much noise");
    program.manifest.outputPorts[0].number->range.high = 80;
    refuse("run --input rows.csv", 1, "is outside its range");
  }
  program = NumberProgram({Ckks});
  program.manifest.outputPorts[0].number->precision = Number(1, 1000000000);
  refuse("run --input rows.csv", 1, "too much noise");
}

TEST_F(NumberProgramTest, TakesIntegersFromWhereTheirPortSays) {
  writeFile("rows.csv", "x[0],x[1],x[2],w\n1,9,1,-2\n");
  using Kind = NumberType::Kind;
  auto dotAs = [&](SchemeKind scheme, Kind kind, int low, int high) {
    program = NumberProgram({scheme});
    program.manifest.outputPorts[1].number = NumberType{kind, {low, high}, 0};
    const std::string printed = succeed("run --input rows.csv");
    return printed.substr(printed.rfind(',') + 1);
  };
  EXPECT_EQ(dotAs(Bgv, Kind::Integer, -31, 0), "-31\n");
  EXPECT_EQ(dotAs(Bgv, Kind::Integer, 60000, 70000), "65506\n");
  EXPECT_EQ(dotAs(Bfv, Kind::Modular, 0, 65536), "65506\n");
  EXPECT_EQ(dotAs(Bfv, Kind::Modular, 0, 9), "9\n");
  EXPECT_EQ(dotAs(Ckks, Kind::Integer, -31, 0), "-31\n");
  EXPECT_EQ(dotAs(Ckks, Kind::Modular, 0, 9), "9\n");
}

TEST_F(NumberProgramTest, RefusesNonsenseInAHeader) {
  encrypt({Bgv});
  auto refuseHeader = [&](const std::string &message, const std::function<void(Header &)> &change) {
    rewrite("in.ct", "bad", change, [](std::vector<Word> &) {});
    refuse("decrypt --key k/secret.key --input bad", 1, message);
  };
  refuseHeader("the number of lanes", [](Header &header) { header.lanes = 3; });
  refuseHeader("a factor that decryption cannot divide by",
               [](Header &header) { header.ports[0].ciphertexts[0].factor = 65537; });
  refuseHeader("a type that its scheme cannot hold",
               [](Header &header) { header.ports[0].port.number->kind = NumberType::Kind::Real; });
  refuseHeader("its range is wider than the plaintext modulus",
               [](Header &header) { header.ports[0].port.number->range.high = 65538; });
}

} // namespace
} // namespace ringsmith::testing
