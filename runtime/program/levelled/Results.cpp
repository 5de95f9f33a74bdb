#include "runtime/program/levelled/Results.h"

namespace ringsmith {
namespace {

/// So many multiples of `modulus`, by integers that are uniform in [-2^bits, 2^bits).
std::vector<Number> drawMultiples(SecretRandom &random, const Integer &modulus, uint32_t bits,
                                  size_t count) {
  const size_t words = bits / kWordBits + 1;
  const SecretVector<Word> drawn = random.draw(count * words);
  const Integer offset = Integer(1) << bits;
  std::vector<Number> multiples(count);
  for (size_t i = 0; i < count; ++i) {
    Integer &multiple = multiples[i].get_num();
    mpz_import(multiple.get_mpz_t(), words, -1, sizeof(Word), 0, 0, &drawn[i * words]);
    mpz_fdiv_r_2exp(multiple.get_mpz_t(), multiple.get_mpz_t(), bits + 1);
    multiple = (multiple - offset) * modulus;
  }
  return multiples;
}

} // namespace

Results::Results(const Session &session, const Evaluator &evaluator)
    : session(session), evaluator(evaluator), manifest(session.program.manifest),
      plan(manifest.sanitization),
      isMasking(plan.hidesSlots && isApproximate(manifest.parameters.scheme)), parts(findParts()),
      sanitizer(*session.backend, manifest.parameters, plan, findPaddings(), manifest.outputLimbs(),
                manifest.sanitizedAtOnce(), SecretRandom()),
      messages(session, manifest.sanitizedAtOnce()), masks(manifest.sanitizedAtOnce()) {
  const size_t size = std::max<size_t>(manifest.resultUnits(), 1) * session.polyWords(1);
  words = plan.isFrugal ? session.backend->allocateHost(size) : session.backend->allocate(size);
  Word *next = words.get();
  for (const SanitizedOutput &output : plan.outputs) {
    results.push_back({{next, next + session.polyWords(output.limbs)}, output.limbs});
    next += manifest.parameters.polys() * session.polyWords(output.limbs);
  }
}

std::vector<Results::Part> Results::findParts() const {
  std::vector<Part> found;
  for (const Port &port : manifest.outputPorts)
    for (size_t wire = 0; wire < port.wires(); wire += manifest.lanes)
      found.push_back(
          {&port, static_cast<uint32_t>(std::min<size_t>(manifest.lanes, port.wires() - wire))});
  return found;
}

/// A later program counts on every slot being within the port's range.
std::vector<Sanitizer::Padding> Results::findPaddings() const {
  std::vector<Sanitizer::Padding> paddings(parts.size());
  for (size_t output = 0; isMasking && output < parts.size(); ++output) {
    const Integer own(parts[output].port->number->padding() * manifest.outputs[output].factor);
    paddings[output] = {own, Integer(own * plan.outputs[output].weight)};
  }
  return paddings;
}

void Results::usePublicKey(const PublicSeed &seed) {
  const Ciphertext key = session.staged(manifest.outputLimbs());
  session.scheme->seeded()->expandSeed(seed, key);
  sanitizer.usePublicKey(key);
}

size_t Results::endOfRun(size_t first) const {
  size_t end = first + 1;
  while (end < results.size() && end - first < masks.size() &&
         manifest.outputs[end].limbs == manifest.outputs[first].limbs &&
         results[end].limbs == results[first].limbs)
    ++end;
  return end;
}

bool Results::prepareMask(size_t output, size_t item, uint32_t rows) {
  const uint32_t limbs = manifest.outputs[output].limbs;
  const uint32_t wires = parts[output].wires;
  const MaskShape shape{plan.outputs[output].weight, limbs, rows, wires};
  if (masks[item] == shape)
    return false;
  const std::array<Number, 2> levels{0, 1};
  messages.packNumbers(
      item, {limbs, plan.outputs[output].weight},
      [&](uint32_t row, uint32_t lane) { return &levels[row < rows && lane < wires ? 1 : 0]; });
  session.scheme->encode(messages[item], limbs, session.stagedBody());
  sanitizer.setMask(item, session.stagedBody(), limbs);
  masks[item] = shape;
  return true;
}

const std::vector<SlotRange> &Results::findUnused(uint32_t rows, uint32_t wires) {
  if (std::exchange(unusedFor, {rows, wires}) == std::pair(rows, wires))
    return unused;
  const SlotLayout &layout = session.program.layout;
  unused.clear();
  for (uint32_t lane = 0; plan.hidesSlots && !isMasking && lane < layout.lanes(); ++lane)
    for (uint32_t row = lane < wires ? rows : 0; row < layout.rows(); ++row) {
      const uint32_t slot = session.program.hasNumbers() ? layout.slot(row, lane) : row;
      if (unused.empty() || unused.back().end != slot)
        unused.push_back({slot, slot});
      ++unused.back().end;
    }
  return unused;
}

bool Results::drawBlanks(size_t output, size_t item, uint32_t rows) {
  const uint32_t wires = parts[output].wires;
  const std::vector<SlotRange> &blanks = findUnused(rows, wires);
  const SanitizedOutput &sanitized = plan.outputs[output];
  if (sanitized.residueBits != SanitizedOutput::kNone) {
    const std::vector<Number> multiples = drawMultiples(
        random, parts[output].port->number->modulus(), sanitized.residueBits, size_t{rows} * wires);
    const Number zero = 0;
    const CiphertextPlace &place = manifest.outputs[output];
    messages.packNumbers(
        item, {place.limbs, place.factor * sanitized.weight}, [&](uint32_t row, uint32_t lane) {
          return row < rows && lane < wires ? &multiples[row * wires + lane] : &zero;
        });
  } else if (blanks.empty()) {
    return false;
  } else {
    messages.clear(item);
  }
  messages.randomize(item, blanks, random);
  return true;
}

void Results::make(uint32_t rows) {
  for (size_t first = 0, end = 0; first < results.size(); first = end) {
    end = endOfRun(first);
    // The device reads a message late, so the host waits before it writes another in its place.
    bool usesMessages = false;
    for (size_t output = first; isMasking && output < end; ++output)
      usesMessages |= prepareMask(output, output - first, rows);
    if (std::exchange(usesMessages, false))
      session.backend->synchronize();
    std::vector<Sanitizer::Item> items;
    for (size_t output = first; output < end; ++output)
      items.push_back({evaluator.fetch(manifest.outputs[output]), results[output]});
    sanitizer.run(first, items, [&](Word *c0s) {
      const uint32_t limbs = items.front().from.limbs;
      for (size_t item = 0, begin = 0; item <= items.size(); ++item) {
        if (item < items.size() && drawBlanks(first + item, item, rows))
          continue;
        if (item != begin) {
          session.scheme->addToPhases(messages[begin], item - begin, limbs,
                                      c0s + begin * session.polyWords(limbs));
          usesMessages = true;
        }
        begin = item + 1;
      }
    });
    if (usesMessages)
      session.backend->synchronize();
  }
}

Ciphertext Results::fetch(size_t output) const {
  const Ciphertext &result = results[output];
  if (!plan.isFrugal)
    return result;
  const Ciphertext staged = session.staged(result.limbs);
  session.backend->copy(result.polys[0], staged.polys[0],
                        manifest.parameters.polys() * session.polyWords(result.limbs));
  return staged;
}

} // namespace ringsmith
