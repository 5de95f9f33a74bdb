#include "runtime/common/io/Cells.h"

#include "runtime/common/netlist/Dates.h"
#include "runtime/common/netlist/NumberText.h"

#include <algorithm>
#include <utility>

namespace ringsmith {
namespace {

using enum DecimalMark;
using Kind = CellType::Kind;

constexpr std::string_view kHowToSettle =
    "; say which is the decimal mark, with --decimal point or --decimal comma for rows, or in any "
    "file with the first line '# decimal point' or '# decimal comma'";

std::string quoted(DecimalMark mark) { return {'\'', static_cast<char>(mark), '\''}; }
DecimalMark opposite(DecimalMark mark) { return mark == Point ? Comma : Point; }

std::optional<bool> parseTruth(const std::string &text) {
  const std::string lower = lowerCase(text);
  return lower == "true" || lower == "false" ? std::optional(lower == "true") : std::nullopt;
}

bool isBit(const CellType &type) {
  if (type.kind == Kind::Bits)
    return type.width == 1;
  return type.kind != Kind::Decimal && type.range != nullptr && type.range->low == 0 &&
         type.range->high == 1;
}

/// Hex without its prefix, of which `12e3` would pass for a decimal.
bool isBareHex(const std::string &text) {
  return text.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos;
}

std::string inRow(size_t row) { return row == 0 ? "" : "in row " + std::to_string(row) + " "; }

/// As `formatNumberRows` or a person writes it. `names.size()` if there is none.
size_t findName(const std::string &text, const std::vector<std::string> &names) {
  const auto written = std::ranges::find(names, text, defuse);
  return (written != names.end() ? written : std::ranges::find(names, text)) - names.begin();
}

Number scaled(Number value, const CellType &type) {
  if (type.kind == Kind::Decimal)
    value *= type.scale;
  return value;
}

std::string whyOutside(const Number &value, const CellType &type, size_t row) {
  if (type.range == nullptr || (value >= type.range->low && value <= type.range->high))
    return "";
  return inRow(row) + "is outside the declared range, " +
         describe(*type.range, type.notation != nullptr ? *type.notation : Notation());
}

/// Empty if it is a value of `type`.
std::string whyNot(const Numeral &numeral, const CellType &type, size_t row) {
  const Number &value = numeral.value;
  if (type.kind == Kind::Decimal) {
    const Number units = scaled(value, type);
    if (units.get_den() != 1)
      return inRow(row) + "has more decimal places than the declared " +
             std::to_string(type.notation->digits);
    return numeral.mayBeRounded ? "may have lost digits; write the number in full"
                                : whyOutside(units, type, row);
  }
  if (type.kind != Kind::Real) {
    if (value.get_den() != 1)
      return "is not a whole number";
    if (numeral.mayBeRounded)
      return "may have lost digits; a spreadsheet may have changed it, so store the column as "
             "text, and write the integer in full";
    if (numeral.hasLeadingZero)
      return "has a leading zero; write hex with 0x in front, and decimal without the zero";
  }
  if (type.kind == Kind::Bits && value < 0)
    return "is negative, but a bit vector is unsigned";
  if (type.kind == Kind::Bits && mpz_sizeinbase(value.get_num_mpz_t(), 2) > type.width)
    return "does not fit " + std::to_string(type.width) + (type.width == 1 ? " bit" : " bits");
  return whyOutside(value, type, row);
}

std::string whyNoNumber(const CellType &type) {
  return type.kind == Kind::Real || type.kind == Kind::Decimal
             ? "is not a finite number such as -2, 0.25 or 1.5e-3"
             : "is not an integer in decimal, 0x hex or 0b binary";
}

} // namespace

CellType CellType::of(const NumberType &type, const Notation &notation) {
  switch (notation.kind) {
  case Notation::Kind::Bits:
    return ofBits(notation.digits);
  case Notation::Kind::Decimal:
    return {Kind::Decimal, 0, &type.range, &notation, notation.scale()};
  case Notation::Kind::Date:
    return {Kind::Date, 0, &type.range, &notation};
  case Notation::Kind::Enum:
    return {Kind::Enum, 0, &type.range, &notation};
  default:
    return of(type);
  }
}

CellReader::CellReader(std::string file, char separator, DecimalMark stated)
    : file(std::move(file)), isPlainCsv(separator == ','), stated(stated) {}

Number CellReader::read(const Cell &cell, const CellType &type) {
  const std::string &text = cell.field.text;
  if (cell.field.hasTail)
    throw complain(cell, "goes on after its closing quote");
  if (type.kind == Kind::Date || type.kind == Kind::Enum)
    return readText(cell, type);
  if (const std::optional<Integer> value = parseInteger(text)) {
    const size_t first = text.find_first_not_of("+-");
    const bool hasLeadingZero =
        text[first] == '0' && std::isdigit(static_cast<unsigned char>(text[first + 1])) != 0;
    return accept(cell, {*value, hasLeadingZero}, type);
  }
  if (type.kind == Kind::Bits && isBareHex(text))
    throw complain(cell, "is not a decimal number; write hex with 0x in front");
  if (const std::optional<bool> truth = isBit(type) ? parseTruth(text) : std::nullopt)
    return *truth ? 1 : 0;
  return stated == Unstated && text.find_first_of(".,") != std::string::npos
             ? readMarked(cell, type)
             : readDecimal(cell, type);
}

Number CellReader::readText(const Cell &cell, const CellType &type) const {
  if (type.kind == Kind::Enum) {
    const size_t position = findName(cell.field.text, type.notation->names);
    if (position == type.notation->names.size())
      throw complain(cell,
                     inRow(cell.row) + "is not one of " + describe(NumberType(), *type.notation));
    return position;
  }
  const ParsedDate date = parseDate(cell.field.text);
  if (!date.day)
    throw complain(cell, inRow(cell.row) + std::string(date.fault));
  return accept(cell, {*date.day}, type);
}

/// For a cell that leaves nothing to decide.
Number CellReader::readDecimal(const Cell &cell, const CellType &type) {
  const DecimalMark mark = stated == Unstated ? Point : stated;
  if (std::optional<Numeral> numeral = parseNumeral(cell.field.text, mark))
    return accept(cell, std::move(*numeral), type);
  throw complain(cell, parseNumeral(cell.field.text, opposite(mark))
                           ? "needs the decimal mark " + quoted(opposite(mark)) +
                                 ", but the file is said to have " + quoted(mark)
                           : whyNoNumber(type));
}

Number CellReader::readMarked(const Cell &cell, const CellType &type) {
  const std::string &text = cell.field.text;
  // Where either mark is possible, the cell has just one, and is read as if that were the decimal.
  const size_t last = text.find_last_of(".,");
  auto mark = static_cast<DecimalMark>(text[last]);
  std::optional<Numeral> numeral = parseNumeral(text, mark);
  std::optional<Numeral> thousands = parseNumeral(text, opposite(mark));
  if (!numeral || (thousands && hasThousands && taken == opposite(mark))) {
    numeral = std::exchange(thousands, std::nullopt);
    mark = opposite(mark);
  }
  if (!numeral)
    throw complain(cell, whyNoNumber(type));
  if (isPlainCsv && (mark == Comma || text.find(',') != std::string::npos))
    throw complain(cell,
                   (text.find(',') != std::string::npos ? "has a comma" : "has several points") +
                       std::string(kHowToSettle));
  if (taken == opposite(mark))
    throw complain(cell, "suggests the decimal mark " + quoted(mark) + ", and an earlier one " +
                             quoted(taken) + std::string(kHowToSettle));
  taken = mark;
  isMarkShown |= !thousands;
  hasThousands |= text.find(static_cast<char>(opposite(mark))) != std::string::npos;
  const bool thousandsFit = thousands && whyNot(*thousands, type, 0).empty();
  if (thousandsFit && !isPlainCsv && !doubt)
    doubt = complain(cell, "is ambiguous, as its " + quoted(mark) +
                               " may mark decimals or thousands" + std::string(kHowToSettle));
  return accept(cell, std::move(*numeral), type,
                thousandsFit ? ", unless its " + quoted(mark) + " marks thousands" +
                                   std::string(kHowToSettle)
                             : "");
}

Number CellReader::accept(const Cell &cell, Numeral numeral, const CellType &type,
                          std::string_view advice) const {
  if (type.kind == Kind::Decimal && cell.field.text.find_first_of("eE") == std::string::npos)
    numeral.mayBeRounded = false; // A point is no sign of a double here.
  if (const std::string reason = whyNot(numeral, type, cell.row); !reason.empty())
    throw complain(cell, reason + std::string(advice));
  return scaled(std::move(numeral.value), type);
}

void CellReader::finish() const {
  if (doubt && !isMarkShown)
    throw CsvError(*doubt);
}

CsvError CellReader::complain(const Cell &cell, const std::string &reason) const {
  return {file, cell.field,
          (cell.column.empty() ? "" : "column " + inQuotes(cell.column) + ": ") +
              (cell.isSecret ? std::string(kSecretCell) : inQuotes(cell.field.text)) + " " +
              reason};
}

std::string whyNoValue(const Number &value, const CellType &type) {
  return type.kind == Kind::Real ? whyOutside(value, type, 0) : whyNot({value}, type, 0);
}

bool looksLikeAValue(const std::string &text, const Notation &notation) {
  return parseInteger(text) || parseNumeral(text, Point) || parseNumeral(text, Comma) ||
         parseTruth(text).has_value() || parseDate(text).day.has_value() ||
         findName(text, notation.names) < notation.names.size();
}

} // namespace ringsmith
