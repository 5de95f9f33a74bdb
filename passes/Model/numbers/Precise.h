#pragma once

#include "runtime/common/netlist/Formula.h"

namespace ringsmith::numbers {

/// The function to 150 digits, for an argument at which a double holds its value. Folded constants
/// count as exact, so they must survive a subtraction that would leave nothing of a double.
Number applyPrecisely(Formula::Function function, const Number &argument);

} // namespace ringsmith::numbers
