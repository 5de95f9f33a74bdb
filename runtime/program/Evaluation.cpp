#include "runtime/program/Evaluation.h"

#include "runtime/common/netlist/Evaluate.h"

#include <iomanip>
#include <iostream>

namespace ringsmith {

std::vector<KeptInput> Evaluation::keepInputs(std::span<const EncryptedPort> ports,
                                              const NextRecord &next) {
  std::vector<KeptInput> kept(countRecords(ports));
  for (KeptInput &each : kept)
    each = [this, record = next()](size_t input, uint32_t rows) { loadInput(input, record, rows); };
  return kept;
}

bool needsAllPublicRows(const Program &program) {
  return program.hasNumbers() && FormulaEvaluator(program.manifest.clearFormula, 1).hasTotals();
}

void printNoise(uint32_t limbs, double measured, double predicted, std::string_view mark) {
  std::cerr << "noise: limbs " << std::setw(3) << limbs << std::fixed << std::setprecision(2)
            << "  measured " << std::setw(6) << measured << "  predicted " << std::setw(6)
            << predicted << (mark.empty() ? "" : "  ") << mark << '\n';
}

} // namespace ringsmith
