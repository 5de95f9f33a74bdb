#include "passes/Model/levelled/RingModel.h"

#include <algorithm>

namespace ringsmith {

const RingModel &ringModel(const Parameters &parameters) {
  if (parameters.ring.isDecomposition())
    return decompositionModel(parameters.holdsNumbers());
  if (parameters.ring.isPowerOfTwo())
    return powerOfTwoModel();
  return parameters.scheme == SchemeKind::Ntru ? ntruModel() : bgvBitModel();
}

double relativeSize(const Ring &ring) {
  const double size = static_cast<double>(ring.nttSize()) / (1U << 17);
  // An estimate from the bytes that Barrett.h moves on a GPU, not a fit to a profile. Each prime
  // factor adds about 20 passes over the limb to one transform in three.
  if (ring.isComposite())
    return size * (1 + static_cast<double>(ring.primeFactors().size()));
  // Past 105 periods, the work on each word grows with the short axis.
  if (ring.isDecomposition())
    return size * std::max(1.0, 0.73 + 0.27 * ring.axes()[1].periods / 105);
  return size;
}

} // namespace ringsmith
