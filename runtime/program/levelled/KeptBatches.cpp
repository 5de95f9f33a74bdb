#include "runtime/program/levelled/KeptBatches.h"

#include "runtime/program/DeviceChoice.h"

namespace ringsmith {

KeptBatches::KeptBatches(const Session &session, Evaluator &evaluator)
    : session(session), backend(*session.backend), evaluator(evaluator),
      inputs(session.program, session.program.manifest.inputs) {}

KeptBatches::Slab KeptBatches::allocate(uint32_t units) const {
  const auto unitBytes = static_cast<intptr_t>(session.polyWords(1) * sizeof(Word));
  Slab slab{backend.allocate(session.polyWords(units + 1)), nullptr, {}};
  const intptr_t distance = reinterpret_cast<intptr_t>(slab.buffer.get()) -
                            reinterpret_cast<intptr_t>(evaluator.arenaStart());
  const intptr_t skipped = (unitBytes - distance % unitBytes) % unitBytes;
  slab.start = slab.buffer.get() + skipped / sizeof(Word);
  if (const intptr_t offset = (distance + skipped) / unitBytes;
      std::in_range<int32_t>(offset) && std::in_range<int32_t>(offset + units))
    slab.offset = static_cast<int32_t>(offset);
  return slab;
}

bool KeptBatches::hasRoomFor(uint32_t units) const {
  // Enough for another process to open the device.
  constexpr size_t kSpareBytes = size_t{3} << 29;
  return session.polyWords(units) * sizeof(Word) + kSpareBytes <= backend.availableBytes();
}

void KeptBatches::makeRoomFor(uint32_t units) {
  std::erase_if(expanded, [](const std::weak_ptr<Batch> &batch) { return batch.expired(); });
  for (; !expanded.empty() && !hasRoomFor(units); expanded.pop_back()) {
    expanded.back().lock()->expanded = {};
    backend.synchronize();
  }
  requireMemory(session.polyWords(units) * sizeof(Word), backend.availableBytes(),
                backend.description());
}

std::vector<KeptInput> KeptBatches::keep(std::span<const EncryptedPort> ports,
                                         const NextRecord &next) {
  std::vector<Record> records;
  uint32_t storedUnits = 0;
  uint32_t expandedUnits = 0;
  for (const EncryptedPort &port : ports) {
    // `eval` may yet rename it, which `load` allows for.
    size_t input = 0;
    auto own = inputs.all().begin();
    for (; own != inputs.all().end() && own->port.name != port.port.name; ++own)
      input += own->ciphertexts.size();
    for (size_t i = 0; i < port.ciphertexts.size(); ++i) {
      const uint32_t limbs = port.ciphertexts[i].limbs;
      if (limbs == 0)
        continue;
      const bool isTransformed = own != inputs.all().end() && i < own->ciphertexts.size() &&
                                 evaluator.inPlaceInputs().allows(input + i);
      records.push_back({limbs, port.isSeeded, isTransformed, storedUnits, expandedUnits, {}});
      storedUnits += limbs * (port.isSeeded ? 1 : session.program.parameters().polys());
      expandedUnits += port.isSeeded && isTransformed ? limbs : 0;
    }
  }
  if (records.empty())
    return {};
  makeRoomFor(storedUnits);
  const auto batch = std::make_shared<Batch>(allocate(storedUnits), Slab());
  if (expandedUnits != 0 && batch->stored.offset && hasRoomFor(expandedUnits))
    if (Slab cache = allocate(expandedUnits); cache.offset) {
      batch->expanded = std::move(cache);
      expanded.push_back(batch);
    }
  std::vector<KeptInput> kept;
  for (Record &record : records) {
    const CiphertextRecord given = next();
    record.isTransformed &= batch->stored.offset.has_value();
    record.seed = given.seed;
    store(*batch, record, given);
    kept.emplace_back(
        [this, batch, record](size_t input, uint32_t) { load(*batch, record, input); });
  }
  return kept;
}

void KeptBatches::store(const Batch &batch, const Record &record,
                        const CiphertextRecord &given) const {
  if (session.limbsOf(given) != record.limbs || given.seed.has_value() != record.isSeeded)
    throw std::logic_error("a record is not as its header says");
  Word *stored = batch.stored.start + session.polyWords(record.storedAt);
  const Ciphertext staged = session.staged(record.limbs);
  backend.copy(given.words.data(), record.isTransformed ? staged.polys[0] : stored,
               given.words.size());
  backend.synchronize();
  if (!record.isTransformed)
    return;
  std::vector<PolyMove> moves{{staged.polys[0], stored}};
  if (!record.seed) {
    moves.push_back({staged.polys[1], stored + session.polyWords(record.limbs)});
  } else if (batch.expanded.buffer) {
    session.scheme->seeded()->expandSeed(*record.seed, staged);
    moves.push_back({staged.polys[1], batch.expanded.start + session.polyWords(record.expandedAt)});
  }
  backend.forward(moves, {record.limbs, 0});
}

void KeptBatches::load(const Batch &batch, const Record &record, size_t input) const {
  const CiphertextPlace &place = session.program.manifest.inputs[input];
  const Ciphertext to = evaluator.at(place);
  const Word *stored = batch.stored.start + session.polyWords(record.storedAt);
  InPlaceInputs &inPlace = evaluator.inPlaceInputs();
  inPlace.set(input, {});
  if (!record.isTransformed)
    return session.load(stored, record.limbs, record.seed, to);
  const auto offsetIn = [](const Slab &slab, uint32_t units) -> InPlaceInputs::Offset {
    return slab.offset ? std::optional(*slab.offset + static_cast<int32_t>(units)) : std::nullopt;
  };
  InPlaceInputs::Offset mask;
  if (inPlace.allows(input)) {
    mask = record.seed ? offsetIn(batch.expanded, record.expandedAt)
                       : offsetIn(batch.stored, record.storedAt + record.limbs);
    inPlace.set(input, {offsetIn(batch.stored, record.storedAt), mask});
  } else {
    for (size_t k = 0; k < 2; ++k)
      backend.copy(stored + (record.seed ? 0 : k * session.polyWords(record.limbs)), to.polys[k],
                   session.polyWords(to.limbs));
    const Ciphertext coefficients = evaluator.fetchTransformed(place);
    for (size_t k = 0; k < 2; ++k)
      backend.copy(coefficients.polys[k], to.polys[k], session.polyWords(to.limbs));
  }
  if (record.seed && !mask)
    session.scheme->seeded()->expandSeed(*record.seed, to);
}

} // namespace ringsmith
