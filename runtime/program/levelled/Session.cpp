#include "runtime/program/levelled/Session.h"

#include "runtime/common/support/HostMemory.h"
#include "runtime/program/DeviceChoice.h"
#include "runtime/program/levelled/SelfCheck.h"
#include "runtime/ring/cpu/CpuBackend.h"
#include "runtime/ring/cuda/CudaBackend.h"
#include "runtime/schemes/Entry.h"

namespace ringsmith {
namespace {

/// A back end that has the memory, and passes the known-answer check.
std::unique_ptr<Backend> openBackend(const Manifest &manifest, Role role, bool onGpu) {
  const Parameters &parameters = manifest.parameters;
  const uint64_t overhead = overheadBytes(parameters, manifest.compactTwiddles);
  const uint64_t deviceBytes = role == Role::Client ? overhead : footprint(manifest).peakBytes;
  const uint64_t hostBytes = role == Role::Client ? 0 : footprint(manifest).hostBytes;
  std::unique_ptr<Backend> backend;
  if (onGpu) {
    backend = openCudaBackend(parameters, manifest.compactTwiddles);
    // All that it has taken so far is its tables, which the need includes.
    requireMemory(deviceBytes, backend->availableBytes() + backend->peakBytes(),
                  backend->description());
    requireMemory(hostBytes, availableHostBytes(), "the host");
  } else {
    const uint64_t fullTables = overheadBytes(parameters) - overhead;
    requireMemory(deviceBytes + fullTables + hostBytes, availableHostBytes(), "the host");
    backend = openCpuBackend(parameters);
  }
  checkKnownAnswers(*backend, parameters);
  return backend;
}

} // namespace

Session::Session(const Program &program, DeviceChoice device, Role role)
    : program(program), backend(openDevice(
                            device,
                            [&](bool gpu) {
                              onGpu = gpu;
                              return openBackend(program.manifest, role, gpu);
                            },
                            std::mem_fn(&Backend::description))),
      scheme(program.code.scheme->open(*backend, program.parameters(), SecretRandom())),
      staging(backend->allocate(2 * polyWords(program.parameters().fullBasis().limbs()))) {
  if (program.parameters().lookupRing != 0)
    lookups = program.code.scheme->openLookups(*backend, program.parameters(), onGpu);
}

Ciphertext Session::staged(uint32_t limbs) const {
  return {{staging.get(), staging.get() + polyWords(limbs)}, limbs};
}

PublicSeed Session::stageBody(RecordReader &file, Basis basis) const {
  const KeyRecord record = readKeyRecord(file, basis);
  backend->copy(record.body.data(), stagedBody(), record.body.size());
  backend->synchronize();
  return record.seed;
}

uint32_t Session::limbsOf(const CiphertextRecord &record) const {
  return record.words.size() / polyWords(record.seed ? 1 : program.parameters().polys());
}

void Session::upload(const CiphertextRecord &record, const Ciphertext &to) const {
  load(record.words.data(), limbsOf(record), record.seed, to);
  backend->synchronize();
}

void Session::load(const Word *words, uint32_t limbs, const std::optional<PublicSeed> &seed,
                   const Ciphertext &to) const {
  const size_t polys = seed ? 1 : program.parameters().polys();
  // BFV's message is a fraction of the modulus, so it does not survive the loss of a limb.
  const bool switches = limbs != to.limbs && !dropsLimbs(program.parameters().scheme);
  const Ciphertext whole = switches || seed ? staged(switches ? limbs : to.limbs) : to;
  for (size_t k = 0; k < polys; ++k)
    backend->copy(words + k * polyWords(limbs), whole.polys[k], polyWords(whole.limbs));
  if (seed)
    scheme->seeded()->expandSeed(*seed, whole);
  const Buffer switched = switches ? backend->allocate(polyWords(to.limbs)) : nullptr;
  for (size_t k = 0; k < program.parameters().polys(); ++k) {
    if (switches)
      backend->modSwitch(std::array{PolyMove{whole.polys[k], switched.get()}}, limbs, to.limbs);
    if (const Word *from = switches ? switched.get() : whole.polys[k]; from != to.polys[k])
      backend->copy(from, to.polys[k], polyWords(to.limbs));
  }
  if (switches)
    backend->synchronize();
}

CiphertextRecord Session::download(const Ciphertext &from, std::optional<PublicSeed> seed) const {
  const size_t words = polyWords(from.limbs);
  const size_t polys = seed ? 1 : program.parameters().polys();
  CiphertextRecord record{std::vector<Word>(polys * words), seed};
  for (size_t k = 0; k < polys; ++k)
    backend->copy(from.polys[k], &record.words[k * words], words);
  backend->synchronize();
  return record;
}

} // namespace ringsmith
