// The calls of generated code, turned from rows of offsets into calls of the back end.
#include "runtime/program/levelled/Launches.h"

#include "runtime/ring/ElementKernels.h"

#include <bit>

using namespace ringsmith;

namespace {

/// The rows of one launch.
class Operands {
public:
  Operands(const RingEvaluation &evaluation, uint32_t table, uint32_t count)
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

  [[nodiscard]] std::vector<SharedSwitchItem> relinearizations() const {
    std::vector<SharedSwitchItem> items;
    for (const uint32_t *row = rows; items.size() < count; row += 5)
      items.push_back({at(row[2]), {at(row[0]), at(row[1])}, {at(row[3]), at(row[4])}});
    return items;
  }

  [[nodiscard]] std::vector<SharedSwitchItem> rotations(uint32_t keys) const {
    std::vector<SharedSwitchItem> items;
    for (const uint32_t *row = rows; items.size() < count; row += 2 + 2 * keys) {
      items.push_back({at(row[1]), {at(row[0]), nullptr}, {}});
      for (const uint32_t offset : std::span(row + 2, 2 * keys))
        items.back().to.push_back(at(offset));
    }
    return items;
  }

  /// The operands, and the results.
  [[nodiscard]] std::array<std::vector<Ciphertext>, 2> ciphertextMoves(uint32_t limbs) const {
    std::array<std::vector<Ciphertext>, 2> sides;
    for (size_t pair = 0; pair < 2 * count; ++pair)
      sides[pair % 2].push_back({{at(rows[2 * pair]), at(rows[2 * pair + 1])}, limbs});
    return sides;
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

  const RingEvaluation &evaluation;
  const uint32_t *rows;
  size_t count;
};

RingEvaluation &onRing(RsEvaluation *evaluation) {
  return *static_cast<RingEvaluation *>(evaluation);
}

template <typename Call>
void launch(RsEvaluation *evaluation, uint32_t table, uint32_t count, const Call &call) {
  evaluation->launch(
      [&] { call(onRing(evaluation).backend, Operands(onRing(evaluation), table, count)); });
}

/// Keys that differ only in their automorphisms share one shape, and so one plan.
KeySwitchShape sharedShape(KeyShape key, Basis basis) {
  key.galois = 0;
  return {key, basis, basis.chain, true};
}

/// From the pairs of a key's index and its offset, at `table`.
Rotations readRotations(const RingEvaluation &evaluation, uint32_t table, Basis basis,
                        uint32_t keys, uint32_t scratch) {
  const Operands operands(evaluation, table, keys);
  const std::vector<KeyShape> &shapes = evaluation.parameters.keys;
  const uint32_t *pairs = evaluation.table + table;
  Rotations rotations{sharedShape(shapes.at(pairs[0]), basis), {}, operands.at(scratch)};
  for (size_t key = 0; key < keys; ++key)
    rotations.keys.push_back({operands.at(pairs[2 * key + 1]), shapes.at(pairs[2 * key]).galois});
  return rotations;
}

const bfv::ProductEnds &productEnds(RingEvaluation &evaluation, uint32_t limbs, uint32_t wide,
                                    uint32_t method) {
  return evaluation.tables.productEnds
      .try_emplace({limbs, wide, method}, evaluation.backend, evaluation.parameters, limbs, wide,
                   static_cast<bfv::Method>(method))
      .first->second;
}

} // namespace

void rs_pointwise(RsEvaluation *evaluation, uint32_t table, uint32_t count, uint32_t limbs,
                  uint32_t kernel) {
  launch(evaluation, table, count, [&](Backend &backend, const Operands &) {
    RingEvaluation &ring = onRing(evaluation);
    ring.inPlaceInputs.redirect(ring.reached - 1, backend, ring.table, table);
    backend.launchKernel(kernel, ring.arena, table, count, limbs);
  });
}

void rs_matrix(RsEvaluation *evaluation, uint32_t table, uint32_t count, uint32_t limbs,
               uint32_t inputs, uint32_t outputs) {
  launch(evaluation, table, count, [&](Backend &backend, const Operands &) {
    backend.multiplyMatrix(onRing(evaluation).arena, {table, count, limbs, inputs, outputs});
  });
}

void rs_to_ntt(RsEvaluation *evaluation, uint32_t table, uint32_t count, uint32_t limbs) {
  launch(evaluation, table, count, [&](Backend &backend, const Operands &operands) {
    std::vector<PolyMove> moves = operands.moves();
    onRing(evaluation).inPlaceInputs.skipTransforms(evaluation->reached - 1, moves);
    if (!moves.empty())
      backend.forward(moves, {limbs, 0});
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
                      {onRing(evaluation).parameters.keys.at(key), {limbs, special}, kept},
                      operands.at(key_at), operands.at(scratch));
  });
}

void rs_relinearize_ntt(RsEvaluation *evaluation, uint32_t table, uint32_t count, uint32_t limbs,
                        uint32_t kept, uint32_t special, uint32_t key, uint32_t key_at,
                        uint32_t scratch) {
  launch(evaluation, table, count, [&](Backend &backend, const Operands &operands) {
    backend.switchKey(
        operands.keySwitches(),
        {onRing(evaluation).parameters.keys.at(key), {limbs, special}, kept, false, true},
        operands.at(key_at), operands.at(scratch));
  });
}

void rs_relinearize_single(RsEvaluation *evaluation, uint32_t table, uint32_t count, uint32_t limbs,
                           uint32_t kept, uint32_t special, uint32_t key, uint32_t key_at,
                           uint32_t scratch) {
  launch(evaluation, table, count, [&](Backend &backend, const Operands &operands) {
    RingEvaluation &ring = onRing(evaluation);
    const KeySwitchShape shape{ring.parameters.keys.at(key), {limbs, special}, kept};
    ring.tables.relinearizers
        .try_emplace({key, limbs, special, kept}, backend, ring.parameters, ring.tables.primes,
                     shape)
        .first->second.run(operands.moves(), operands.at(key_at), operands.at(scratch));
  });
}

void rs_relinearize_coefficients(RsEvaluation *evaluation, uint32_t table, uint32_t count,
                                 uint32_t limbs, uint32_t special, uint32_t key, uint32_t key_at,
                                 uint32_t scratch) {
  launch(evaluation, table, count, [&](Backend &backend, const Operands &operands) {
    backend.switchCoefficients(
        operands.relinearizations(),
        sharedShape(onRing(evaluation).parameters.keys.at(key), {limbs, special}),
        std::array{SwitchKey{operands.at(key_at), 0}}, operands.at(scratch));
  });
}

void rs_rotate(RsEvaluation *evaluation, uint32_t table, uint32_t count, uint32_t limbs,
               uint32_t special, uint32_t keys, uint32_t scratch) {
  launch(evaluation, table + 2 * keys, count, [&](Backend &backend, const Operands &operands) {
    const Rotations rotations =
        readRotations(onRing(evaluation), table, {limbs, special}, keys, scratch);
    backend.switchCoefficients(operands.rotations(keys), rotations.shape, rotations.keys,
                               rotations.scratch);
  });
}

void rs_add_rotations(RsEvaluation *evaluation, uint32_t table, uint32_t count, uint32_t limbs,
                      uint32_t special, uint32_t keys, uint32_t scratch) {
  launch(evaluation, table + 2 * keys, count, [&](Backend &, const Operands &operands) {
    RingEvaluation &ring = onRing(evaluation);
    const Rotations rotations = readRotations(ring, table, {limbs, special}, keys, scratch);
    const auto [from, to] = operands.ciphertextMoves(limbs);
    ring.tables.rotationSums.value().add(from, to, rotations.shape.key, rotations.keys,
                                         rotations.scratch);
  });
}

void rs_lookup(RsEvaluation *evaluation, uint32_t table, uint32_t count, uint32_t limbs,
               uint32_t kept, uint32_t special, uint32_t keys, uint32_t tables, uint32_t scratch) {
  const RingEvaluation &ring = onRing(evaluation);
  const uint32_t *factor = ring.table + table + size_t{2} * keys;
  const std::span entries(factor + 2, size_t{tables} * ring.parameters.lookupRing / 2);
  launch(evaluation, entries.data() + entries.size() - ring.table, count,
         [&](Backend &, const Operands &operands) {
           const Rotations rotations = readRotations(ring, table, {kept, special}, keys, scratch);
           for (const SharedSwitchItem &item : operands.rotations(tables)) {
             LookupLaunch lookup{{item.added[0], item.switched},
                                 limbs,
                                 std::bit_cast<double>(std::array{factor[0], factor[1]}),
                                 ring.rows,
                                 entries,
                                 {},
                                 rotations};
             for (size_t result = 0; result < tables; ++result)
               lookup.to.push_back({{item.to[2 * result], item.to[2 * result + 1]}, kept});
             ring.lookups->run(lookup);
           }
         });
}

void rs_ckks_bootstrap(RsEvaluation *evaluation, uint32_t table, uint32_t count, uint32_t stage,
                       uint32_t inputs, uint32_t outputs, uint32_t scratch) {
  launch(evaluation, table, count, [&](Backend &, const Operands &operands) {
    const ckks::Bootstrapper &bootstrapper = onRing(evaluation).tables.bootstrapper.value();
    const bootstrap::Stage &own = bootstrapper.plan.stages.at(stage);
    const uint32_t *entry = onRing(evaluation).table + table;
    const auto next = [&] { return operands.at(*entry++); };
    ckks::BootstrapLaunch bootstraps{stage, std::max(inputs, outputs), {}, {},
                                     {},    operands.at(scratch)};
    std::generate_n(std::back_inserter(bootstraps.keys), own.keys, next);
    for (uint32_t row = 0; row < count; ++row)
      for (uint32_t index = 0; index < inputs + outputs; ++index)
        (index < inputs ? bootstraps.from : bootstraps.to)
            .push_back({{next(), next()}, index < inputs ? own.limbs : own.kept});
    bootstrapper.run(bootstraps);
  });
}

void rs_extend(RsEvaluation *evaluation, uint32_t table, uint32_t count, uint32_t limbs,
               uint32_t wide, uint32_t method, uint32_t scratch) {
  launch(evaluation, table, count, [&](Backend &, const Operands &operands) {
    productEnds(onRing(evaluation), limbs, wide, method)
        .extend(operands.moves(), operands.at(scratch));
  });
}

void rs_scale_down(RsEvaluation *evaluation, uint32_t table, uint32_t count, uint32_t wide,
                   uint32_t limbs, uint32_t method, uint32_t scratch) {
  launch(evaluation, table, count, [&](Backend &, const Operands &operands) {
    productEnds(onRing(evaluation), limbs, wide, method)
        .scaleDown(operands.moves(), operands.at(scratch));
  });
}

void rs_accumulate(RsEvaluation *evaluation, uint32_t table, uint32_t count, uint32_t limbs) {
  launch(evaluation, table, count, [&](Backend &backend, const Operands &operands) {
    const auto unit = static_cast<uint32_t>(onRing(evaluation).parameters.ring.unitWords());
    const size_t words = size_t{limbs} * unit;
    std::span<Word> &totals = onRing(evaluation).totals;
    if (totals.size() < count * words)
      throw std::logic_error("the program has more totals than its manifest says");
    for (const PolyMove &move : operands.moves()) {
      if (uint32_t &complete = onRing(evaluation).completeTotals; complete != 0) {
        backend.copy(totals.data(), move.to, words);
        --complete;
      } else {
        backend.run(overGrid(limbs, unit,
                             Accumulate{onRing(evaluation).tables.primes.of({limbs, 0}), unit,
                                        move.from, totals.data(), move.to}));
      }
      totals = totals.subspan(words);
    }
    if (totals.empty())
      onRing(evaluation).rows = onRing(evaluation).rowsAfterTotals;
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
