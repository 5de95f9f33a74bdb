#include "passes/Model/numbers/Iterations.h"

#include <cmath>

namespace ringsmith::numbers {

/// No bootstrap has the precision that more iterations need.
constexpr size_t kMostIterations = 20;

std::optional<NodeId> addReciprocal(RealBuilder &builder, NodeId x, Bounds domain, double error) {
  // Throughout, x y = 1 - u, and |u| is at most `spread`.
  const double first = 2 / (domain.low + domain.high);
  double spread = domain.width() * first / 2;
  NodeId u = builder.affine(x, -first, 1);
  std::optional<NodeId> y;
  for (size_t round = 0; round < kMostIterations; ++round) {
    const double scale = 2 / (2 - spread * spread);
    spread = scale - 1;
    y = y ? builder.product(*y, builder.affine(u, scale, scale))
          : builder.affine(u, first * scale, first * scale);
    y = builder.assume(*y, {0, (1 + spread) / domain.low});
    if (spread <= error)
      return y;
    u = builder.assume(builder.affine(builder.product(u, u), scale, -spread), {-spread, spread});
  }
  return std::nullopt;
}

std::optional<NodeId> addRoot(RealBuilder &builder, NodeId x, Bounds domain, double error) {
  // With x scaled to at most 1, r^2 = x h throughout, and s = sqrt(h) is driven from `least` to 1.
  // A larger scale would throw s = 1 so near to 0 that its noise would tell.
  constexpr double kMostScale = 1.5;
  constexpr double kLeastThrown = 0.28; // For h, which else grows at least fourfold.
  const double allowed = error / std::sqrt(domain.high) / 4;
  const double start = std::max(std::sqrt(domain.low / domain.high), allowed);
  std::vector<double> scales;
  double growth = 1;
  for (double least = start; 1 - least > allowed;) {
    if (scales.size() == kMostIterations)
      return std::nullopt;
    const double scale =
        scales.emplace_back(std::min(kMostScale, std::sqrt(3 / (1 + least + least * least))));
    const auto step = [&](double s) { return scale * s * (3 - scale * scale * s * s) / 2; };
    least = std::min(step(least), step(1));
    growth *= 1.5 * scale;
  }

  const double share = allowed / static_cast<double>(scales.size());
  NodeId h = builder.affine(x, 1 / domain.high);
  NodeId r = h;
  double gain = 1;
  for (const double &scale : scales) {
    const NodeId factor = builder.affine(h, -scale * scale * scale / 2, 1.5 * scale);
    r = builder.assume(builder.product(r, factor), Bounds{0, 1}.widened(4 * allowed));
    if (&scale == &scales.back())
      break;
    growth /= 1.5 * scale;
    gain *= scale == kMostScale ? 4 : 1;
    r = builder.settle(r, Bounds{0, 1}.widened(4 * allowed), share / growth);
    const double tolerance = share * std::min(gain * start, kLeastThrown) / 2;
    const NodeId next = builder.product(builder.product(h, factor), factor);
    h = builder.settle(builder.affine(next, 1 - 2 * tolerance, tolerance), {0, 1}, tolerance);
  }
  return builder.affine(r, std::sqrt(domain.high));
}

std::vector<NodeId> addSoftmax(RealBuilder &builder, Fitter &fitter, std::span<const NodeId> z,
                               Bounds domain, double error) {
  constexpr double kWidestExponents = 6;
  // An error of the divisor is common to all shares, so the next normalization undoes it.
  constexpr double kRoughError = 1.0 / 8;
  const double rounds = std::max(std::ceil(std::log2(domain.width() / kWidestExponents)), 0.0);
  if (rounds > kMostIterations)
    return {};
  error = std::min(error, kRoughError);
  const auto count = static_cast<double>(z.size());
  double power = std::exp2(rounds);
  const double least = std::exp(-domain.width() / power);
  // If m shares that add up to S are each off by d, their powers, normalized, are off by power m d
  // / S.
  const double allowed = error / 8 * least / power;
  const Fit &fit = fitter.find({Formula::Function::Exp, -domain.width() / power, 0}, allowed);
  if (fit.error > allowed)
    return {};
  std::vector<NodeId> shares;
  for (const NodeId each : z)
    shares.push_back(builder.polynomial(builder.toUnitRange(each, domain), fit.coefficients));
  Bounds total{count * (least - allowed), count * (1 + allowed)};

  for (;; power /= 2) {
    const double off = power == 1 ? error / 2 : kRoughError;
    const Bounds divisor = total.widened(total.low * off / 8);
    const std::optional<NodeId> inverse =
        addReciprocal(builder, builder.settle(builder.sum(shares), divisor, total.low * off / 8),
                      divisor, off * 3 / 4);
    if (!inverse)
      return {};
    const double tolerance = error / 12 / rounds / power / count;
    for (NodeId &share : shares) {
      share = builder.assume(builder.product(share, *inverse), {0, 1 + off});
      if (power == 1)
        continue;
      share = builder.settle(share, Bounds{0, 1 + off}.widened(tolerance), tolerance);
      share = builder.product(share, share);
    }
    if (power == 1)
      return shares;
    const double slack = off + count * tolerance;
    total = {std::pow(1 - slack, 2) / count, std::pow(1 + slack, 2)};
  }
}

} // namespace ringsmith::numbers
