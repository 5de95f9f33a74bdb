#include "runtime/common/io/NumberRows.h"
#include "runtime/common/netlist/Json.h"

#include <gmock/gmock.h>
#include <random>

namespace ringsmith {
namespace {

using ::testing::HasSubstr;
using Kind = Formula::Kind;

const NumberType kSmall{NumberType::Kind::Integer, {-20, 20}, 0};
const NumberType kResidue{NumberType::Kind::Modular, {0, 6}, 0};
const NumberType kUnit{NumberType::Kind::Real, {-1, 1}, Number(1, 1000)};
const std::vector<Port> kNumberPorts = {
    {"n", 1, {}, false, kSmall}, {"m", 1, {}, false, kResidue}, {"x", 1, {}, false, kUnit}};

std::string normalizeNumbers(const std::string &text) {
  try {
    return formatNumberRows(parseNumberRows(text, "rows", kNumberPorts), kNumberPorts);
  } catch (const Error &failure) {
    EXPECT_EQ(failure.status(), Status::BadInput);
    return failure.what();
  }
}

Formula::Node node(Kind kind, const NumberType &type, std::vector<Formula::NodeId> operands = {},
                   std::vector<Number> coefficients = {}) {
  return {kind, std::move(operands), std::move(coefficients), 0, Formula::Function::Exp, type};
}

Formula formulaOf(const std::vector<Formula::Node> &computed) {
  Formula formula{
      3, {node(Kind::Input, kSmall), node(Kind::Input, kResidue), node(Kind::Input, kUnit)}, {}};
  for (const Formula::Node &each : computed) {
    formula.outputs.push_back(formula.nodes.size());
    formula.nodes.push_back(each);
  }
  return formula;
}

std::vector<double> rowOf(const NumberRows &rows, size_t row) {
  std::vector<double> values;
  for (const Number &value : rows.row(row))
    values.push_back(value.get_d());
  return values;
}

TEST(NumberRows, ReadTheSameHoweverTheyWereSaved) {
  for (const std::string text : {"n,m,x\n-16,5,-0.25", "n,m,x\n-0x10,0b101,-2.5E-1",
                                 "x;m;n\n-0,25;+5;-16\n", "Run 1\nn,m,x\n-16,5,-.250049\n"})
    EXPECT_EQ(normalizeNumbers(text), "n,m,x\n-16,5,-0.2500\n") << text;
  EXPECT_EQ(normalizeNumbers("n,m,x\n-0,0,-1e-9\n20,6,0.99996"),
            "n,m,x\n0,0,0.0000\n20,6,1.0000\n");
}

TEST(NumberRows, ABadValueIsRefusedWithItsPlaceAndCause) {
  for (const auto &[row, message] : std::map<std::string, std::string>{
           {"21,0,0",
            "rows:3:1: column 'n': the value in row 2 is outside the declared range, -20 to 20"},
           {"0,7,0", "column 'm': the value in row 2 is outside the declared range, 0 to 6"},
           {"0,-1,0", "outside the declared range"},
           {"0,0,1.00000000000000000001", "outside the declared range, -1 to 1"},
           {"0,0,nan", "rows:3:5: column 'x': the value is not a finite number"},
           {"0,0,-inf", "is not a finite number"},
           {"0,0,1e", "is not a finite number"},
           {"0,0,.", "is not a finite number"},
           {"0,0,\"0,5\"", "has a comma"},
           {"0,0,0,5", "this row has 4 fields"},
           {"1.5,0,0", "is not a whole number"},
           {"1 2,0,0", "is not an integer"},
           {"-,0,0", "is not an integer"},
           {"-010,0,0", "has a leading zero"},
       })
    EXPECT_THAT(normalizeNumbers("n,m,x\n0,0,0\n" + row + "\n"), HasSubstr(message));
  EXPECT_THAT(normalizeNumbers("-1,2,0.5\nn,m,x\n0,0,0"), HasSubstr("this looks like a row"));
  EXPECT_THAT(normalizeNumbers("n,m,x,\n0,0,0,5\n"), HasSubstr("if it has decimal commas"));
  EXPECT_THAT(
      normalizeNumbers("n;m;x\n0;0;0,5\n0;0;1.000"),
      HasSubstr(
          "rows:3:5: column 'x': the value suggests the decimal mark '.', and an earlier one ','"));
}

const std::vector<Port> kIncome = {
    {"v", 1, {}, false, NumberType{NumberType::Kind::Real, {-1e7, 100000}, 0}}};

/// The values of `kIncome`, each before a blank, or else the message.
std::string readIncomes(const std::string &text, DecimalMark mark = DecimalMark::Unstated) try {
  const NumberRows rows = parseNumberRows(text, "rows", kIncome, {RowFormat::Csv, mark});
  std::string values;
  for (size_t row = 0; row < rows.count(); ++row)
    values += formatExact(rows.at(row, 0)) + " ";
  return values;
} catch (const Error &failure) {
  return failure.what();
}

TEST(NumberRows, AnAmbiguousMarkIsRefusedUntilItIsSettled) {
  for (const std::string text : {"v;\n980;\n52.000;", "v;\n980\n52,000",
                                 "v\tw\n980\t0.5\n52,000\t1", "v|w\n980|1\n52.000|1"}) {
    EXPECT_THAT(readIncomes(text), HasSubstr("rows:3:1: column 'v': the value is ambiguous"))
        << text;
    const bool hasPoint = text.find("52.") != std::string::npos;
    EXPECT_EQ(readIncomes(text, DecimalMark::Point), hasPoint ? "980 52 " : "980 52000 ");
    EXPECT_EQ(readIncomes(text, DecimalMark::Comma), hasPoint ? "980 52000 " : "980 52 ");
    EXPECT_EQ(readIncomes("# decimal comma;\r\n" + text), hasPoint ? "980 52000 " : "980 52 ");
  }
  // One value that is too large as thousands proves nothing about the others.
  EXPECT_THAT(readIncomes("v;w\n52.000;\n250.000;"), HasSubstr("is ambiguous"));
  EXPECT_THAT(readIncomes("v;w\n52.000;\n0,5;"), HasSubstr("--decimal"));
  EXPECT_THAT(readIncomes("v;w\n0.5;", DecimalMark::Comma),
              HasSubstr("needs the decimal mark '.'"));
  EXPECT_THAT(readIncomes("# decimal point\nv\n1", DecimalMark::Comma), HasSubstr("contradicts"));
}

TEST(NumberRows, AMarkWithOneReadingIsTaken) {
  for (const auto &[text, values] : std::map<std::string, std::string>{
           {"v\n52.000\n1.250", "52 1.25 "},
           {"v,w\n52.000,a", "52 "},
           {"v;w\n1.234,5;\n52.000;", "1234.5 52000 "},
           {"sep=;\nv\n0,5", "0.5 "},
           {"v;w\n250.000;", "250 "},
           {"v;w\n52.000;\n0.125;", "52 0.125 "},
           {"v\tw\n1234,567\t\n52,000\t", "1234.567 52 "},
           {"v;w\n1.234,5;\n-1.234.567;\n52,000;", "1234.5 -1234567 52 "},
           {"v;w\n52\u202F000,5;\n\u22121'000;", "52000.5 -1000 "},
           {"# decimal comma\nv\n0,5\n1.250", "0.5 1250 "},
           {"# decimal point\nv,w\n\"1,250.5\",a", "1250.5 "},
       })
    EXPECT_EQ(readIncomes(text), values) << text;
}

TEST(NumberRows, NoWayOfWritingNumbersIsMisread) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): every run is the same.
  size_t accepted = 0;
  for (int round = 0; round < 2000; ++round) {
    const bool hasComma = random() % 2 == 0;
    const bool isGrouped = random() % 2 == 0;
    const size_t places = random() % 5;
    std::string text = random() % 2 == 0 ? "v;w\n" : "v\tw\n";
    std::string expected;
    for (size_t rows = 1 + random() % 3; rows > 0; --rows) {
      const unsigned whole = random() % (random() % 2 == 0 ? 100 : 99999);
      const std::string decimals = std::to_string(10000 + random() % 10000).substr(1, places);
      std::string digits = std::to_string(whole);
      expected +=
          formatExact(parseDecimal(std::string(digits).append(".").append(decimals)).value()) + " ";
      if (isGrouped && digits.size() > 3)
        digits.insert(digits.size() - 3, hasComma ? "." : ",");
      text.append(digits).append(places == 0 ? 0 : 1, hasComma ? ',' : '.').append(decimals) +=
          '\n';
    }
    const std::string found = readIncomes(text);
    accepted += found == expected ? 1 : 0;
    ASSERT_TRUE(found == expected || found.find("--decimal") != std::string::npos) << text << found;
    ASSERT_EQ(readIncomes(text, hasComma ? DecimalMark::Comma : DecimalMark::Point), expected)
        << text;
  }
  EXPECT_GT(accepted, 1600);
}

TEST(NumberRows, AnIntegerMayHaveAPointOrAnExponent) {
  const std::vector<Port> ports = {
      {"n", 1, {}, false, NumberType{NumberType::Kind::Integer, {-1e20, 1e20}, 0}}};
  for (const auto &[text, value] : std::map<std::string, double>{{"3.0", 3},
                                                                 {"-1e+02", -100},
                                                                 {"1.5E3", 1500},
                                                                 {"1e+15", 1e15},
                                                                 {"1.234567e+06", 1234567}})
    EXPECT_TRUE(parseNumberRows("n\n" + text, "rows", ports).at(0, 0) == value) << text;
  for (const std::string text :
       {"1.23E+19", "1e+19", "1.23457E+11", "1.5e0", "52.000;", "1.250;", "TRUE"})
    EXPECT_THROW(parseNumberRows((text.ends_with(';') ? "n;w\n" : "n\n") + text, "rows", ports),
                 Error)
        << text;
}

TEST(NumberRows, PassThroughAFormula) {
  const NumberRows rows = parseNumberRows("n,m,x\n-9,5,0\n4,6,1", "rows", kNumberPorts);
  const Formula formula = formulaOf(
      {node(Kind::Product, kResidue, {0, 1}), node(Kind::Sum, kUnit, {0, 2}, {0.5, 3}),
       node(Kind::Function, kUnit, {2}), node(Kind::IsRow, kSmall), node(Kind::RowCount, kSmall)});
  EXPECT_THAT(rowOf(rows.through(formula, 0), 0), ::testing::ElementsAre(4, -4.5, 1, 1, 2));
  EXPECT_THAT(rowOf(rows.through(formula, 0), 1),
              ::testing::ElementsAre(3, 5, ::testing::DoubleEq(2.718281828459045), 1, 2));
}

TEST(NumberRows, SumToOneRow) {
  const NumberRows rows = parseNumberRows("n,m,x\n-9,5,0\n4,6,1", "rows", kNumberPorts);
  const Formula formula =
      formulaOf({node(Kind::RowSum, kSmall, {0}), node(Kind::RowSum, kResidue, {1}),
                 node(Kind::RowMean, kUnit, {2}), node(Kind::Product, kUnit, {3, 5})});
  const NumberRows result = rows.through(nlohmann::json(formula).get<Formula>(), 2);
  ASSERT_EQ(result.count(), 1);
  EXPECT_THAT(rowOf(result, 0), ::testing::ElementsAre(-5, 4, 0.5, -2.5));
  EXPECT_THROW((void)rows.through(formula, 1), Error);
}

TEST(NumberText, DescribesTypesAsTheLanguageDoes) {
  EXPECT_EQ(describe(kSmall), "int<-20, 20>");
  EXPECT_EQ(describe(kResidue), "mod<7>");
  EXPECT_EQ(describe(kUnit), "real<-1, 1> within 0.001");
  EXPECT_EQ(describe(Number(1, 30000000), 2), "3.3e-8");
  EXPECT_EQ(formatExact(Number(-1, 3)), "-1/3");
  EXPECT_EQ(formatExact(Number(-1, 80)), "-0.0125");
  EXPECT_TRUE(nlohmann::json(kUnit).get<NumberType>() == kUnit);
}

} // namespace
} // namespace ringsmith
