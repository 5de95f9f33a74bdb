#include "frontend/bristol/Header.h"

#include "dialects/Circuit/CircuitTypes.h"

#include "llvm/ADT/StringExtras.h"

#include <numeric>

using namespace mlir;

namespace ringsmith {

/// Wire numbers may be sparse, so they may go far beyond the limit on gates.
constexpr uint64_t kMaxWireNumber = uint64_t{1} << 31;

static void nextHeaderLine(Lines &lines, StringRef what) {
  if (!lines.next())
    fail(lines.locate(), "the file ends here, before the widths of the ", what);
}

static uint64_t readWidth(const Lines &lines, size_t field) {
  return lines.number(field, "the width of a port", circuit::kMaxWires);
}

/// A line of Bristol Fashion: the number of ports, then the width of each.
static std::vector<uint64_t> readWidths(const Lines &lines) {
  const uint64_t ports = lines.number(0, "the number of ports", circuit::kMaxWires);
  if (lines.size() != ports + 1)
    fail(lines.locate(), "this line promises ", ports, " widths, but has ", lines.size() - 1);
  std::vector<uint64_t> widths;
  for (size_t field = 1; field <= ports; ++field)
    widths.push_back(readWidth(lines, field));
  return widths;
}

static uint64_t sumWidths(const Lines &lines, ArrayRef<uint64_t> widths, uint64_t wires) {
  const uint64_t sum = std::accumulate(widths.begin(), widths.end(), uint64_t{0});
  if (sum > wires)
    fail(lines.locate(), "these ports have ", sum, " wires, but the circuit has only ", wires);
  if (sum > circuit::kMaxWires)
    fail(lines.locate(), "these ports have ", sum, " wires; the limit is ", circuit::kMaxWires);
  return sum;
}

/// The second line may read the same in both formats, but in the old one a gate follows it.
static bool isOldFormat(Lines lines) {
  return lines.size() == 3 && (!lines.next() || !llvm::isDigit(lines[lines.size() - 1].front()));
}

BristolHeader readBristolHeader(Lines &lines) {
  BristolHeader header;
  if (!lines.next() || lines.size() != 2)
    fail(lines.locate(), "a Bristol file starts with two numbers: of gates, and of wires");
  header.gates = lines.number(0, "the number of gates", circuit::kMaxOperations);
  header.wires = lines.number(1, "the number of wires", kMaxWireNumber);

  nextHeaderLine(lines, "inputs");
  const bool isOld = isOldFormat(lines);
  header.inputWidths =
      isOld ? std::vector{readWidth(lines, 0), readWidth(lines, 1)} : readWidths(lines);
  header.inputWires = sumWidths(lines, header.inputWidths, header.wires);

  if (!isOld)
    nextHeaderLine(lines, "outputs");
  header.outputWidths = isOld ? std::vector{readWidth(lines, 2)} : readWidths(lines);
  header.outputWires = sumWidths(lines, header.outputWidths, header.wires);
  if (header.outputWires == 0)
    fail(lines.locate(), "the circuit has no outputs");
  return header;
}

} // namespace ringsmith
