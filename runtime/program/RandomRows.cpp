#include "runtime/program/RandomRows.h"

#include "runtime/common/netlist/Evaluate.h"
#include "runtime/common/support/Error.h"
#include "runtime/rlwe/Random.h"

#include <algorithm>

namespace ringsmith {
namespace {

std::vector<bool> uniformWires(const Program &program) {
  std::vector<bool> isUniform(countPortWires(writtenPorts(program.manifest.inputPorts)));
  for (const size_t wire : program.uniformInputs.wires)
    isUniform[wire] = true;
  return isUniform;
}

Rows randomBits(const std::vector<bool> &isUniform, size_t count) {
  const size_t wires = isUniform.size();
  Rows rows(wires, count);
  std::vector<uint8_t> bits((wires * count + 7) / 8);
  systemRandom(std::as_writable_bytes(std::span(bits)));
  for (size_t bit = 0; bit < wires * count; ++bit) {
    const size_t drawn = isUniform[bit % wires] ? bit % wires : bit;
    rows.setBit(bit / wires, bit % wires, (bits[drawn / 8] >> drawn % 8 & 1) != 0);
  }
  return rows;
}

Number randomNumber(const NumberType &type, gmp_randclass &random) {
  constexpr unsigned kFractionDigits = 48;
  const auto &[low, high] = type.range;
  if (const Integer eighth = random.get_z_bits(3); eighth < 2)
    return eighth == 0 ? low : high;
  const Number width = high - low;
  if (type.kind != NumberType::Kind::Real)
    return low + Integer(random.get_z_range(width.get_num() + 1));
  return low + (width * Integer(random.get_z_bits(kFractionDigits)) >> kFractionDigits);
}

/// Draws again each row whose result the circuit leaves open, or refuses.
void avoidDoubts(const Formula &formula, const std::vector<bool> &isUniform, NumberRows &rows,
                 gmp_randclass &random) {
  constexpr unsigned kMostDraws = 10'000;
  if (!hasGaps(formula) && !hasChecks(formula))
    return;
  FormulaEvaluator evaluator(formula, rows.count());
  const auto isDoubted = [&](size_t row) {
    const auto [isInGap, leavesCalibrated, leavesAssumed] = evaluator.inspectRow(rows.row(row));
    return isInGap || leavesCalibrated || leavesAssumed;
  };
  for (size_t row = 0; row < rows.count(); ++row)
    for (unsigned draws = 0; isDoubted(row); ++draws) {
      if (draws == kMostDraws)
        throw Error(Status::BadInput, "random rows cannot be checked, as nearly all of them fall "
                                      "in the gap of a comparison or a sign, or leave a range that "
                                      "is not proved; give --input");
      for (size_t wire = 0; wire < rows.wires(); ++wire)
        if (!isUniform[wire])
          rows.at(row, wire) = randomNumber(formula.nodes[wire].type, random);
    }
}

NumberRows randomNumbers(const Manifest &manifest, const std::vector<bool> &isUniform,
                         size_t count) {
  const std::vector<Port> ports = writtenPorts(manifest.inputPorts);
  unsigned long seed = 0;
  systemRandom(std::as_writable_bytes(std::span(&seed, 1)));
  gmp_randclass random(gmp_randinit_default);
  random.seed(seed);
  NumberRows rows(countPortWires(ports), count);
  size_t wire = 0;
  for (const Port &port : ports)
    for (const size_t end = wire + port.wires(); wire < end; ++wire) {
      for (size_t row = 0; row < count; ++row)
        rows.at(row, wire) =
            isUniform[wire] && row != 0 ? rows.at(0, wire) : randomNumber(*port.number, random);
      if (count > 2 && !isUniform[wire]) {
        rows.at(0, wire) = port.number->range.low;
        rows.at(1, wire) = port.number->range.high;
      }
    }
  avoidDoubts(manifest.referenceFormula, isUniform, rows, random);
  return rows;
}

} // namespace

ClearRows randomRows(const Program &program, size_t count) {
  const std::vector<bool> isUniform = uniformWires(program);
  return program.manifest.hasNumberRows()
             ? ClearRows(randomNumbers(program.manifest, isUniform, count))
             : ClearRows(randomBits(isUniform, count));
}

} // namespace ringsmith
