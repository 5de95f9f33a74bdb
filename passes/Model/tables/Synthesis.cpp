#include "passes/Model/tables/Synthesis.h"

#include "passes/Model/tables/NormalForm.h"
#include "passes/Model/tables/Search.h"

namespace ringsmith {

Netlist synthesizeTable(const TruthTable &table) {
  if (std::optional<Netlist> found = searchForGates(table))
    return std::move(*found);
  return factorNormalForm(table);
}

} // namespace ringsmith
