// Pieces of a page. Each escapes the text that it is given.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace ringsmith {

/// Bytes that are not text, as in a binary netlist, become U+FFFD.
std::string escape(std::string_view text);

std::string element(const std::string &tag, std::string_view text);

/// The first row is the header. Columns from `firstNumeric` on are set to the right.
std::string table(const std::vector<std::vector<std::string>> &rows, size_t firstNumeric = 1);

struct Series {
  std::string name;
  std::map<uint32_t, double> points; ///< By limbs.
};

/// An SVG plot whose limbs fall from left to right, as they do during an evaluation.
std::string plotByLevel(const std::string &unit, const std::vector<Series> &series);

} // namespace ringsmith
