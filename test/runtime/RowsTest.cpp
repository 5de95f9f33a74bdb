#include "runtime/common/io/Rows.h"
#include "runtime/common/support/Error.h"

#include <gmock/gmock.h>
#include <gmpxx.h>

namespace ringsmith {
namespace {

const std::vector<Port> kPorts = {{"key", 128, {}, false}, {"x", 5, {2}, false}};

std::string normalize(const std::string &text, RowFormat format = RowFormat::Csv) {
  try {
    return formatRows(parseRows(text, "rows", kPorts, format), kPorts, RowFormat::Csv);
  } catch (const Error &failure) {
    EXPECT_EQ(failure.status(), Status::BadInput);
    return failure.what();
  }
}

TEST(Rows, ReadTheSameHoweverTheyWereSaved) {
  for (const std::string text : {
           "key,x[0],x[1]\n255,0b11,0x1F",
           "\xEF\xBB\xBFkey,x[0],x[1]\r\n255,3,31\r\n",
           "key,x[0],x[1]\r255,3,31\r",
           "key;x[0];x[1]\n255;3;31\n;;\n\n",
           "key\tx[0]\tx[1]\n255\t3\t31\n",
           "\"key\", \"x[0]\" ,x[1]\n \"0XFF\" , 3,31 \n",
           "X[1],note,KEY,x[0]\n31,\"a, \"\"b\"\"\nc\",255,3\n",
           "2024,run,3\nkey,x[0],x[1]\n255,3,31\n",
           "key,x[0],x[1]\r\r\n2.55e+02,3.0,3.100000000000000000e+01\r\r\n",
           "Test vectors, 2nd run\n\nkey,x[0],x[1],\n255,3,31,\n",
       })
    EXPECT_EQ(normalize(text), "key,x[0],x[1]\n0x000000000000000000000000000000ff,0x03,0x1f\n")
        << text;
}

// The file is read in parts, and the title moves their ends through every place in a row.
TEST(Rows, ReadTheSameWhereverAPartEnds) {
  constexpr size_t kRows = 6000;
  const std::string row = "255,\"a\r\n\"\"b\",3,31\r\n\r\n";
  std::string rows = "key,note,x[0],x[1]\r\n";
  std::string expected = "key,x[0],x[1]\n";
  for (size_t count = 0; count < kRows; ++count) {
    rows += row;
    expected += "0x000000000000000000000000000000ff,0x03,0x1f\n";
  }
  for (std::string title = "T\n"; title.size() < row.size() + 2; title.insert(0, "T")) {
    EXPECT_TRUE(normalize(title + rows) == expected) << title;
    EXPECT_THAT(normalize(title + rows + "1,,2,32"),
                ::testing::StartsWith("rows:" + std::to_string(3 + 3 * kRows) + ":6: "));
  }
}

TEST(Rows, ReadWideNumbersLikeGmp) {
  gmp_randclass random(gmp_randinit_default);
  for (int round = 0; round < 100; ++round) {
    const mpz_class value = random.get_z_bits(128);
    for (const std::string &text :
         {value.get_str(), "0x" + value.get_str(16), "0b" + value.get_str(2)}) {
      const Rows rows =
          parseRows("key,x[0],x[1]\n" + text + ",0,0", "rows", kPorts, RowFormat::Csv);
      for (size_t bit = 0; bit < 128; ++bit)
        ASSERT_EQ(rows.bit(0, bit), mpz_tstbit(value.get_mpz_t(), bit) != 0) << text;
    }
  }
}

TEST(Rows, ABadValueIsRefusedWithItsPlaceAndCause) {
  for (const auto &[row, message] : std::map<std::string, std::string>{
           {"1,32,0", "rows:3:3: column 'x[0]': the value does not fit 5 bits"},
           {"340282366920938463463374607431768211456,0,0", "does not fit 128 bits"},
           {"0011,0,0", "rows:3:1: column 'key': the value has a leading zero"},
           {"ff,0,0", "write hex with 0x"},
           {"1.23E+19,0,0", "a spreadsheet may have changed it"},
           {"1E+12,0,0", "may have lost digits"},
           {"1.23457e+06,0,0", "may have lost digits"},
           {"9007199254740992.0,0,0", "may have lost digits"},
           {"12e3,0,0", "write hex with 0x"},
           {"2.5,0,0", "is not a whole number"},
           {"0,TRUE,0", "is not an integer"},
           {"1,2,3,", "rows:3:7: this row has 4 fields, but the header names 3"},
           {"-1,0,0", "is negative"},
           {"0x,0,0", "is not an integer"},
           {"0b12,0,0", "column 'key': the value is not"},
           {"1,,0", "rows:3:3: this row has no value for 'x[0]'"},
           {"1,2", "no value for 'x[1]'"},
           {"1,2,3,4", "rows:3:7: this row has 4 fields, but the header names 3"},
           {"1,\"2\"3,4", "rows:3:3: column 'x[0]': the value goes on after its closing quote"},
           {"1,2,3,\"\n4,5,6,\"x", "rows:3:7: this quote is closed in the middle of a field"},
           {"1,2,\"3", "rows:3:5: this quote is never closed"},
       })
    EXPECT_THAT(normalize("key,x[0],x[1]\n0,0,0\n" + row + "\n"), ::testing::HasSubstr(message));
}

TEST(Rows, OnlyAPublicValueIsShown) {
  for (const bool isPublic : {false, true}) {
    const std::vector<Port> ports = {{"x", 5, {}, isPublic}};
    EXPECT_THAT([&] { parseRows("x\n77\n", "rows", ports, RowFormat::Csv); },
                ::testing::ThrowsMessage<Error>(::testing::HasSubstr(
                    isPublic ? "'x': '77' does not fit" : "'x': the value does not fit")));
  }
}

TEST(Rows, EmptyQuotesAloneAreAMissingValue) {
  const std::vector<Port> ports = {{"x", 5, {}, false}};
  EXPECT_THAT([&] { parseRows("x\n1\n\"\"\n2\n", "rows", ports, RowFormat::Csv); },
              ::testing::ThrowsMessage<Error>("rows:3:1: this row has no value for 'x'"));
}

const std::vector<Port> kA = {{"a", 1, {}}};

/// The rows of `kA` as bits, or else the message.
std::string readA(const std::string &text, const RowOptions &options = {}) try {
  return formatRows(parseRows(text, "rows", kA, options), kA, RowFormat::Bits);
} catch (const Error &failure) {
  return failure.what();
}

TEST(Rows, ABitMayBeATruthValue) {
  EXPECT_EQ(readA("a\nTRUE\nFalse\ntrue\n1.0\n-0.0\n"), "1\n0\n1\n1\n0\n");
  EXPECT_THAT(readA("TRUE\na\n1\n"), ::testing::HasSubstr("this looks like a row"));
}

TEST(Rows, AnEmptyRowIsRefusedWherePositionMatters) {
  using ::testing::StartsWith;
  EXPECT_THAT(readA("a\n1\n\n0\n"), StartsWith("rows:3:1: this row is empty"));
  EXPECT_THAT(readA("a;\n \n1;\n"), StartsWith("rows:2:1: this row is empty"));
  EXPECT_EQ(readA("\na\r\r\n1\r\r\n0\r\r\n\n\n"), "1\n0\n");
  EXPECT_EQ(readA("a,note\n1,x\n,\n0,y\n"), "1\n0\n");

  const std::vector<Port> others = {{"b", 1, {}}};
  RowOptions options;
  options.otherInputs = others;
  EXPECT_THAT(readA("a,note\n1,x\n,\n0,y\n", options), StartsWith("rows:3:1: this row is empty"));
  EXPECT_EQ(readA("a,B\n1,0\n,\n0,1\n", options), "1\n0\n");
  options.format = RowFormat::Bits;
  EXPECT_THAT(readA("1\n\n# note\n0\n", options), StartsWith("rows:2:1: this row is empty"));
  EXPECT_EQ(readA("# note, \"\n\n1\n# note\n0\n\n", options), "1\n0\n");
}

TEST(Rows, AnotherPortsColumnIsNeverTaken) {
  const std::vector<Port> others = {{"A", 1, {}}};
  EXPECT_EQ(readA("A\n1\n"), "1\n");
  for (const auto role : {&RowOptions::otherInputs, &RowOptions::outputs}) {
    RowOptions options;
    options.*role = others;
    EXPECT_THAT(readA("A\n1\n", options), ::testing::HasSubstr("the header has no column 'a'"));
    EXPECT_EQ(readA("A,a\n1,0\n", options), "0\n");
  }
}

TEST(Rows, NoNameIsPrintedAsAFormula) {
  std::vector<Port> ports;
  for (const std::string name : {"=1+1", "'=1+1", "+a", "-a", "@a", " =a,b", "a=1", "'a"})
    ports.push_back({name, 1, {}});
  Rows rows(ports.size(), 1);
  rows.setBit(0, 1, true);
  const std::string text = formatRows(rows, ports, RowFormat::Csv);
  EXPECT_THAT(text, ::testing::StartsWith("'=1+1,''=1+1,'+a,'-a,'@a,\"' =a,b\",a=1,'a\n"));
  EXPECT_TRUE(parseRows(text, "rows", ports, RowFormat::Csv) == rows);
  EXPECT_TRUE(parseRows("=1+1\n1", "rows", std::span(ports).first(1), RowFormat::Csv).bit(0, 0));
}

TEST(Rows, ABadHeaderIsRefused) {
  for (const auto &[text, message] : std::map<std::string, std::string>{
           {"", "there is no header"},
           {"key,x[0],x[1]\n", "there are no rows"},
           {"key,x[0]\n1,2\n", "the header has no column 'x[1]'"},
           {"1,2,3\n", "the first line must name the ports"},
           {"Title\n1,0x2,3\nkey,x[0],x[1]\n4,5,6\n",
            "rows:2:1: this looks like a row, but is above the header on line 3"},
           {"key,x[0],x[1],Key\n1,2,3,4\n", "names 'key' twice"},
           {std::string("k\0e\0y\0", 6), "UTF-16"},
       })
    EXPECT_THAT(normalize(text), ::testing::HasSubstr(message));
}

TEST(Rows, BitsAreInWireOrder) {
  const std::string line = "1" + std::string(127, '0') + "01000" + "00001";
  EXPECT_EQ(normalize("# comment\n" + line + " 0101\n", RowFormat::Bits),
            "key,x[0],x[1]\n0x00000000000000000000000000000001,0x02,0x10\n");
  EXPECT_EQ(normalize("101\n", RowFormat::Bits), "rows:1:1: expected 138 bits, found 3");
  EXPECT_EQ(normalize("102\n", RowFormat::Bits), "rows:1:3: expected 0 or 1, found '2'");
}

TEST(Rows, PassThroughANetlistAcrossBlocks) {
  Netlist nand{.inputs = 2, .gates = {}, .outputs = {}};
  nand.outputs = {nand.addGate(Netlist::Kind::And, Netlist::input(0), Netlist::input(1)) ^ 1};
  Rows inputs(2, 130);
  Rows expected(1, 130);
  for (size_t row = 0; row < 130; ++row) {
    inputs.setBit(row, 0, row % 2 == 0);
    inputs.setBit(row, 1, row % 3 == 0);
    expected.setBit(row, 0, row % 6 != 0);
  }
  EXPECT_TRUE(inputs.through(nand) == expected);
}

} // namespace
} // namespace ringsmith
