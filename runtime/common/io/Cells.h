// The number in a cell of CSV, as people and their tools write it. Rows and weights share this.
#pragma once

#include "runtime/common/io/Csv.h"
#include "runtime/common/io/Numeral.h"
#include "runtime/common/netlist/Notation.h"

namespace ringsmith {

/// The values that a cell may have.
struct CellType {
  enum class Kind : uint8_t { Bits, Integer, Real, Decimal, Date, Enum };

  Kind kind;
  uint32_t width = 0;                 ///< The width of a bit vector.
  const Interval *range = nullptr;    ///< The range of a number, unless it may have any size.
  const Notation *notation = nullptr; ///< For the last three kinds, whose values are its integers.
  Integer scale = {}; ///< For a decimal: that of `notation`, which is slow to find for each cell.

  static CellType ofBits(uint32_t width) { return {Kind::Bits, width}; }
  /// `type` must outlive the result.
  static CellType of(const NumberType &type) {
    return {type.kind == NumberType::Kind::Real ? Kind::Real : Kind::Integer, 0, &type.range};
  }
  /// So must `notation`.
  static CellType of(const NumberType &type, const Notation &notation);
};

/// A field, and what a message may say of it.
struct Cell {
  const CsvField &field;
  std::string_view column = {}; ///< Empty if the file has no header.
  size_t row = 0;               ///< Counts from 1, if the file has a header.
  bool isSecret = false;
};

/// What a message calls the text of a secret cell.
inline constexpr std::string_view kSecretCell = "the value";

/// Reads the cells of one file, which has one decimal mark. Failures throw CsvError.
///
/// `52.000` is 52, or 52000 with a thousands separator. Between commas it is 52. Elsewhere it is 52
/// only if 52000 does not fit its type, or if a cell such as `0.5` shows the mark. That cell may
/// come later, so no value is certain until `finish` has returned.
class CellReader {
public:
  CellReader(std::string file, char separator, DecimalMark stated);

  Number read(const Cell &cell, const CellType &type);
  void finish() const;

private:
  [[nodiscard]] Number readText(const Cell &cell, const CellType &type) const;
  Number readDecimal(const Cell &cell, const CellType &type);
  Number readMarked(const Cell &cell, const CellType &type);
  [[nodiscard]] Number accept(const Cell &cell, Numeral numeral, const CellType &type,
                              std::string_view advice = "") const;
  [[nodiscard]] CsvError complain(const Cell &cell, const std::string &reason) const;

  std::string file;
  bool isPlainCsv;
  DecimalMark stated;
  DecimalMark taken = DecimalMark::Unstated; ///< The mark that the cells so far were read with.
  bool isMarkShown = false;                  ///< Whether one of them allows no other.
  bool hasThousands = false;     ///< Whether one of them has the other character between thousands.
  std::optional<CsvError> doubt; ///< About the first cell that allows both.
};

/// Empty if a number, as it is written, is a value of `type`.
std::string whyNoValue(const Number &value, const CellType &type);

/// Whether `text` is one of the notation's names, a date, or under some decimal mark a number.
bool looksLikeAValue(const std::string &text, const Notation &notation = {});

} // namespace ringsmith
