// Any bytes as NumPy's arrays: they are refused with an Error, or else survive being written and
// read again.
#include "runtime/common/arrays/ArrayTable.h"
#include "runtime/common/arrays/ArrayWriter.h"

#include <cstdlib>

using namespace ringsmith;

static void check(std::string_view bytes, const std::vector<Port> &ports) {
  constexpr size_t kMostRows = 1000;
  InputFile file("rows", std::as_bytes(std::span(bytes)));
  if (!holdsArrays(file))
    return;
  std::optional<NumberRows> rows;
  try {
    rows = openNumberRows(file, ports, {})(kMostRows);
  } catch (const Error &) {
    return;
  }
  ArrayWriter writer(ports.size() == 1 ? RowFormat::Npy : RowFormat::Npz);
  writer.add(*rows, ports);
  const NumberRows again = parseNumberRows(writer.finish(), "written", ports);
  // A real that was a string may be no double.
  if (ports.front().number->kind == NumberType::Kind::Real ? again.count() != rows->count()
                                                           : again != *rows)
    std::abort();
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  using Kind = NumberType::Kind;
  static const std::vector<Port> ports{
      {"n", 1, {2}, false, NumberType{Kind::Integer, {-1000, 1e30}, 0}},
      {"a", 1, {}, false, NumberType{Kind::Integer, {-500, 1e9}, 0}, {Notation::Kind::Decimal, 2}},
      {"d", 1, {}, false, NumberType{Kind::Integer, {-719162, 2932896}, 0}, {Notation::Kind::Date}},
      {"e",
       1,
       {},
       false,
       NumberType{Kind::Integer, {0, 1}, 0},
       {Notation::Kind::Enum, 0, {"é", "=1"}}},
      {"x", 1, {2}, false, NumberType{Kind::Real, {-2, 2}, 0}}};
  const std::string_view bytes(reinterpret_cast<const char *>(data), size);
  check(bytes, {ports.begin(), ports.end() - 1});
  for (const Port &port : ports)
    check(bytes, {port});
  return 0;
}
