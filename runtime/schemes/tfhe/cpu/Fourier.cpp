#include "runtime/schemes/tfhe/cpu/Fourier.h"

namespace ringsmith::tfhe {

Fourier::Fourier(uint32_t degree, const CpuKernels &kernels)
    : degree(degree), chosen(&kernels), laneRoots(degree) {
  const std::vector<Point> roots = makeRoots(degree);
  const uint32_t lanes = kernels.lanes;
  for (uint32_t slot = 0; slot < lanes / 2; ++slot)
    topRoots.push_back(roots[nodeInSlot(1, slot)]);

  const uint32_t size = degree / 2 / lanes;
  std::vector<Point> byLane(degree / 2);
  for (uint32_t lane = 0; lane < lanes; ++lane)
    for (uint32_t node = 1; node < size; ++node)
      byLane[lane * size + node] = roots[node + (lanes + lane - 1) * std::bit_floor(node)];
  fromLeaves(byLane.data(), laneRoots.data());
}

void Fourier::toLeaves(const double *spectrum, Point *leaves) const {
  const uint32_t lanes = chosen->lanes;
  for (uint32_t lane = 0; lane < lanes; ++lane)
    for (uint32_t at = lane; at < degree; at += 2 * lanes)
      *leaves++ = {spectrum[at], spectrum[at + lanes]};
}

void Fourier::fromLeaves(const Point *leaves, double *spectrum) const {
  const uint32_t lanes = chosen->lanes;
  for (uint32_t lane = 0; lane < lanes; ++lane)
    for (uint32_t at = lane; at < degree; at += 2 * lanes, ++leaves) {
      spectrum[at] = leaves->re;
      spectrum[at + lanes] = leaves->im;
    }
}

} // namespace ringsmith::tfhe
