// Any bytes as rows: they are refused with an Error, or else survive being printed and read again.
#include "runtime/common/io/NumberRows.h"
#include "runtime/common/support/Error.h"

#include <cstdlib>

using namespace ringsmith;

template <typename Parse, typename Format>
static void check(std::string_view text, const std::vector<Port> &ports, RowFormat format,
                  const Parse &parse, const Format &print) {
  std::optional<decltype(parse(text, "", ports, format))> rows;
  try {
    rows = parse(text, "rows", ports, format);
  } catch (const Error &) {
    return;
  }
  if (parse(print(*rows, ports, format), "rows", ports, format) != *rows)
    std::abort();
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  using Kind = NumberType::Kind;
  static const std::vector<Port> bits{{"a", 70, {}}, {"b", 1, {2}}};
  static const std::vector<Port> wires{{"a", 5, {}}};
  static const std::vector<Port> numbers{
      {"a", 1, {}, false, NumberType{Kind::Integer, {-1000, 1e30}, 0}},
      {"b", 1, {2}, false, NumberType{Kind::Real, {-2, 2}, 0}}};
  static const std::vector<Port> columns{
      {"a", 1, {}, false, NumberType{Kind::Integer, {-500, 1e9}, 0}, {Notation::Kind::Decimal, 2}},
      {"d", 1, {}, false, NumberType{Kind::Integer, {-719162, 2932896}, 0}, {Notation::Kind::Date}},
      {"e",
       1,
       {},
       false,
       NumberType{Kind::Integer, {0, 3}, 0},
       {Notation::Kind::Enum, 0, {"A", "=1", "x, \"y\"", "#"}}}};
  const std::string_view text(reinterpret_cast<const char *>(data), size);
  check(text, bits, RowFormat::Csv, parseRows, formatRows);
  check(text, wires, RowFormat::Bits, parseRows, formatRows);
  check(text, numbers, RowFormat::Csv, parseNumberRows, formatNumberRows);
  check(text, columns, RowFormat::Csv, parseNumberRows, formatNumberRows);
  return 0;
}
