#include "passes/Model/numbers/Squarings.h"

#include <array>
#include <cmath>

namespace ringsmith::numbers {
namespace {

/// Each takes a level, and with more of those a bootstrap soon costs more than the products saved.
constexpr unsigned kMostSquarings = 14;
/// Covers the rounding of the doubles in which the intervals are followed.
constexpr double kIntervalMargin = 0x1p-46;

/// The noise at the end of a stage, as a share of the intervals' widths.
struct Shares {
  double early;
  double last;
};

double middleOf(Bounds range) { return (range.low + range.high) / 2; }

/// `sides` are the values that stand for 0 and for 1.
Squarings foldSides(std::array<Bounds, 2> sides, unsigned count, Shares shares) {
  Squarings run;
  for (unsigned squaring = 0; squaring < count; ++squaring) {
    const size_t wider = sides[1].width() > sides[0].width() ? 1 : 0;
    const Bounds hull = sides[0].hull(sides[1]);
    const double gap = hull.width() - sides[0].width() - sides[1].width();
    const double typical =
        std::max(std::sqrt(sides[0].width() * sides[1].width()), sides[wider].width() / 8);
    // Two squarings shrink both intervals, and their noise with them.
    const bool settles = squaring != 0 && (count - squaring) % 2 == 0;
    const double noise = !settles ? 0
                                  : (squaring + 2 == count ? shares.last : shares.early) *
                                        std::min(typical, gap / 4);
    const double slope = 1 / hull.width();
    const double offset = -slope * middleOf(sides[wider]);
    for (Bounds &side : sides)
      side = Bounds{slope * side.low + offset, slope * side.high + offset}.widened(slope * noise +
                                                                                   kIntervalMargin);
    run.maps.push_back({slope, offset, sides[0].hull(sides[1]), slope * noise});
    const auto [nearest, furthest] =
        std::minmax({std::abs(sides[1 - wider].low), std::abs(sides[1 - wider].high)});
    sides[1 - wider] = {nearest * nearest, furthest * furthest};
    sides[wider] = {0, sides[wider].magnitude() * sides[wider].magnitude()};
  }
  const double slope = 1 / (middleOf(sides[1]) - middleOf(sides[0]));
  run.error = std::abs(slope) * std::max(sides[0].width(), sides[1].width()) / 2 + kIntervalMargin;
  run.maps.push_back({slope, -slope * middleOf(sides[0]), Bounds{0, 1}.widened(run.error)});
  return run;
}

} // namespace

std::optional<Squarings> Squarings::forStep(Bounds domain, double gap, double error) {
  constexpr double kLeastShare = 1.0 / 32;
  constexpr double kShareStep = 1.125;
  if (!(gap > 0))
    return std::nullopt;
  const std::array sides{Bounds{std::min(domain.low, -gap), -gap},
                         Bounds{gap, std::max(domain.high, gap)}};
  for (unsigned count = 1; count <= kMostSquarings; ++count) {
    // With a share of 2 the intervals would meet.
    const auto holds = [&](Shares shares) {
      return shares.last < 1.5 && foldSides(sides, count, shares).error <= error;
    };
    double share = kLeastShare;
    if (!holds({share, share}))
      continue;
    while (holds({kShareStep * share, kShareStep * share}))
      share *= kShareStep;
    Shares shares{share, share}; // The last is by far the finest, so it gets what is left.
    while (holds({shares.early, kShareStep * shares.last}))
      shares.last *= kShareStep;
    return foldSides(sides, count, shares);
  }
  return std::nullopt;
}

NodeId Squarings::add(RealBuilder &builder, NodeId argument) const {
  NodeId value = argument;
  for (const Map &map : maps) {
    value = builder.affine(&map == maps.data() ? value : builder.product(value, value), map.slope,
                           map.offset);
    if (map.tolerance != 0)
      value = builder.settle(value, map.range, map.tolerance);
  }
  return builder.assume(value, maps.back().range);
}

} // namespace ringsmith::numbers
