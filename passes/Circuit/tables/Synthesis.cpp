#include "passes/Circuit/tables/Synthesis.h"

#include "passes/Circuit/tables/NormalForm.h"
#include "passes/Circuit/tables/Search.h"

namespace ringsmith {

Netlist synthesizeTable(const TruthTable &table) {
  if (std::optional<Netlist> found = searchForGates(table))
    return std::move(*found);
  return factorNormalForm(table);
}

} // namespace ringsmith
