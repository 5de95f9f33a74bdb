#include "tools/ringsmith/Serve.h"

#include "runtime/common/support/Error.h"

#include <cstring>
#include <filesystem>
#include <unistd.h>
#include <vector>

namespace ringsmith {

constexpr const char *kServerScript = R"(
import sys
try:
    from ringsmith.serve.command import main
except ModuleNotFoundError as lack:
    print(f"error: serve needs the Python package ringsmith with its extra 'serve', and",
          f"{sys.executable} has no module {lack.name!r}", file=sys.stderr)
    sys.exit(3)
sys.exit(main(sys.argv[1:]))
)";

void becomeServer(std::span<char *> arguments) {
  setenv("RINGSMITH_COMPILER", std::filesystem::read_symlink("/proc/self/exe").c_str(), 1);
  const char *named = std::getenv("RINGSMITH_PYTHON");
  const std::string python = named != nullptr ? named : "python3";
  // -P keeps the current folder from standing in for a module.
  std::vector<const char *> command{python.c_str(), "-P", "-c", kServerScript};
  command.insert(command.end(), arguments.begin(), arguments.end());
  command.push_back(nullptr);
  execvp(python.c_str(), const_cast<char *const *>(command.data()));
  throw Error(Status::Resource, "cannot run " + python + ": " + std::strerror(errno));
}

} // namespace ringsmith
