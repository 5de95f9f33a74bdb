#include "runtime/common/support/HostMemory.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <iomanip>
#include <optional>
#include <sstream>
#include <sys/resource.h>

namespace ringsmith {
namespace {

/// The number after the word `label` in a file, or with no label the one that starts it.
std::optional<uint64_t> readNumber(const char *path, const std::string &label = "") {
  std::ifstream file(path);
  for (std::string word; !label.empty() && file >> word && word != label;)
    ;
  uint64_t value = 0;
  return file >> value ? std::optional(value) : std::nullopt;
}

uint64_t remaining(uint64_t limit, uint64_t used) { return limit - std::min(limit, used); }

} // namespace

uint64_t availableHostBytes() {
  uint64_t bytes = UINT64_MAX;
  if (const auto kilobytes = readNumber("/proc/meminfo", "MemAvailable:"))
    bytes = *kilobytes * 1024;
  // Cached files count against a control group too, but give way when memory is needed.
  if (const auto limit = readNumber("/sys/fs/cgroup/memory.max"))
    bytes = std::min(
        bytes, remaining(*limit, readNumber("/sys/fs/cgroup/memory.stat", "anon").value_or(0)));
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
    bytes =
        std::min(bytes, remaining(limit.rlim_cur,
                                  readNumber("/proc/self/status", "VmSize:").value_or(0) * 1024));
  return bytes;
}

std::string formatBytes(uint64_t bytes) {
  constexpr std::array kUnits = {"B", "kB", "MB", "GB", "TB"};
  auto value = static_cast<double>(bytes);
  size_t unit = 0;
  for (; value >= 1000 && unit + 1 < kUnits.size(); ++unit)
    value /= 1000;
  std::ostringstream text;
  text << std::fixed << std::setprecision(unit == 0 ? 0 : 1) << value << ' ' << kUnits[unit];
  return text.str();
}

} // namespace ringsmith
