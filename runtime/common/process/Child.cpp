#include "runtime/common/process/Child.h"

#include "runtime/common/support/Error.h"

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <functional>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ringsmith {
namespace {

[[noreturn]] void failToRun(const std::string &path) {
  throw Error(Status::Resource, "cannot run " + path + ": " + std::strerror(errno));
}

/// The child calls `prepare` first, which returns whether it succeeded.
pid_t start(const std::string &path, std::vector<std::string> &arguments,
            const std::function<bool()> &prepare) {
  std::vector<char *> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string &argument : arguments)
    pointers.push_back(argument.data());
  pointers.push_back(nullptr);

  // LLVM's own way has no place for the call to prctl.
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child == 0) {
    if (prctl(PR_SET_PDEATHSIG, SIGTERM) == 0 && getppid() == parent && prepare())
      execv(path.c_str(), pointers.data());
    dprintf(STDERR_FILENO, "error: cannot start %s: %m\n", path.c_str());
    _exit(static_cast<int>(Status::Resource));
  }
  if (child < 0)
    failToRun(path);
  return child;
}

ChildOutput waitFor(pid_t child, const std::string &path, std::string text) {
  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
    failToRun(path);
  return {std::move(text), WEXITSTATUS(status), WIFSIGNALED(status) ? WTERMSIG(status) : 0};
}

} // namespace

int runChild(const std::string &path, std::vector<std::string> arguments) {
  const ChildOutput end = waitFor(start(path, arguments, [] { return true; }), path, "");
  if (end.signal != 0)
    throw Error(Status::Resource,
                std::string("the program did not finish: ") + strsignal(end.signal));
  return end.status;
}

ChildOutput captureChild(std::vector<std::string> command, const std::string &folder,
                         std::vector<std::string> variables) {
  const std::string &path = command.front();
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    failToRun(path);
  const pid_t child = start(path, command, [&] {
    for (std::string &variable : variables)
      putenv(variable.data());
    return dup2(ends[1], STDOUT_FILENO) >= 0 && dup2(ends[1], STDERR_FILENO) >= 0 &&
           chdir(folder.c_str()) == 0;
  });
  close(ends[1]);
  std::string text;
  std::array<char, 1 << 16> block{};
  while (true) {
    const ssize_t size = TEMP_FAILURE_RETRY(read(ends[0], block.data(), block.size()));
    if (size <= 0)
      break;
    text.append(block.data(), size);
  }
  close(ends[0]);
  return waitFor(child, path, std::move(text));
}

} // namespace ringsmith
