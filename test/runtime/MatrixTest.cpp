#include "runtime/common/io/Matrix.h"
#include "runtime/common/netlist/NumberText.h"

#include <gmock/gmock.h>

namespace ringsmith {
namespace {

/// The values, each before a blank, or else the message.
std::string readReals(const std::string &text, size_t rows, size_t columns) try {
  InputFile file("w", std::as_bytes(std::span(text)));
  std::string values;
  for (const Number &value : readMatrix(file, {rows, columns, {CellType::Kind::Real}, "it"}))
    values += formatExact(value) + " ";
  return values;
} catch (const CsvError &failure) {
  return failure.what();
}

TEST(Matrix, ReadsTheSameHoweverItWasSaved) {
  for (const std::string text : {
           "0.5,1250\n-2,3\n\"\"\n",
           "# a; \"b\n0.5,\t1.25e3\n\n  # c\n-2,\t3",
           "\uFEFF0,5;1250;;\r\n-2;3;;\r\n;;;\r\n",
           "sep=;\r\n0,5;1250\r\n-2;3\r\n",
           "0,5\t1250\n-2\t3\n",
           "0.5|1,250.0\n-2|3\n",
           "# decimal comma\n0,5;1.250\n-2;3\n",
       })
    EXPECT_EQ(readReals(text, 2, 2), "0.5 1250 -2 3 ") << text;
  EXPECT_EQ(readReals("1.250\n2\n", 1, 2), "1.25 2 ");
  EXPECT_EQ(readReals("# decimal comma\n1,250\n2\n", 1, 2), "1.25 2 ");
}

TEST(Matrix, ABadFileIsRefusedWithItsPlaceAndCause) {
  for (const auto &[text, message] : std::map<std::string, std::string>{
           {"", "w:1:1: the number of lines with values is 0, but it needs 1"},
           {"\"\"", "w:1:1: the number of lines with values is 0"},
           {"1\n\"\"\n3\n", "w:3:1: the number of lines with values is 2, but it needs 3"},
           {"1,2,3\n4,5,6", "w:2:1: the number of lines with values is 2, but it needs 1"},
           {"1,2", "w:1:1: the number of values on this line is 2, but it needs 3"},
           {"1,,3", "w:1:3: a value is missing"},
           {"1,2,\"3", "w:1:5: this quote is never closed"},
           {"1,\"2\"5,3", "w:1:3: '25' goes on after its closing quote"},
           {"1.234;0,5;2", "w:1:7: '0,5' suggests the decimal mark ','"},
           {"1;1.234;2", "w:1:3: '1.234' is ambiguous"},
           {"1\t52,000\t2", "w:1:3: '52,000' is ambiguous"},
       })
    EXPECT_THAT(readReals(text, 1, 3), ::testing::StartsWith(message));
}

} // namespace
} // namespace ringsmith
