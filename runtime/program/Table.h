#pragma once

#include <iomanip>
#include <sstream>

namespace ringsmith {

/// Labelled lines for people to read.
class Table {
public:
  Table() { text << std::fixed << std::left; }

  template <typename... Values>
  void add(const std::string &label, const Values &...values) {
    constexpr int kLabelWidth = 28;
    text << std::setw(kLabelWidth) << label + ' ';
    (text << ... << values) << '\n';
  }
  [[nodiscard]] std::string str() const { return text.str(); }

private:
  std::ostringstream text;
};

} // namespace ringsmith
