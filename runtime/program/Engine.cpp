#include "runtime/program/Engine.h"

#include "runtime/common/io/Parts.h"
#include "runtime/common/netlist/Evaluate.h"
#include "runtime/common/netlist/RangeCheck.h"
#include "runtime/common/support/Error.h"
#include "runtime/program/gates/GateEngine.h"
#include "runtime/program/levelled/LevelledEngine.h"

#include <iomanip>
#include <iostream>

namespace ringsmith {
namespace {

class JoiningDecryption final : public Decryption {
public:
  explicit JoiningDecryption(std::unique_ptr<Decryption> wires)
      : wires(std::move(wires)), written(writtenPorts(this->wires->ports())) {}

  [[nodiscard]] const std::vector<Port> &ports() const override { return written; }
  void add(const CiphertextRecord &record) override { wires->add(record); }
  void addOutputs() override { wires->addOutputs(); }

  ClearRows takeBatch() override {
    const ClearRows parts = wires->takeBatch();
    return ClearRows(parts.bits() != nullptr ? joinParts(*parts.bits(), wires->ports())
                                             : joinParts(*parts.numbers(), wires->ports()));
  }

private:
  std::unique_ptr<Decryption> wires;
  std::vector<Port> written;
};

} // namespace

std::unique_ptr<Decryption> joiningParts(std::unique_ptr<Decryption> wires) {
  if (std::ranges::none_of(wires->ports(), [](const Port &port) { return port.form.has_value(); }))
    return wires;
  return std::make_unique<JoiningDecryption>(std::move(wires));
}

std::unique_ptr<Engine> openEngine(const Program &program, DeviceChoice device, Role role) {
  if (const unsigned bits = program.manifest.parameters.wordBits; bits != kWordBits)
    throw Error(Status::Resource, "this program has " + std::to_string(bits) +
                                      "-bit words, but is linked with the runtime for " +
                                      std::to_string(kWordBits));
#if RINGSMITH_WORD_BITS == 32
  if (program.manifest.gates)
    return openGateEngine(program, device, role);
#endif
  return openLevelledEngine(program, device, role);
}

bool needsAllPublicRows(const Program &program) {
  return program.hasNumbers() && FormulaEvaluator(program.manifest.clearFormula, 1).hasTotals();
}

void refuseDecryption(const std::string &source, const Port &port, Batch batch,
                      const std::string &reason) {
  throw Error(
      Status::BadInput,
      source + ": port '" + port.name + "' of rows " + std::to_string(batch.firstRow + 1) + " to " +
          std::to_string(batch.endRow()) + " " + reason +
          ", so nothing is printed; do not tell the evaluator, as failures can reveal the key");
}

void refuseBreach(const std::string &source, Batch batch, bool isOfAllRows) {
  const std::string rows = isOfAllRows       ? "the rows that were summed"
                           : batch.rows == 1 ? "row " + std::to_string(batch.endRow())
                                             : "rows " + std::to_string(batch.firstRow + 1) +
                                                   " to " + std::to_string(batch.endRow());
  throw Error(Status::BadInput, source + ": a value of " + rows +
                                    " left its calibrated or assumed range, so nothing is printed; "
                                    "`ringsmith simulate` names the rows; " +
                                    kRangeAdvice);
}

void printNoise(uint32_t limbs, double measured, double predicted, std::string_view mark) {
  std::cerr << "noise: limbs " << std::setw(3) << limbs << std::fixed << std::setprecision(2)
            << "  measured " << std::setw(6) << measured << "  predicted " << std::setw(6)
            << predicted << (mark.empty() ? "" : "  ") << mark << '\n';
}

} // namespace ringsmith
