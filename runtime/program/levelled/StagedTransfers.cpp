#include "runtime/program/levelled/StagedTransfers.h"

#include <future>

namespace ringsmith {
namespace {

/// The first word of each input's room, and then the end of the last.
std::vector<size_t> layOutInputs(const Session &session) {
  std::vector<size_t> starts{0};
  for (const CiphertextPlace &input : session.program.manifest.inputs)
    starts.push_back(starts.back() +
                     session.program.parameters().polys() * session.polyWords(input.limbs));
  return starts;
}

class StagedTransfers final : public Transfers {
public:
  StagedTransfers(const Session &session, const Evaluator &evaluator, const Results &results)
      : session(session), evaluator(evaluator), results(results), starts(layOutInputs(session)),
        room(session.backend->allocate(starts.back())) {
    session.synchronize();
  }

  void receive(size_t input, CiphertextRecord record) override {
    const uint32_t limbs = session.limbsOf(record);
    // A record with more limbs than its input waits on the host.
    if (record.words.size() <= starts[input + 1] - starts[input])
      session.backend->copyBeside(std::exchange(record.words, {}), &room[starts[input]]);
    received.push_back({input, limbs, std::move(record)});
  }

  void loadReceived() override {
    for (const auto &[input, limbs, record] : received)
      session.load(record.words.empty() ? &room[starts[input]] : record.words.data(), limbs,
                   record.seed, evaluator.at(session.program.manifest.inputs[input]));
    session.synchronize();
    received.clear();
  }

  void send(RecordWriter &file) override {
    std::vector<CiphertextRecord> records;
    records.reserve(session.program.manifest.outputs.size());
    for (size_t output = 0; output < session.program.manifest.outputs.size(); ++output)
      records.push_back(session.download(results.at(output)));
    finish();
    writing = std::async(std::launch::async, [this, &file, records = std::move(records)] {
      for (const CiphertextRecord &record : records)
        writeCiphertext(file, session.program.parameters(), record, session.limbsOf(record));
    });
  }

  void finish() override {
    if (writing.valid())
      writing.get();
  }

private:
  struct Received {
    size_t input;
    uint32_t limbs;
    CiphertextRecord record; ///< Without its words, if those are on the device.
  };

  const Session &session;
  const Evaluator &evaluator;
  const Results &results;
  std::vector<size_t> starts;
  Buffer room;
  std::vector<Received> received;
  std::future<void> writing;
};

} // namespace

std::unique_ptr<Transfers> openTransfers(const Session &session, const Evaluator &evaluator,
                                         const Results &results) {
  if (!session.onGpu || session.program.manifest.sanitization.isFrugal ||
      layOutInputs(session).back() * sizeof(Word) > session.backend->availableBytes() / 2)
    return nullptr;
  return std::make_unique<StagedTransfers>(session, evaluator, results);
}

} // namespace ringsmith
