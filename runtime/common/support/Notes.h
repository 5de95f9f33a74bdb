// Notes and warnings: what the user should read, though nothing has failed.
#pragma once

#include <string>

namespace ringsmith {

/// Prints a line on standard error, unless this thread's notes are being kept.
void printNote(const std::string &line);

/// While it lives, this thread's notes go to the end of `text`, and no progress is shown.
class KeepNotes {
public:
  explicit KeepNotes(std::string &text);
  KeepNotes(const KeepNotes &) = delete;
  KeepNotes &operator=(const KeepNotes &) = delete;
  ~KeepNotes();

  [[nodiscard]] static bool isActive();
};

} // namespace ringsmith
