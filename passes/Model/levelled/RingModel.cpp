#include "passes/Model/levelled/RingModel.h"

namespace ringsmith {

const RingModel &ringModel(SchemeKind scheme, const Ring &ring) {
  if (ring.isPowerOfTwo())
    return powerOfTwoModel();
  return scheme == SchemeKind::Ntru ? ntruModel() : bgvBitModel();
}

double reductionSlowdown(const Ring &ring) {
  // An estimate from the bytes that Barrett.h moves on a GPU, not a fit to a profile. Each prime
  // factor adds about 20 passes over the limb to one transform in three.
  return ring.isComposite() ? 1 + static_cast<double>(ring.primeFactors().size()) : 1;
}

} // namespace ringsmith
