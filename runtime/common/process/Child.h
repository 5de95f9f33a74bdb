// Other programs, which end if this process does. Failures throw Error.
#pragma once

#include <string>
#include <vector>

namespace ringsmith {

/// Returns the program's exit status.
int runChild(const std::string &path, std::vector<std::string> arguments);

struct ChildOutput {
  std::string text; ///< Standard output and standard error together.
  int status = 0;
  int signal = 0; ///< The one that ended it, or 0.
};

/// Runs `command`, whose first word is a path, in `folder`, with these NAME=VALUE added to its
/// environment.
ChildOutput captureChild(std::vector<std::string> command, const std::string &folder,
                         std::vector<std::string> variables = {});

} // namespace ringsmith
