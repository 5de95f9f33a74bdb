// The calls of generated code, turned from rows of offsets into calls of the back end.
#include "runtime/program/Launches.h"

using namespace ringsmith;

namespace {

/// The rows of one launch.
class Operands {
public:
  Operands(const RsEvaluation &evaluation, uint32_t table, uint32_t count)
      : evaluation(evaluation), rows(evaluation.table + table), count(count) {}

  [[nodiscard]] Word *at(uint32_t offset) const { return evaluation.arena + words(offset); }

  [[nodiscard]] std::vector<PolyMove> moves() const {
    std::vector<PolyMove> moves;
    for (const uint32_t *row = rows; moves.size() < count; row += 2)
      moves.push_back({at(row[0]), at(row[1])});
    return moves;
  }

  [[nodiscard]] std::vector<KeySwitchItem> keySwitches() const {
    std::vector<KeySwitchItem> items;
    for (const uint32_t *row = rows; items.size() < count; row += 5)
      items.push_back({{at(row[0]), at(row[1]), at(row[2])}, {at(row[3]), at(row[4])}});
    return items;
  }

  template <typename Transfer>
  void forEachTransfer(const Transfer &transfer) const {
    for (const uint32_t *row = rows; row != rows + 3 * count; row += 3)
      transfer(at(row[0]), evaluation.hostArena + words(row[1]), words(row[2]));
  }

private:
  [[nodiscard]] size_t words(uint32_t units) const {
    return units * evaluation.parameters.ring.unitWords();
  }

  const RsEvaluation &evaluation;
  const uint32_t *rows;
  size_t count;
};

template <typename Call>
void launch(RsEvaluation *evaluation, uint32_t table, uint32_t count, const Call &call) noexcept {
  if (evaluation->failure)
    return;
  try {
    call(evaluation->backend, Operands(*evaluation, table, count));
    evaluation->afterLaunch();
  } catch (...) {
    evaluation->failure = std::current_exception();
  }
}

} // namespace

void rs_pointwise(RsEvaluation *evaluation, uint32_t table, uint32_t count, uint32_t limbs,
                  uint32_t kernel) {
  launch(evaluation, table, count, [&](Backend &backend, const Operands &) {
    backend.launchKernel(kernel, evaluation->arena, table, count, limbs);
  });
}

void rs_to_ntt(RsEvaluation *evaluation, uint32_t table, uint32_t count, uint32_t limbs) {
  launch(evaluation, table, count, [&](Backend &backend, const Operands &operands) {
    backend.forward(operands.moves(), {limbs, 0});
  });
}

void rs_to_coefficients(RsEvaluation *evaluation, uint32_t table, uint32_t count, uint32_t limbs,
                        uint32_t scratch) {
  launch(evaluation, table, count, [&](Backend &backend, const Operands &operands) {
    backend.inverse(operands.moves(), {limbs, 0}, operands.at(scratch));
  });
}

void rs_mod_switch(RsEvaluation *evaluation, uint32_t table, uint32_t count, uint32_t limbs,
                   uint32_t kept) {
  launch(evaluation, table, count, [&](Backend &backend, const Operands &operands) {
    backend.modSwitch(operands.moves(), limbs, kept);
  });
}

void rs_relinearize(RsEvaluation *evaluation, uint32_t table, uint32_t count, uint32_t limbs,
                    uint32_t kept, uint32_t special, uint32_t key, uint32_t key_at,
                    uint32_t scratch) {
  launch(evaluation, table, count, [&](Backend &backend, const Operands &operands) {
    backend.switchKey(operands.keySwitches(),
                      {evaluation->parameters.keys.at(key), {limbs, special}, kept},
                      operands.at(key_at), operands.at(scratch));
  });
}

void rs_spill(RsEvaluation *evaluation, uint32_t table, uint32_t count) {
  launch(evaluation, table, count, [](Backend &backend, const Operands &operands) {
    operands.forEachTransfer(
        [&](const Word *device, Word *host, size_t words) { backend.copy(device, host, words); });
  });
}

void rs_fill(RsEvaluation *evaluation, uint32_t table, uint32_t count) {
  launch(evaluation, table, count, [](Backend &backend, const Operands &operands) {
    operands.forEachTransfer(
        [&](Word *device, const Word *host, size_t words) { backend.copy(host, device, words); });
  });
}
