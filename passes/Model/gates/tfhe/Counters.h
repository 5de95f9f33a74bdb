// Finds the counters of a netlist: groups of gates that add up bits of one weight.
//
// A full adder counts three bits, and four of them can count seven. Either is one rotation, but
// priority cuts miss the larger: the gates inside it are no tables of one sum of the seven.
#pragma once

#include "passes/Model/gates/tfhe/Cuts.h"

namespace ringsmith::gates {

/// The cut of each result of a counter. Empty if no counter has seven bits.
FixedCuts findCounters(const Netlist &netlist);

} // namespace ringsmith::gates
