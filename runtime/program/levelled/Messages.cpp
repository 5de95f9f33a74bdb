#include "runtime/program/levelled/Messages.h"

#include "runtime/common/io/Parts.h"
#include "runtime/common/netlist/RangeCheck.h"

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

void Messages::packConstant(size_t index, const ConstantPlace &constant) {
  const Encoding encoding{constant.plaintext.limbs, constant.plaintext.factor};
  if (constant.weights.empty())
    return packNumbers(index, encoding, [&](uint32_t /*row*/, uint32_t lane) {
      return &constant.lanes.at(lane % constant.lanes.size());
    });
  const SlotLayout &layout = session.program.layout;
  const std::vector<int32_t> &pattern = session.program.manifest.patterns.at(constant.pattern);
  std::vector<double> slots(size_t{layout.rows()} * layout.lanes());
  for (uint32_t row = 0; row < layout.rows(); ++row) {
    const size_t first = layout.slot(row, 0);
    const size_t stride = layout.slot(row, 1) - first;
    for (size_t lane = 0; lane < layout.lanes(); ++lane)
      slots[first + lane * stride] = constant.weights[pattern[lane & (pattern.size() - 1)]];
  }
  session.scheme->numberCodec()->packReals(slots, encoding, &words[index * messageWords]);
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
  const uint32_t ownRows = session.program.manifest.repeatsFirstRow() ? rows.count() : UINT32_MAX;
  size_t index = 0;
  size_t wire = 0;
  for (const EncryptedPort &encrypted : ports) {
    const Number padding = encrypted.port.number->padding();
    const size_t end = wire + encrypted.port.wires();
    for (const StoredCiphertext &stored : encrypted.ciphertexts) {
      messages.packNumbers(
          index++, {stored.limbs, stored.factor}, [&](uint32_t row, uint32_t lane) {
            return wire + lane < end ? &parts.at(row < ownRows ? row : 0, wire + lane) : &padding;
          });
      wire = std::min(wire + layout.lanes(), end);
    }
  }
  return messages;
}

Plaintexts::Plaintexts(const Program &program, const RowSource &publicRows)
    : allRows(publicRows.count) {
  const Formula &clear = program.manifest.clearFormula;
  if (program.manifest.plaintexts.empty() || !program.hasNumbers())
    return;
  formula.emplace(clear, publicRows.count);
  formula->addUp([&](const FormulaEvaluator::RowVisitor &visit) {
    for (const Batch batch : program.layout.eachBatch(publicRows.count)) {
      const ClearRows rows = publicRows.read(batch);
      for (size_t row = 0; row < rows.count(); ++row)
        visit(rows.numbers()->row(row));
    }
  });
  padding.resize(clear.outputs.size());
  if (program.manifest.repeatsFirstRow())
    return;
  std::vector<Number> inputs(clear.inputs);
  for (size_t input = 0; input < inputs.size(); ++input)
    inputs[input] = clear.nodes[input].type.padding();
  formula->evaluate(inputs, false, padding);
}

void Plaintexts::checkRanges(const NumberRows &rows, Batch batch) {
  const auto refuse = [](const FormulaEvaluator::Doubts &doubts, const std::string &place) {
    if (doubts.leavesAssumed || doubts.leavesCalibrated)
      throw Error(Status::BadInput,
                  "a public value of " + place + " leaves its range; " + kRangeAdvice);
  };
  for (size_t row = 0; row < rows.count(); ++row)
    refuse(formula->inspectRow(rows.row(row)), "row " + std::to_string(batch.firstRow + row + 1));
  refuse(formula->inspectTotals(), "all the rows");
}

std::shared_ptr<const Messages> Plaintexts::pack(const Session &session, const ClearRows &rows,
                                                 Batch batch) {
  if (!session.program.publicWires.empty())
    return std::make_shared<Messages>(compute(session, rows, batch));
  Kept &kept = rows.count() == session.program.layout.rows() ? full : partial;
  if (std::exchange(kept.rows, rows.count()) != rows.count() || !kept.messages) {
    kept.messages.reset();
    kept.messages = std::make_shared<Messages>(compute(session, rows, batch));
  }
  return kept.messages;
}

Messages Plaintexts::compute(const Session &session, const ClearRows &rows, Batch batch) {
  const std::vector<PlaintextPlace> &places = session.program.manifest.plaintexts;
  Messages messages(session, places.size());
  if (const Program &program = session.program; !program.hasNumbers()) {
    messages.packBits(rows.toBits(program.publicPorts).through(program.manifest.clear));
    return messages;
  }
  const SlotLayout &layout = session.program.layout;
  if (hasChecks(session.program.manifest.clearFormula))
    checkRanges(*rows.numbers(), batch);
  if (session.program.manifest.repeatsFirstRow())
    formula->evaluate(rows.numbers()->row(0), false, padding);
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
