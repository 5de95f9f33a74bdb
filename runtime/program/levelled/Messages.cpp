#include "runtime/program/levelled/Messages.h"

#include "runtime/common/io/Parts.h"

#include <algorithm>

namespace ringsmith {

Messages::Messages(const Session &session, size_t count)
    : session(session), messageWords(session.scheme->messageWords()),
      words(session.backend->allocateHost(std::max<size_t>(count, 1) * messageWords)) {}

void Messages::packBits(const Rows &rows) {
  std::fill_n(words.get(), rows.wires() * messageWords, 0);
  for (size_t wire = 0; wire < rows.wires(); ++wire)
    for (size_t slot = 0; slot < rows.count(); ++slot)
      words[wire * messageWords + slot / 32] |= static_cast<Word>(rows.bit(slot, wire))
                                                << slot % 32;
}

void Messages::packNumbers(size_t index, const Encoding &encoding,
                           const std::function<const Number *(uint32_t, uint32_t)> &valueAt) {
  if (encoding.limbs == 0)
    return;
  const SlotLayout &layout = session.program.layout;
  std::vector<const Number *> slots(size_t{layout.rows()} * layout.lanes());
  for (uint32_t row = 0; row < layout.rows(); ++row)
    for (uint32_t lane = 0; lane < layout.lanes(); ++lane)
      slots[layout.slot(row, lane)] = valueAt(row, lane);
  session.scheme->numberCodec()->pack(slots, encoding, &words[index * messageWords]);
}

Messages packInputs(const Session &session, const ClearRows &rows,
                    std::span<const EncryptedPort> ports) {
  Messages messages(session, ciphertextsOf(ports).size());
  if (!session.program.hasNumbers()) {
    messages.packBits(rows.toBits(portsOf(ports)));
    return messages;
  }
  const PartRows parts(*rows.numbers(), portsOf(ports));
  const SlotLayout &layout = session.program.layout;
  size_t index = 0;
  size_t wire = 0;
  for (const EncryptedPort &encrypted : ports) {
    const Number padding = encrypted.port.number->padding();
    const size_t end = wire + encrypted.port.wires();
    for (const StoredCiphertext &stored : encrypted.ciphertexts) {
      messages.packNumbers(index++, {stored.limbs, stored.factor},
                           [&](uint32_t row, uint32_t lane) {
                             return wire + lane < end ? &parts.at(row, wire + lane) : &padding;
                           });
      wire = std::min(wire + layout.lanes(), end);
    }
  }
  return messages;
}

Plaintexts::Plaintexts(const Program &program, const RowSource &publicRows) {
  const Formula &clear = program.manifest.clearFormula;
  if (program.manifest.plaintexts.empty() || !program.hasNumbers())
    return;
  formula.emplace(clear, publicRows.count);
  for (const Batch batch : program.layout.eachBatch(formula->hasTotals() ? publicRows.count : 0)) {
    const ClearRows rows = publicRows.read(batch);
    for (size_t row = 0; row < rows.count(); ++row)
      formula->addToTotals(rows.numbers()->row(row));
  }
  std::vector<Number> inputs(clear.inputs);
  for (size_t input = 0; input < inputs.size(); ++input)
    inputs[input] = clear.nodes[input].type.padding();
  padding.resize(clear.outputs.size());
  formula->evaluate(inputs, false, padding);
}

std::shared_ptr<const Messages> Plaintexts::pack(const Session &session, const ClearRows &rows) {
  if (!session.program.publicWires.empty())
    return std::make_shared<Messages>(compute(session, rows));
  if (std::exchange(keptRows, rows.count()) != rows.count() || !kept) {
    kept.reset();
    kept = std::make_shared<Messages>(compute(session, rows));
  }
  return kept;
}

Messages Plaintexts::compute(const Session &session, const ClearRows &rows) {
  const std::vector<PlaintextPlace> &places = session.program.manifest.plaintexts;
  Messages messages(session, places.size());
  if (const Program &program = session.program; !program.hasNumbers()) {
    messages.packBits(rows.toBits(program.publicPorts).through(program.manifest.clear));
    return messages;
  }
  const SlotLayout &layout = session.program.layout;
  const bool areAlike = session.program.publicWires.empty();
  NumberRows values(padding.size(), areAlike ? std::min<size_t>(rows.count(), 1) : rows.count());
  for (size_t row = 0; row < values.count(); ++row)
    formula->evaluate(rows.numbers()->row(row), true, values.row(row));
  for (size_t i = 0; i < places.size(); ++i)
    messages.packNumbers(i, {places[i].limbs, places[i].factor}, [&](uint32_t row, uint32_t lane) {
      const size_t wire = i * layout.lanes() + lane;
      return row < rows.count() ? &values.at(areAlike ? 0 : row, wire) : &padding[wire];
    });
  return messages;
}

} // namespace ringsmith
