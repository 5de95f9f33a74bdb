#include "runtime/common/support/Notes.h"

#include <iostream>

namespace ringsmith {
namespace {

thread_local std::string *keptNotes = nullptr;

} // namespace

void printNote(const std::string &line) {
  if (keptNotes != nullptr)
    *keptNotes += line + '\n';
  else
    std::cerr << line << '\n';
}

KeepNotes::KeepNotes(std::string &text) { keptNotes = &text; }
KeepNotes::~KeepNotes() { keptNotes = nullptr; }
bool KeepNotes::isActive() { return keptNotes != nullptr; }

} // namespace ringsmith
