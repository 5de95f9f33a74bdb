#include "runtime/common/support/Progress.h"

#include "runtime/common/support/Notes.h"

#include <algorithm>
#include <iostream>
#include <unistd.h>

namespace ringsmith {
namespace {

constexpr double kSecondsBetweenUpdates = 0.25;
constexpr const char *kClearLine = "\r\033[K";

} // namespace

Progress::Progress(std::string label, uint64_t steps)
    : label(std::move(label)), steps(steps),
      onTerminal(!KeepNotes::isActive() && isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (lastShown != 0)
    std::cerr << kClearLine;
}

void Progress::advance() {
  ++done;
  if (!onTerminal || watch.seconds() < lastShown + kSecondsBetweenUpdates)
    return;
  lastShown = watch.seconds();
  std::cerr << kClearLine << label << ": " << 100 * done / std::max(steps, done) << "% ("
            << static_cast<unsigned>(lastShown) << " s)";
}

} // namespace ringsmith
