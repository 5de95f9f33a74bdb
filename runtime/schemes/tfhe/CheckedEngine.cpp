#include "runtime/schemes/tfhe/CheckedEngine.h"

#include "runtime/rlwe/KeysInMemory.h"
#include "runtime/schemes/tfhe/Bootstrapper.h"
#include "runtime/schemes/tfhe/Client.h"
#include "runtime/schemes/tfhe/EvalKeys.h"
#include "runtime/schemes/tfhe/cpu/CpuEngine.h"
#include "runtime/schemes/tfhe/cuda/CudaEngine.h"

namespace ringsmith::tfhe {
namespace {

// These keys hide nothing.
constexpr std::array<uint32_t, 4> kSourceKey{1, ~0U, 0, 1};
constexpr std::array<uint32_t, 2 * kGroupBits> kShortKey{1, 0, 1, 0, 0, 1, 1, 1};

/// Ciphertext i lies in the middle of cell i of 8. The count leaves a last block part empty.
constexpr uint32_t kCount = 7;
constexpr uint32_t kCell = cellWidth(8);
/// The table is the first four. The tolerance is hundreds of deviations.
constexpr std::array<uint32_t, kCount> kAnswers{0x30000000, 0x10000000, 0x70000000, 0x50000000,
                                                0xd0000000, 0xf0000000, 0x90000000};
constexpr uint32_t kTolerance = 0x08000000;

std::vector<uint32_t> makeQuestions() {
  constexpr size_t kWords = kSourceKey.size() + 1;
  std::vector<uint32_t> words(kCount * kWords);
  expandMask(PublicSeed::fresh(), 0, words);
  for (uint32_t i = 0; i < kCount; ++i)
    words[(i + 1) * kWords - 1] += i * kCell + kCell / 2 - phaseOf(&words[i * kWords], kSourceKey);
  return words;
}

std::vector<uint32_t> lookUp(Engine &engine, const TfheParameters &set,
                             Bootstrapper &bootstrapper) {
  const std::vector<uint32_t> questions = makeQuestions();
  std::vector<uint32_t> table(set.degree);
  for (uint32_t i = 0; i < set.degree; ++i)
    table[i] = kAnswers[4 * i / set.degree];

  std::vector<uint32_t> answers(kCount * (set.width() + 1));
  const DeviceArray<uint32_t> words = engine.allocateArray<uint32_t>(answers.size());
  const DeviceArray<uint32_t> switched =
      engine.allocateArray<uint32_t>(kCount * (kShortKey.size() + 1));
  engine.copyBytes(questions.data(), words.get(), questions.size() * sizeof(uint32_t));
  bootstrapper.switchKeys(words.get(), switched.get(), kCount);
  bootstrapper.rotate(switched.get(), table, words.get(), kCount);
  engine.copyBytes(words.get(), answers.data(), answers.size() * sizeof(uint32_t));
  return answers;
}

} // namespace

void checkKnownAnswer(Engine &engine, const TfheParameters &set) {
  TfheParameters small = set;
  small.lweDimension = kShortKey.size();
  SecretRandom random;
  const SecretVector<uint32_t> glweKey = drawBinaryKey(random, set.width());
  KeysInMemory keys;
  writeSwitchKey(small, kSourceKey, set.keySwitch, kShortKey, random, keys.sink());
  writeRotationKey(small, kShortKey, glweKey, random, keys.sink());
  Bootstrapper bootstrapper(engine, small, kSourceKey.size(), set.keySwitch);
  bootstrapper.useKeys(keys.source());
  bootstrapper.reserve(kCount);

  auto check = [&](const std::string &where) {
    const std::vector<uint32_t> answers = lookUp(engine, small, bootstrapper);
    for (uint32_t i = 0; i < kCount; ++i)
      if (phaseOf(&answers[i * (set.width() + 1)], glweKey) - kAnswers[i] + kTolerance >
          2 * kTolerance)
        throw Error(Status::Resource,
                    engine.description() + " gave a wrong answer to a known bootstrap" + where);
  };
  if (engine.shapes().empty())
    check("");
  for (const LaunchShape &shape : engine.shapes()) {
    engine.forceShape(shape.together);
    check(", with " + std::to_string(shape.together) + " in a block");
  }
  engine.forceShape(0);
}

std::unique_ptr<Engine> openCheckedEngine(const TfheParameters &set, bool onGpu) {
  std::unique_ptr<Engine> engine = onGpu ? openCudaEngine(set) : openCpuEngine(set);
  checkKnownAnswer(*engine, set);
  return engine;
}

} // namespace ringsmith::tfhe
