#pragma once

#include "runtime/program/levelled/Results.h"

namespace ringsmith {

/// They take room on a GPU for one more batch of inputs. So there are none on the CPU, under a
/// limit on memory, or if that would be over half of what the card has free.
std::unique_ptr<Transfers> openTransfers(const Session &session, const Evaluator &evaluator,
                                         const Results &results);

} // namespace ringsmith
