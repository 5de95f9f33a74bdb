#include "runtime/program/levelled/LevelledEngine.h"

#include "runtime/common/manifest/PublicKeyBasis.h"
#include "runtime/common/params/Unsafe.h"
#include "runtime/common/support/Progress.h"
#include "runtime/program/DeviceChoice.h"
#include "runtime/program/files/KeyStreams.h"
#include "runtime/program/files/Records.h"
#include "runtime/program/levelled/Decryptor.h"
#include "runtime/rlwe/KeysInMemory.h"

namespace ringsmith {
namespace {

class LevelledEngine final : public Engine {
public:
  LevelledEngine(const Program &program, DeviceChoice device, Role role)
      : program(program), session(program, device, role), backend(*session.backend),
        scheme(*session.scheme),
        evaluator(role == Role::Evaluator ? std::make_unique<Evaluator>(session) : nullptr),
        results(evaluator ? std::make_unique<Results>(session, *evaluator) : nullptr),
        hasZeroKey(evalKeyHasPublicKey(program.manifest.schemeName())) {}

  [[nodiscard]] std::string description() const override { return backend.description(); }
  [[nodiscard]] size_t peakBytes() const override {
    return backend.peakBytes() + (session.lookups ? session.lookups->peakBytes() : 0);
  }
  void synchronize() override { backend.synchronize(); }

  SecretKey drawSecretKey() override { return scheme.drawSecretKey(); }
  void useSecretKey(const SecretKey &key) override {
    scheme.useSecretKey(key);
    secret = key;
  }

  void writePublicKey(RecordWriter &file) override {
    const PublicSeed seed = PublicSeed::fresh();
    scheme.makePublicKey(seed, session.stagedBody());
    writeStagedBody(file, seed, publicKeyBasis(program.parameters()));
  }

  void readPublicKey(RecordReader &file) override {
    scheme.usePublicKey(stageBody(file, publicKeyBasis(program.parameters())),
                        session.stagedBody());
    hasPublicKey = true;
  }

  void writeEvalKey(RecordWriter &file) override {
    if (hasZeroKey)
      writePublicKey(file);
    forEachKeyDigit([&](size_t, const KeyShape &shape, uint32_t digit) {
      writeStagedBody(file, makeKeyDigit(shape, digit), shape.basis);
    });
    if (session.lookups)
      session.lookups->makeKeys(scheme, secret, sinkOf(file));
  }

  void readEvalKey(RecordReader &file) override {
    if (hasZeroKey)
      results->usePublicKey(stageBody(file, publicKeyBasis(program.parameters())));
    forEachKeyDigit([&](size_t key, const KeyShape &shape, uint32_t digit) {
      evaluator->setKeyDigit(key, digit, stageBody(file, shape.basis));
    });
    if (session.lookups)
      session.lookups->useKeys(sourceOf(file));
  }

  void makeKeys() override {
    useSecretKey(scheme.drawSecretKey());
    const PublicSeed seed = PublicSeed::fresh();
    scheme.makePublicKey(seed, session.stagedBody());
    scheme.usePublicKey(seed, session.stagedBody());
    if (hasZeroKey)
      results->usePublicKey(seed);
    forEachKeyDigit([&](size_t key, const KeyShape &shape, uint32_t digit) {
      evaluator->setKeyDigit(key, digit, makeKeyDigit(shape, digit));
    });
    if (KeysInMemory records; session.lookups) {
      session.lookups->makeKeys(scheme, secret, records.sink());
      session.lookups->useKeys(records.source());
    }
  }

  [[nodiscard]] bool makesSeeds() const override {
    return !hasPublicKey && scheme.seeded() != nullptr;
  }

  void encrypt(const ClearRows &rows, std::span<const EncryptedPort> ports,
               RecordWriter &file) override {
    const std::vector<StoredCiphertext> stored = ciphertextsOf(ports);
    const Messages messages = packInputs(session, rows, ports);
    Progress progress("encrypting", stored.size());
    for (size_t i = 0; i < stored.size(); ++i, progress.advance()) {
      if (stored[i].limbs == 0)
        continue;
      const Ciphertext ciphertext = session.staged(stored[i].limbs);
      std::optional<PublicSeed> seed;
      if (makesSeeds())
        scheme.seeded()->encryptWithSeed(messages[i], seed.emplace(PublicSeed::fresh()),
                                         ciphertext);
      else
        scheme.encrypt(messages[i], ciphertext);
      writeCiphertext(file, program.parameters(), session.download(ciphertext, seed),
                      ciphertext.limbs);
    }
  }

  std::unique_ptr<Decryption> startDecrypting(const Header &header, std::string source) override {
    return joiningParts(
        std::make_unique<Decryptor>(session, results.get(), secret, header, std::move(source)));
  }

  void start(const RowSource &publicRows) override {
    plaintexts = std::make_unique<Plaintexts>(program, publicRows);
    evaluator->clearTotals();
  }

  void loadInput(size_t input, const CiphertextRecord &record, uint32_t) override {
    session.upload(record, evaluator->at(program.manifest.inputs[input]));
  }

  KeptInput keepInput(CiphertextRecord record) override {
    const size_t polys = program.parameters().polys();
    const auto limbs =
        static_cast<uint32_t>(record.words.size() / session.polyWords(record.seed ? 1 : polys));
    const size_t words = polys * session.polyWords(limbs);
    requireMemory(words * sizeof(Word), backend.availableBytes(), backend.description());
    const std::shared_ptr<Word[]> kept = backend.allocate(words);
    session.upload(record, {{kept.get(), kept.get() + session.polyWords(limbs)}, limbs});
    return [this, kept, limbs](size_t input, uint32_t) {
      session.load(kept.get(), limbs, std::nullopt, evaluator->at(program.manifest.inputs[input]));
    };
  }

  void encryptInputs(const ClearRows &rows, const InputGroup &group) override {
    evaluator->encryptInputs(rows, group);
  }

  void loadPublicInputs(const ClearRows &rows, Batch batch) override {
    evaluator->encodePlaintexts(*plaintexts, rows, batch);
  }

  void evaluateOnce() override { evaluator->evaluateOnce(); }
  void computeOutputs(Batch batch) override { evaluator->evaluate(batch); }
  void makeResults(Batch batch) override {
    if (program.givesOutputs(batch))
      results->make(program.manifest.givesOneRow() ? 1 : batch.rows);
  }

  void evaluateTracingNoise(Batch batch) override {
    std::span<const NoiseProbe> probes = program.manifest.probes;
    uint32_t launches = program.manifest.onceLaunches;
    // What was computed once may have been overwritten since.
    while (!program.uniformInputs.ports.empty() && !probes.empty() &&
           probes.front().launches <= launches)
      probes = probes.subspan(1);
    auto measure = [&] {
      for (; !probes.empty() && probes.front().launches <= launches; probes = probes.subspan(1)) {
        const CiphertextPlace &value = probes.front().value;
        printNoise(value.limbs,
                   scheme.measureNoise(probes.front().isTransformed
                                           ? evaluator->fetchTransformed(value)
                                           : evaluator->fetch(value),
                                       value.log2Noise),
                   value.log2Noise, probes.front().switched ? "switched" : "");
      }
      ++launches;
    };
    measure();
    evaluator->evaluateWatching(batch, measure);
    makeResults(batch);
    const SanitizedOutput &first = program.manifest.sanitization.outputs.front();
    printNoise(first.limbs, scheme.measureNoise(results->fetch(0), first.log2Noise),
               first.log2Noise, "result");
  }

  Profile profile(Batch batch) override {
    return backend.profile([&] {
      evaluator->evaluateWatching(batch, [] {});
      makeResults(batch);
    });
  }
  Profile takeLookupSeconds() override {
    return session.lookups ? session.lookups->takeSeconds() : Profile();
  }
  void record() override { evaluator->record(); }

  void writeOutputs(Batch, RecordWriter &file) override {
    for (size_t output = 0; output < program.manifest.outputs.size(); ++output)
      writeCiphertext(file, program.parameters(), session.download(results->at(output)),
                      results->at(output).limbs);
  }

  std::vector<Word> exchangeTotals(std::span<const Word> totals) override {
    return evaluator->exchangeTotals(totals);
  }

private:
  template <typename Visit>
  void forEachKeyDigit(const Visit &visit) const {
    const std::vector<KeyShape> &shapes = program.parameters().keys;
    for (size_t key = 0; key < shapes.size(); ++key)
      for (uint32_t digit = 0; digit < shapes[key].digits(shapes[key].basis.chain); ++digit)
        visit(key, shapes[key], digit);
  }

  /// This and the next leave a body staged, and return its seed.
  PublicSeed makeKeyDigit(const KeyShape &shape, uint32_t digit) {
    const PublicSeed seed = PublicSeed::fresh();
    scheme.makeKeyDigit(shape, digit, seed, session.stagedBody());
    return seed;
  }

  PublicSeed stageBody(RecordReader &file, Basis basis) {
    const KeyRecord record = readKeyRecord(file, basis);
    backend.copy(record.body.data(), session.stagedBody(), record.body.size());
    backend.synchronize();
    return record.seed;
  }

  void writeStagedBody(RecordWriter &file, const PublicSeed &seed, Basis basis) {
    writeKeyRecord(
        file, program.parameters(),
        {seed, download(backend, session.stagedBody(), session.polyWords(basis.limbs()))}, basis);
  }

  const Program &program;
  Session session;
  Backend &backend;
  Scheme &scheme;
  SecretKey secret;
  bool hasPublicKey = false;
  std::unique_ptr<Evaluator> evaluator;
  std::unique_ptr<Results> results;
  bool hasZeroKey; ///< Whether the evaluation key begins with a public key.
  std::unique_ptr<Plaintexts> plaintexts;
};

} // namespace

std::unique_ptr<Engine> openLevelledEngine(const Program &program, DeviceChoice device, Role role) {
  return std::make_unique<LevelledEngine>(program, device, role);
}

} // namespace ringsmith
