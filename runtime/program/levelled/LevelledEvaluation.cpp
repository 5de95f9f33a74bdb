#include "runtime/program/levelled/LevelledEvaluation.h"

#include "runtime/common/manifest/PublicKeyBasis.h"
#include "runtime/common/params/Unsafe.h"
#include "runtime/program/files/KeyStreams.h"
#include "runtime/program/levelled/Decryptor.h"
#include "runtime/program/levelled/KeptBatches.h"
#include "runtime/program/levelled/StagedTransfers.h"
#include "runtime/rlwe/KeysInMemory.h"

namespace ringsmith {
namespace {

class LevelledEvaluation final : public Evaluation {
public:
  LevelledEvaluation(const Session &session, LevelledKeys &keys)
      : program(session.program), session(session), backend(*session.backend),
        scheme(*session.scheme), keys(keys), evaluator(session), results(session, evaluator),
        kept(session, evaluator), hasZeroKey(evalKeyHasPublicKey(program.manifest.schemeName())) {}

  void readEvalKey(RecordReader &file) override {
    if (hasZeroKey)
      results.usePublicKey(session.stageBody(file, publicKeyBasis(program.parameters())));
    forEachKeyDigit(program.parameters(), [&](size_t key, const KeyShape &shape, uint32_t digit) {
      evaluator.setKeyDigit(key, digit, session.stageBody(file, shape.basis));
    });
    if (session.lookups)
      session.lookups->useKeys(sourceOf(file));
  }

  void makeKeys() override {
    keys.useSecretKey(keys.drawSecretKey());
    const PublicSeed seed = keys.makePublicKey();
    scheme.usePublicKey(seed, session.stagedBody());
    if (hasZeroKey)
      results.usePublicKey(seed);
    forEachKeyDigit(program.parameters(), [&](size_t key, const KeyShape &shape, uint32_t digit) {
      evaluator.setKeyDigit(key, digit, keys.makeKeyDigit(shape, digit));
    });
    if (KeysInMemory records; session.lookups) {
      session.lookups->makeKeys(scheme, keys.secretKey(), records.sink());
      session.lookups->useKeys(records.source());
    }
  }

  std::unique_ptr<Decryption> startDecrypting(uint64_t rows) override {
    return joiningParts(std::make_unique<Decryptor>(session, &results, keys.secretKey(),
                                                    program.outputHeader("", rows), "the result"));
  }

  void start(const RowSource &publicRows) override {
    if (!plaintexts || !program.publicWires.empty() || plaintexts->allRows != publicRows.count)
      plaintexts = std::make_unique<Plaintexts>(program, publicRows);
    evaluator.clearTotals();
    kept.dropMasks();
  }

  void loadInput(size_t input, const CiphertextRecord &record, uint32_t) override {
    evaluator.inPlaceInputs().set(input, {});
    session.upload(record, evaluator.at(program.manifest.inputs[input]));
  }

  std::vector<KeptInput> keepInputs(std::span<const EncryptedPort> ports,
                                    const NextRecord &next) override {
    return kept.keep(ports, next);
  }

  void encryptInputs(const ClearRows &rows, const InputGroup &group) override {
    evaluator.encryptInputs(rows, group);
  }

  void loadPublicInputs(const ClearRows &rows, Batch batch) override {
    evaluator.encodePlaintexts(*plaintexts, rows, batch);
  }

  void evaluateOnce() override {
    kept.expandMasks();
    evaluator.evaluateOnce();
  }
  void computeOutputs(Batch batch) override {
    kept.expandMasks();
    evaluator.evaluate(batch);
  }
  void makeResults(Batch batch) override {
    if (program.givesOutputs(batch))
      results.make(program.manifest.givesOneRow() ? 1 : batch.rows);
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
                                           ? evaluator.fetchTransformed(value)
                                           : evaluator.fetch(value),
                                       value.log2Noise),
                   value.log2Noise, probes.front().switched ? "switched" : "");
      }
      ++launches;
    };
    measure();
    evaluator.evaluateWatching(batch, measure);
    makeResults(batch);
    const SanitizedOutput &first = program.manifest.sanitization.outputs.front();
    printNoise(first.limbs, scheme.measureNoise(results.fetch(0), first.log2Noise), first.log2Noise,
               "result");
  }

  Profile profile(Batch batch) override {
    return backend.profile([&] {
      evaluator.evaluateWatching(batch, [] {});
      makeResults(batch);
    });
  }
  Profile takeLookupSeconds() override {
    return session.lookups ? session.lookups->takeSeconds() : Profile();
  }
  void record() override { evaluator.record(); }

  void writeOutputs(RecordWriter &file) override {
    for (size_t output = 0; output < program.manifest.outputs.size(); ++output)
      writeCiphertext(file, program.parameters(), session.download(results.at(output)),
                      results.at(output).limbs);
  }

  std::unique_ptr<Transfers> overlapTransfers() override {
    return openTransfers(session, evaluator, results);
  }

  std::vector<Word> exchangeTotals(std::span<const Word> totals) override {
    return evaluator.exchangeTotals(totals);
  }

private:
  const Program &program;
  const Session &session;
  Backend &backend;
  Scheme &scheme;
  LevelledKeys &keys;
  Evaluator evaluator;
  Results results;
  KeptBatches kept;
  bool hasZeroKey; ///< Whether the evaluation key begins with a public key.
  std::unique_ptr<Plaintexts> plaintexts;
};

} // namespace

std::unique_ptr<Evaluation> openEvaluation(const Session &session, LevelledKeys &keys) {
  return std::make_unique<LevelledEvaluation>(session, keys);
}

} // namespace ringsmith
