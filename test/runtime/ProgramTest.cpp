#include "runtime/common/files/Migration.h"
#include "test/runtime/support/CommandTest.h"
#include "test/runtime/support/TestProgram.h"

#include <nlohmann/json.hpp>
#include <regex>

namespace ringsmith::testing {
namespace {

using ::testing::HasSubstr;
namespace fs = std::filesystem;

class ProgramTest : public CommandTest {
protected:
  void SetUp() override {
    CommandTest::SetUp();
    std::string rows = "a,b,p\n";
    for (unsigned row = 0; row < 37; ++row) { // Three batches, the last one partly filled.
      const unsigned a = row % 4;
      const unsigned b = row / 4 % 4;
      const unsigned p = row / 16 % 2;
      rows += std::to_string(a) + "," + std::to_string(b) + "," + std::to_string(p) + "\n";
      expected += "0x" + std::to_string(((a & b & 1) ^ a >> 1) | (a & ~p & 1) << 1) + "\n";
    }
    writeFile("rows.csv", rows);
  }

  int runProgram(std::vector<std::string> arguments) const override {
    return program.run(std::move(arguments));
  }

  void encrypt() const {
    succeed("keygen --keys k");
    succeed("encrypt --key k/public.key --input rows.csv --output in.ct");
  }

  static std::string evalLine(const std::string &inputs, const std::string &key = "k/eval.key") {
    return "eval --key " + key + " --public rows.csv --output out.ct --input " + inputs;
  }

  std::string evalAndDecrypt(const std::string &inputs,
                             const std::string &key = "k/eval.key") const {
    succeed(evalLine(inputs, key));
    return succeed("decrypt --key k/secret.key --input out.ct");
  }

  TestProgram program{TestProgram::parametersFor(257)};
  std::string expected = "y\n";
};

TEST_F(ProgramTest, RunsInMemoryOnRingsOfEveryShape) {
  for (const uint32_t m : {7, 127, 257, 8191, 65537}) {
    program = TestProgram(TestProgram::parametersFor(m));
    EXPECT_EQ(succeed("run --input rows.csv"), expected) << "m = " << m;
  }
}

TEST_F(ProgramTest, RunsEachRoleThroughFiles) {
  encrypt();
  EXPECT_EQ(evalAndDecrypt("in.ct"), expected);
  EXPECT_EQ(succeed("decrypt --key k/secret.key --input out.ct --output y.csv"), "");
  EXPECT_EQ(readFile("y.csv"), expected);
  EXPECT_EQ(fs::status("k/secret.key").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(ProgramTest, TakesEachPartysPortsFromItsOwnFile) {
  succeed("keygen --keys k");
  succeed("encrypt --key k/secret.key --input rows.csv --ports a --output a.ct");
  succeed("encrypt --key k/public.key --input rows.csv --ports b --output b.ct");
  EXPECT_EQ(evalAndDecrypt("b.ct a.ct"), expected);
  EXPECT_EQ(evalAndDecrypt("a.ct --input b.ct"), expected);
  fs::remove("out.ct");
  refuse(evalLine("a.ct"), 1, "no --input holds the port 'b'");
  refuse(evalLine("a.ct b.ct a.ct"), 1, "a.ct: it is given twice");
  writeFile("one.csv", "b\n1\n");
  succeed("encrypt --key k/public.key --input one.csv --ports b --output b.ct");
  refuse(evalLine("a.ct b.ct"), 1, "b.ct: the number of rows is 1, but in a.ct it is 37");
  refuse("encrypt --key k/public.key --input rows.csv --ports p --output p.ct", 2,
         "'p' is not a secret port; those are 'a', 'b'");
}

// The files hold the first rows of rows.csv at m = 127. They are never to be made again.
TEST_F(ProgramTest, ReadsFilesOfFormatVersion1) {
  program = TestProgram(TestProgram::parametersFor(127));
  fs::copy(RINGSMITH_FORMAT_1_FILES, "k");
  writeFile("rows.csv", readFile("k/rows.csv"));
  expected.resize(std::string("y\n").size() + 18 * std::string("0x0\n").size());
  RecordReader evalKey("k/eval.key");
  RecordReader publicKey("k/public.key");
  mergePublicKey(evalKey, publicKey, "merged.key");
  EXPECT_EQ(evalAndDecrypt("k/in.ct", "merged.key"), expected);
  succeed("encrypt --key k/public.key --input rows.csv --output in.ct");
  EXPECT_EQ(evalAndDecrypt("in.ct", "merged.key"), expected);
}

TEST_F(ProgramTest, ReadsAndWritesBits) {
  writeFile("rows.txt", "10100 anything\n01001\n");
  EXPECT_EQ(succeed("run --bits --input rows.txt"), "11\n10\n");
}

TEST_F(ProgramTest, MakesNewKeysFromASecretAndReplacesNone) {
  encrypt();
  const std::string secret = readFile("k/secret.key");
  refuse("keygen --keys k", 1, "k/secret.key already exists");
  refuse("keygen --keys k --from k/secret.key", 1, "k/public.key already exists");
  succeed("keygen --keys again --from k/secret.key");
  EXPECT_NE(readFile("again/eval.key"), readFile("k/eval.key"));
  EXPECT_EQ(evalAndDecrypt("in.ct", "again/eval.key"), expected);
  fs::remove("k/public.key");
  fs::remove("k/eval.key");
  succeed("keygen --keys k --from k/secret.key");
  EXPECT_EQ(evalAndDecrypt("in.ct"), expected);
  EXPECT_EQ(readFile("k/secret.key"), secret);
}

TEST_F(ProgramTest, NeverRepeatsAKeyOrACiphertext) {
  encrypt();
  succeed("keygen --keys other");
  succeed("encrypt --key k/public.key --input rows.csv --output again.ct");
  EXPECT_NE(readFile("other/secret.key"), readFile("k/secret.key"));
  EXPECT_NE(readFile("again.ct"), readFile("in.ct"));
}

TEST_F(ProgramTest, RefusesTheWrongKey) {
  encrypt();
  succeed("keygen --keys other");
  refuse(evalLine("in.ct", "other/eval.key"), 1, "in.ct: it is encrypted under another key");
  refuse(evalLine("in.ct", "k/secret.key"), 1,
         "this is a secret key, but an evaluation key is needed");
  refuse(evalLine("in.ct", "rows.csv"), 1, "rows.csv: this is not a Ringsmith key or ciphertext");
  refuse(evalLine("in.ct", "absent.key"), 1, "cannot open absent.key");
  succeed(evalLine("in.ct"));
  refuse("decrypt --key other/secret.key --input out.ct", 1, "under another key");
}

TEST_F(ProgramTest, NamesTheFieldThatDoesNotFit) {
  encrypt();
  const TestProgram original = program;
  auto refuseAfter = [&](const std::string &message,
                         const std::function<void(Manifest &)> &change) {
    program = original;
    change(program.manifest);
    refuse(evalLine("in.ct"), 1, message);
  };
  refuseAfter("the ring's m is 257, but the program needs 127",
              [](Manifest &manifest) { manifest.parameters.ring = Ring(127); });
  refuseAfter("chain prime 1 is", [](Manifest &manifest) { manifest.parameters.chain[1] = 12289; });
  refuseAfter("relinearization key 0 is 3 + 2 limbs in digits of 2",
              [](Manifest &manifest) { manifest.parameters.keys[0].digitLimbs = 3; });
  refuseAfter("no --input holds the port 'c'",
              [](Manifest &manifest) { manifest.inputPorts[0].name = "c"; });
  refuseAfter("port 'a' is 2 bits, but the program needs [2] of 1 bit",
              [](Manifest &manifest) { manifest.inputPorts[0] = {"a", 1, {2}, false}; });
  refuseAfter("the noise bound of wire 0 of port 'a'",
              [](Manifest &manifest) { manifest.inputs[0].log2Noise = 30; });

  program = original;
  program.manifest.inputs[2].limbs = 1;
  succeed("encrypt --key k/public.key --input rows.csv --output in.ct");
  refuseAfter("the number of limbs of wire 0 of port 'b' is 1", [](Manifest &) {});
}

TEST_F(ProgramTest, TakesCiphertextsWithMoreThanItNeeds) {
  const TestProgram original = program;
  program.manifest.inputs[3] = program.manifest.inputs[2];
  encrypt();
  program = original;
  EXPECT_EQ(evalAndDecrypt("in.ct"), expected);
}

TEST_F(ProgramTest, RefusesEveryDamagedOrTruncatedFile) {
  encrypt();
  succeed(evalLine("in.ct"));
  fs::rename("out.ct", "result.ct");
  const std::map<std::string, std::string> readers = {
      {"k/secret.key", "decrypt --key bad --input result.ct"},
      {"k/public.key", "encrypt --key bad --input rows.csv --output out.ct"},
      {"k/eval.key", evalLine("in.ct", "bad")},
      {"in.ct", evalLine("bad")},
      {"result.ct", "decrypt --key k/secret.key --input bad --output y.csv"}};
  for (const auto &[path, line] : readers) {
    const std::string whole = readFile(path);
    const size_t firstRecord = whole.find("\"bgv\"}") + 6 + 8;
    for (const size_t at :
         {size_t{0}, size_t{8}, size_t{12}, size_t{15}, size_t{40}, firstRecord - 1, firstRecord,
          firstRecord + 8, whole.size() / 2, whole.size() - 1}) {
      SCOPED_TRACE(path + " at " + std::to_string(at));
      std::string flipped = whole;
      flipped[at] ^= 0x10;
      writeFile("bad", flipped);
      refuse(line, 1, "error: bad: ");
      writeFile("bad", whole.substr(0, at));
      refuse(line, 1, at == 0 ? "bad: the file is empty" : "bad: the file is truncated");
    }
    writeFile("bad", whole + "x");
    refuse(line, 1, "there is more after its last record");
  }
}

TEST_F(ProgramTest, RefusesNonsenseUnderValidChecksums) {
  encrypt();
  auto keep = [](auto &) {};
  const Word prime = program.manifest.parameters.chain[0];
  rewrite("in.ct", "bad", keep, [&](std::vector<Word> &polys) { polys[5] = prime; });
  refuse(evalLine("bad"), 1, "record 0 holds a word that is not below its prime");
  rewrite("in.ct", "bad", [](Header &header) { header.ports[0].ciphertexts[0].limbs = 9; }, keep);
  refuse(evalLine("bad"), 1, "port 'a' has more limbs than there are primes");
  rewrite(
      "in.ct", "bad", [](Header &header) { header.ports[0].port.shape = {1U << 31, 1U << 31}; },
      keep);
  refuse(evalLine("bad"), 1, "does not give limbs and noise for each of its wires");
  rewrite("in.ct", "bad", [](Header &header) { header.rows = 0; }, keep);
  refuse(evalLine("bad"), 1, "the number of rows is not between");
  rewrite("in.ct", "bad", [](Header &header) { header.parameters.chain[0] = 15; }, keep);
  refuse(evalLine("bad"), 1, "15 is not a prime");
}

TEST_F(ProgramTest, PrintsNothingFromANoisyCiphertext) {
  encrypt();
  succeed(evalLine("in.ct"));
  rewrite(
      "out.ct", "noisy.ct", [](Header &) {},
      [](std::vector<Word> &polys) { polys[polys.size() / 2] /= 2; });
  refuse("decrypt --key k/secret.key --input noisy.ct --output y.csv", 1, "too much noise");
}

TEST_F(ProgramTest, NoOutputReplacesAnInputOrAKey) {
  encrypt();
  refuse("run --input rows.csv --output ./rows.csv", 2, "is also an input");
  refuse("encrypt --key k/public.key --input rows.csv --output k/secret.key", 2, "is a key");
  refuse("encrypt --key - --input - --output x.ct", 2, "only one file");
}

TEST_F(ProgramTest, ReportsBadUsage) {
  encrypt();
  refuse("frobnicate", 2, "frobnicate");
  refuse("run", 2, "--input is required");
  refuse("run --input rows.csv --device tpu", 2, "tpu");
  refuse("eval --key k/eval.key --input in.ct --output out.ct", 2, "--public is required");
  EXPECT_THAT(succeed("encrypt --help"), HasSubstr("--ports"));
}

TEST_F(ProgramTest, ReportsTooLittleMemoryAndAFullDisk) {
  refuse("run --input rows.csv --output /dev/full", 3, "No space left");
  program.manifest.arenaUnits = UINT32_MAX;
  refuse("run --input rows.csv --output y.csv", 3,
         "not enough memory on the host: this needs 17.6 TB");
}

TEST_F(ProgramTest, SaysThatItIsInsecureAndWhichDeviceItTook) {
  const Outcome outcome = run("keygen --keys k --device auto");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("--insecure"));
  EXPECT_THAT(outcome.err, HasSubstr("note: running on "));
}

TEST_F(ProgramTest, TracesNoise) {
  const Outcome outcome = run("run --input rows.csv --trace-noise");
  EXPECT_EQ(outcome.out, expected);
  std::smatch match;
  ASSERT_TRUE(std::regex_search(outcome.err, match,
                                std::regex("limbs +3 +measured +([0-9.]+) +predicted +40.00\n"
                                           "noise: limbs +2 +measured +([0-9.]+).*switched\n")));
  // At m = 257: 2 sqrt(2) |error| |ternary| when fresh, and |rounding| |secret| once switched.
  EXPECT_NEAR(std::stod(match[1]), 16.2, 1.5);
  EXPECT_NEAR(std::stod(match[2]), 8.7, 2.5);
}

TEST_F(ProgramTest, BenchChecksWhatItTimed) {
  const auto report = nlohmann::json::parse(succeed("bench --json --profile"));
  EXPECT_EQ(report["verified"], true);
  EXPECT_EQ(report["rows"], 33);
  EXPECT_EQ(report["ntt_limbs"], 3 * 44);
  EXPECT_GE(report["evaluations"], 3);
  EXPECT_TRUE(report["profile_seconds"].contains("pointwise"));
  EXPECT_THAT(succeed("bench"), HasSubstr("ms a row"));

  program.manifest.reference.outputs[0] ^= 1;
  const Outcome wrong = run("bench --json");
  EXPECT_NE(wrong.status, 0);
  EXPECT_EQ(nlohmann::json::parse(wrong.out)["verified"], false);
}

TEST_F(ProgramTest, InfoGivesTheReport) {
  EXPECT_EQ(succeed("info --json"), reportJson(program.manifest));
  EXPECT_THAT(succeed("info"), HasSubstr("m = 257, dimension 256, 16 slots"));
}

} // namespace
} // namespace ringsmith::testing
