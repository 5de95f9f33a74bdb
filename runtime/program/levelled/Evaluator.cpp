#include "runtime/program/levelled/Evaluator.h"

#include "runtime/common/support/Progress.h"
#include "runtime/ring/ElementKernels.h"

namespace ringsmith {

Evaluator::Evaluator(const Session &session)
    : session(session), manifest(session.program.manifest), backend(*session.backend),
      tables{{backend, manifest.parameters}, {}, {}, {}} {
  if (manifest.parameters.bootstrap)
    tables.bootstrapper.emplace(backend, manifest.parameters);
  if (manifest.sumsLanes())
    tables.rotationSums.emplace(backend, manifest.parameters, tables.primes);
  backend.loadKernels(session.program.kernels);
  arena = backend.allocate(session.polyWords(std::max(manifest.arenaUnits, 1U)));
  if (manifest.hostUnits != 0)
    hostArena = backend.allocateHost(session.polyWords(manifest.hostUnits));
  if (manifest.totalUnits() != 0)
    totals = backend.allocate(session.polyWords(manifest.totalUnits()));
  encodeConstants();
}

void Evaluator::encodeConstants() const {
  if (manifest.constants.empty())
    return;
  Messages message(session, 1);
  for (const ConstantPlace &constant : manifest.constants) {
    const auto &[poly, limbs, factor] = constant.plaintext;
    if (limbs == 0)
      continue;
    message.packConstant(0, constant);
    const auto [coefficients, values] = session.staged(limbs).polys;
    session.scheme->encode(message[0], limbs, coefficients);
    backend.forward(std::array{PolyMove{coefficients, values}}, {limbs, 0});
    backend.copy(values, at(poly), session.polyWords(limbs));
    backend.synchronize();
  }
}

Word *Evaluator::at(Place place) const {
  return (place.onHost ? hostArena : arena).get() + session.polyWords(place.offset);
}

Ciphertext Evaluator::at(const CiphertextPlace &place) const {
  return {{at(place.polys[0]), at(place.polys[1])}, place.limbs};
}

Ciphertext Evaluator::fetch(const CiphertextPlace &place) const {
  Ciphertext ciphertext = at(place);
  const Ciphertext staged = session.staged(place.limbs);
  for (size_t k = 0; k < manifest.parameters.polys(); ++k)
    if (place.polys[k].onHost) {
      backend.copy(ciphertext.polys[k], staged.polys[k], session.polyWords(place.limbs));
      ciphertext.polys[k] = staged.polys[k];
    }
  return ciphertext;
}

Ciphertext Evaluator::fetchTransformed(const CiphertextPlace &place) const {
  const Basis basis{place.limbs, 0};
  const auto unit = static_cast<uint32_t>(session.polyWords(1));
  const Buffer ones = upload(backend, std::vector<Word>(session.polyWords(place.limbs), 1));
  const Buffer product = backend.allocate(session.polyWords(2 * place.limbs));
  const Ciphertext from = fetch(place);
  const Ciphertext to = session.staged(place.limbs);
  for (size_t k = 0; k < 2; ++k) {
    backend.run(overGrid(
        place.limbs, unit,
        Multiply{tables.primes.of(basis), unit, false, from.polys[k], ones.get(), product.get()}));
    backend.inverse(std::array{PolyMove{product.get(), to.polys[k]}}, basis,
                    product.get() + session.polyWords(place.limbs));
  }
  return to;
}

void Evaluator::setKeyDigit(size_t key, uint32_t digit, const PublicSeed &seed) const {
  const KeyShape &shape = manifest.parameters.keys[key];
  const size_t digitWords =
      session.polyWords(manifest.parameters.keyUnits(shape) / shape.digits(shape.basis.chain));
  session.scheme->expandKeyDigit(shape, seed, session.stagedBody(),
                                 at(manifest.keys[key]) + digit * digitWords);
}

void Evaluator::encryptInputs(const ClearRows &rows, const InputGroup &group) const {
  const Messages messages = packInputs(session, rows, group.ports);
  Progress progress("encrypting", group.inputs.size());
  for (size_t i = 0; i < group.inputs.size(); ++i, progress.advance()) {
    const CiphertextPlace &place = manifest.inputs[group.inputs[i]];
    if (place.limbs == 0)
      continue;
    const bool onHost = place.polys[0].onHost || place.polys[1].onHost;
    const Ciphertext made = onHost ? session.staged(place.limbs) : at(place);
    session.scheme->encrypt(messages[i], made);
    for (size_t k = 0; onHost && k < manifest.parameters.polys(); ++k)
      backend.copy(made.polys[k], at(place.polys[k]), session.polyWords(place.limbs));
  }
  backend.synchronize();
}

void Evaluator::encodePlaintexts(Plaintexts &plaintexts, const ClearRows &rows, Batch next) const {
  if (manifest.plaintexts.empty())
    return;
  const std::shared_ptr<const Messages> messages = plaintexts.pack(session, rows, next);
  for (size_t i = 0; i < manifest.plaintexts.size(); ++i) {
    const auto &[poly, limbs, factor] = manifest.plaintexts[i];
    if (limbs == 0)
      continue;
    session.scheme->encode((*messages)[i], limbs, session.stagedBody());
    backend.copy(session.stagedBody(), at(poly), session.polyWords(limbs));
  }
  backend.synchronize();
}

void Evaluator::clearTotals() const {
  if (totals)
    backend.zero(totals.get(), session.polyWords(manifest.totalUnits()));
}

std::vector<Word> Evaluator::exchangeTotals(std::span<const Word> words) const {
  if (!totals)
    return {};
  std::vector<Word> before = download(backend, totals.get(), words.size());
  backend.copy(words.data(), totals.get(), words.size());
  backend.synchronize();
  return before;
}

uint64_t Evaluator::endOfBatch(bool withOutputs) const {
  if (withOutputs)
    return UINT64_MAX;
  return manifest.passes.empty() ? 0 : manifest.passes[batch.pass].launches;
}

void Evaluator::launch(uint64_t first, uint64_t end, const std::function<void()> &afterLaunch) {
  const RsProgram &code = session.program.code;
  RingEvaluation{{first, end, afterLaunch},
                 backend,
                 manifest.parameters,
                 tables,
                 inPlace,
                 code.table,
                 arena.get(),
                 hostArena.get(),
                 {totals.get(), session.polyWords(manifest.totalUnits())},
                 session.lookups.get(),
                 batch.rows,
                 manifest.givesOneRow() ? 1 : batch.rows,
                 batch.pass == 0 ? 0 : manifest.passes[batch.pass - 1].totals}
      .run(code.evaluate);
}

void Evaluator::launchShowingProgress(bool withOutputs) {
  const uint64_t end = endOfBatch(withOutputs);
  Progress progress("evaluating",
                    std::min(end, manifest.statistics.kernelLaunches) - manifest.onceLaunches);
  launch(manifest.onceLaunches, end, [&] { progress.advance(); });
}

void Evaluator::evaluateOnce() {
  batch = {};
  Progress progress("evaluating uniform inputs", manifest.onceLaunches);
  launch(0, manifest.onceLaunches, [&] { progress.advance(); });
}

void Evaluator::evaluateWatching(Batch next, const std::function<void()> &afterLaunch) {
  batch = next;
  launch(manifest.onceLaunches, endOfBatch(session.program.givesOutputs(batch)), afterLaunch);
}

void Evaluator::evaluate(Batch next) {
  batch = next;
  if (const std::function<void()> &replay = replays[session.program.givesOutputs(batch) ? 1 : 0];
      replay && batch.passes == 1)
    replay();
  else
    launchShowingProgress(session.program.givesOutputs(batch));
}

void Evaluator::record() {
  // The launches differ from pass to pass.
  if (replays[1] || session.lookups || batch.passes > 1 ||
      (manifest.onceLaunches != 0 && manifest.onceLaunches == manifest.statistics.kernelLaunches))
    return;
  if (!manifest.passes.empty())
    replays[0] = backend.record([this] { launchShowingProgress(false); });
  replays[1] = backend.record([this] { launchShowingProgress(true); });
}

} // namespace ringsmith
