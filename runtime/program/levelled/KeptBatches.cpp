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
  while (!expanded.empty() && !hasRoomFor(units)) {
    std::vector<Slab> &runs = expanded.back().lock()->expanded;
    runs.pop_back();
    if (runs.empty())
      expanded.pop_back();
    backend.synchronize();
  }
  requireMemory(session.polyWords(units) * sizeof(Word), backend.availableBytes(),
                backend.description());
}

std::vector<KeptInput> KeptBatches::keep(std::span<const EncryptedPort> ports,
                                         const NextRecord &next) {
  constexpr size_t kRunBytes = size_t{1} << 28;
  std::vector<Record> records;
  uint32_t storedUnits = 0;
  std::vector<uint32_t> runUnits{0};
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
      if (session.polyWords(runUnits.back()) * sizeof(Word) >= kRunBytes)
        runUnits.push_back(0);
      records.push_back({limbs,
                         port.isSeeded,
                         isTransformed,
                         storedUnits,
                         runUnits.back(),
                         runUnits.size() - 1,
                         {}});
      storedUnits += limbs * (port.isSeeded ? 1 : session.program.parameters().polys());
      runUnits.back() += port.isSeeded && isTransformed ? limbs : 0;
    }
  }
  if (records.empty())
    return {};
  makeRoomFor(storedUnits);
  const auto batch = std::make_shared<Batch>(allocate(storedUnits), std::vector<Slab>());
  for (const uint32_t units : runUnits) {
    Slab cache = units != 0 && batch->stored.offset && hasRoomFor(units) ? allocate(units) : Slab();
    if (!cache.offset)
      break;
    batch->expanded.push_back(std::move(cache));
  }
  if (!batch->expanded.empty())
    expanded.push_back(batch);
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
  } else if (record.run < batch.expanded.size()) {
    session.scheme->seeded()->expandSeed(*record.seed, staged);
    moves.push_back(
        {staged.polys[1], batch.expanded[record.run].start + session.polyWords(record.expandedAt)});
  }
  backend.forward(moves, {record.limbs, 0});
}

void KeptBatches::load(const Batch &batch, const Record &record, size_t input) {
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
    if (!record.seed)
      mask = offsetIn(batch.stored, record.storedAt + record.limbs);
    else if (record.run < batch.expanded.size())
      mask = offsetIn(batch.expanded[record.run], record.expandedAt);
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
    wantedMasks[to.limbs].push_back({*record.seed, to.polys[1]});
}

void KeptBatches::expandMasks() {
  for (const auto &[limbs, polys] : std::exchange(wantedMasks, {}))
    session.scheme->seeded()->expandSeeds(polys, limbs);
}

} // namespace ringsmith
