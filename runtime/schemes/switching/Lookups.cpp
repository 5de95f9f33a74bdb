// The whole way from CKKS through a table and back. The secrets of the two LWE keys are drawn with
// the evaluation key and then forgotten, as nothing is ever decrypted under them.
#include "runtime/schemes/Lookups.h"

#include "runtime/common/params/Lookup.h"
#include "runtime/common/support/Error.h"
#include "runtime/common/support/Stopwatch.h"
#include "runtime/schemes/Entry.h"
#include "runtime/schemes/ckks/Ckks.h"
#include "runtime/schemes/switching/Extractor.h"
#include "runtime/schemes/switching/Repacker.h"
#include "runtime/schemes/tfhe/TableLookup.h"

#include <utility>

namespace ringsmith::switching {
namespace {

class CkksLookups final : public Lookups {
public:
  CkksLookups(Backend &backend, const Parameters &parameters, bool onGpu)
      : backend(backend), parameters(parameters), set(*findTfheParameters(parameters.lookupRing)),
        atOnce(std::min(lookup::kRowsAtOnce, parameters.slots())), onGpu(onGpu) {}

  void makeKeys(Scheme &scheme, const SecretKey &key, const RecordSink &sink) override {
    open();
    std::vector<Word> digits;
    const SecretVector<Word> small =
        Extractor::makeKey(backend, parameters, set.width(), key, digits);
    sink(digits);
    sink(repacker->encryptKey(scheme, tables->makeKeys(small, sink), workArea()));
  }

  void useKeys(const RecordSource &source) override {
    open();
    extractor = std::make_unique<Extractor>(backend, parameters, set.width());
    extractor->useKey(readCiphertexts(source, lookup::kRingGadget.levels, 1));
    tables->useKeys(source);
    repacker->useKey(readCiphertexts(source, 1, parameters.ciphertextLimbs()));
    extracted = backend.allocate(size_t{atOnce} * (set.width() + 1));
    phases = backend.allocate(size_t{parameters.slots()} * (set.lweDimension + 1));
    results = backend.allocate(size_t{parameters.slots()} * (set.width() + 1));
  }

  void run(const LookupLaunch &launch) override {
    backend.synchronize();
    const auto eachPart = [&](const auto &call) {
      for (uint32_t first = 0; first < launch.rows; first += atOnce)
        call(first, std::min(atOnce, launch.rows - first),
             phases.get() + size_t{first} * (set.lweDimension + 1));
    };
    eachPart([&](uint32_t first, uint32_t count, uint32_t *part) {
      time("extraction", [&] {
        extractor->extract(launch.from, launch.limbs, launch.factor, first, count, workArea(),
                           extracted.get());
      });
      time("key switch", [&] { tables->switchKeys(extracted.get(), part, count); });
    });
    for (size_t table = 0; table < launch.to.size(); ++table) {
      eachPart([&](uint32_t first, uint32_t count, const uint32_t *part) {
        time("blind rotation", [&] {
          tables->rotate(part, launch.tables.subspan(table * set.degree, set.degree),
                         results.get() + size_t{first} * (set.width() + 1), count);
        });
      });
      time("linear transform", [&] {
        repacker->repack(results.get(), launch.rows, launch.rotations, workArea(),
                         launch.to[table]);
      });
    }
  }

  Profile takeSeconds() override { return std::exchange(seconds, {}); }
  [[nodiscard]] size_t peakBytes() const override { return tables ? tables->peakBytes() : 0; }

private:
  /// A client that only encrypts or decrypts needs none of this.
  void open() {
    if (tables)
      return;
    tables = tfhe::openTableLookup(set, set.width(), set.keySwitch, atOnce, onGpu, SecretRandom());
    repacker = std::make_unique<Repacker>(backend, parameters, set.width());
    work = backend.allocate(workWords());
  }

  [[nodiscard]] size_t workWords() const {
    return lookup::workUnits(parameters.ciphertextLimbs()) * parameters.ring.unitWords();
  }
  [[nodiscard]] std::span<Word> workArea() const { return {work.get(), workWords()}; }

  [[nodiscard]] std::vector<Word> readCiphertexts(const RecordSource &source, size_t count,
                                                  size_t limbs) const {
    const size_t unit = parameters.ring.unitWords();
    std::vector<Word> words(2 * count * limbs * unit);
    source(words);
    for (size_t index = 0; index < words.size(); ++index)
      if (words[index] >= parameters.chain[index / unit % limbs])
        throw Error(Status::BadInput,
                    "the evaluation key is damaged: it holds a word that is not below its prime");
    return words;
  }

  void time(const char *step, const std::function<void()> &calls) {
    const Stopwatch watch;
    calls();
    backend.synchronize();
    seconds[step] += watch.seconds();
  }

  Backend &backend;
  const Parameters &parameters;
  const TfheParameters &set;
  uint32_t atOnce;
  bool onGpu;
  std::unique_ptr<tfhe::TableLookup> tables;
  std::unique_ptr<Extractor> extractor;
  std::unique_ptr<Repacker> repacker;
  Buffer work;
  Buffer extracted;
  Buffer phases;
  Buffer results;
  Profile seconds;
};

std::unique_ptr<Lookups> open(Backend &backend, const Parameters &parameters, bool onGpu) {
  return std::make_unique<CkksLookups>(backend, parameters, onGpu);
}

} // namespace
} // namespace ringsmith::switching

constinit const RsScheme rs_scheme_ckks_lookup = {ringsmith::ckks::open, nullptr,
                                                  ringsmith::switching::open};
