#include "runtime/program/Decryption.h"

#include "runtime/common/io/Parts.h"
#include "runtime/common/netlist/RangeCheck.h"
#include "runtime/common/support/Error.h"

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

} // namespace ringsmith
