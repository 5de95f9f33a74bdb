// `--decimal`, alike for the compiler and for the programs that it makes.
#pragma once

#include "runtime/common/io/DecimalMark.h"

#include <CLI/CLI.hpp>

namespace ringsmith {

inline void addDecimalOption(CLI::App &command, DecimalMark &mark) {
  command
      .add_option_function<std::string>(
          "--decimal",
          [&mark](const std::string &name) {
            mark = name == "point" ? DecimalMark::Point : DecimalMark::Comma;
          },
          "The decimal mark of the rows that are read, if 52.000 could be 52 or 52000")
      ->check(CLI::IsMember({"point", "comma"}));
}

} // namespace ringsmith
