#pragma once

#include "runtime/params/Parameters.h"
#include "runtime/ring/Backend.h"

#include <exception>

/// What the launches of one evaluation work on.
struct RsEvaluation {
  ringsmith::Backend &backend;
  const ringsmith::Parameters &parameters;
  const uint32_t *table;
  ringsmith::Word *arena;
  ringsmith::Word *hostArena;
  std::function<void()> afterLaunch;
  std::exception_ptr failure; ///< The first; it cannot be thrown through generated code.
};
