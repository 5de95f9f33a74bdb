// A program on encrypted numbers: its dataflow, and what the analyses need to know beside that.
#pragma once

#include "passes/Model/levelled/Reuse.h"
#include "runtime/common/netlist/Number.h"

#include <cmath>

namespace ringsmith {

/// Its range holds the noise of the largest plaintext modulus, squared.
using Real = long double;

/// A factor that keeps a bound a bound, after a few operations that are good to 53 bits.
inline constexpr double kRoundUp = 1 + 0x1p-48;

/// To 53 bits, however large or small.
inline Real toReal(const Integer &number) {
  if (mpz_size(number.get_mpz_t()) <=
      1) // Nearly always, and then ldexp would take most of the time.
    return number.get_d();
  long exponent = 0;
  const double mantissa = mpz_get_d_2exp(&exponent, number.get_mpz_t());
  return std::ldexp(Real{mantissa}, static_cast<int>(exponent));
}
inline Real toReal(const Number &number) {
  return toReal(number.get_num()) / toReal(number.get_den());
}

/// The constants of a sum.
struct Combination {
  std::vector<Number> coefficients;
  Number constant;
};

struct NumberGraph {
  struct Facts {
    Combination sum;
    Real bound = INFINITY; ///< No slot is greater in size, if the inputs are within their ranges.
    Real total = INFINITY; ///< A bound for the sum of a plaintext's sizes, in all batches.
    Real tolerance = INFINITY; ///< The noise that the operand of a real part may have.
    Real layerBound = 0;       ///< For a diagonal, that of the others that it is added up with.
    uint32_t steps = 0;        ///< The distance of a rotation, in lanes, or else in rows.
    uint32_t period = 0;       ///< The lanes after which a real part's operand repeats.
  };

  Dataflow graph;
  std::vector<Facts> facts;        ///< For each node.
  std::vector<NumberType> inputs;  ///< The types of the secret ports.
  std::vector<NumberType> outputs; ///< For each of the graph's results.
  uint32_t lanes = 1;
  uint64_t maxRows = 0; ///< 0 unless it sums over rows.
  bool hasReals = false;
  uint32_t lookupRing = 0; ///< As in `Parameters`.
  double lookupDeviations = 0;
  bool isApproximated = false; ///< Whether functions take half of each output's precision.
  Real publishedWidth = 0; ///< The width of the widest range that an output of integers publishes.
  Reuse reuse = {};
  bool hasRowResults = false; ///< Whether it gives a result for each row, though it sums over them.
  bool checksRanges = false;  ///< Whether its last result is that of `kCheckPortName`.
  bool isUnjoined = false;
  bool shiftsRows = false; ///< Whether it rotates by rows, which must then all lie in one cycle.

  /// Each file that is joined begins a batch, so a total has room for this many, however few its
  /// rows. Parameters of format 1 may have none to spare, and a deep program pays too much for it.
  [[nodiscard]] uint64_t leastBatches() const {
    constexpr uint64_t kJoinedFiles = 32;
    return isUnjoined || shiftsRows || maxRows == 0 || graph.has(Dataflow::Kind::RealPart)
               ? 1
               : std::min(kJoinedFiles, maxRows);
  }
  /// Those of `planSlotSum`, for a node that sums slots.
  [[nodiscard]] uint32_t summedLanes(NodeId node) const {
    return graph.kind(node) == Dataflow::Kind::RowSum ? lanes : 1;
  }
  [[nodiscard]] bool givesOneRow() const { return maxRows != 0 && !hasRowResults; }
};

} // namespace ringsmith
