#include "tools/ringsmith/Depfile.h"

#include "runtime/common/support/Error.h"

#include <filesystem>

namespace ringsmith {

namespace fs = std::filesystem;

/// `special` holds the characters that take a backslash, beyond those that always do.
static std::string quoteForMake(const std::string &path, std::string_view special) {
  const std::string name = fs::absolute(path);
  if (name.find_first_of("\n\r") != std::string::npos)
    throw Error(Status::BadUsage,
                "--depfile cannot list '" + name + "': make has no way to spell a line break");
  const std::string escaped = " \t#:;*?[" + std::string(special);
  std::string quoted;
  size_t backslashes = 0; // Make halves those before an escaped character.
  for (const char character : name) {
    if (character == ';') // It removes the quotes of this one twice.
      quoted.append(3 * backslashes + 3, '\\');
    else if (escaped.find(character) != std::string::npos)
      quoted.append(backslashes + 1, '\\');
    if (character == '=') // It would make the rule an assignment, even after a backslash.
      quoted += "$(strip =)";
    else
      quoted.append(character == '$' ? 2 : 1, character);
    backslashes = character == '\\' ? backslashes + 1 : 0;
  }
  return quoted;
}

std::string makeRule(const std::string &target, const std::vector<std::string> &sources) {
  std::string rule = quoteForMake(target, "%") + ":";
  for (const std::string &source : sources)
    if (std::error_code ignored; fs::is_regular_file(source, ignored))
      rule += " " + quoteForMake(source, "|");
  return rule + "\n";
}

} // namespace ringsmith
