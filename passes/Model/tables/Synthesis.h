#pragma once

#include "passes/Model/tables/TruthTable.h"
#include "runtime/common/netlist/Netlist.h"

namespace ringsmith {

/// Gates of least AND depth for `table`: searched for if it is small, else from its normal form.
Netlist synthesizeTable(const TruthTable &table);

} // namespace ringsmith
