#pragma once

#include "runtime/common/support/Error.h"

#include <map>
#include <string>
#include <vector>

namespace ringsmith {

/// The new name for each old one, from the values of `--rename`.
inline std::map<std::string, std::string> parseRenames(const std::vector<std::string> &renames) {
  std::map<std::string, std::string> names;
  for (const std::string &rename : renames) {
    const size_t equals = rename.find('=');
    if (equals == 0 || equals == std::string::npos || equals + 1 == rename.size())
      throw Error(Status::BadUsage, "--rename takes OLD=NEW, got '" + rename + "'");
    if (!names.emplace(rename.substr(0, equals), rename.substr(equals + 1)).second)
      throw Error(Status::BadUsage, "--rename names '" + rename.substr(0, equals) + "' twice");
  }
  return names;
}

} // namespace ringsmith
