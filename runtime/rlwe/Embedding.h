#pragma once

#include "runtime/common/params/Ring.h"

#include <memory>
#include <span>

namespace ringsmith {

/// The canonical embedding of a ring, on the host. No branch or address depends on the values.
class Embedding {
public:
  virtual ~Embedding() = default;

  /// The greatest coordinate of an element in size. A padded ring's may have up to m coefficients.
  [[nodiscard]] virtual double norm(std::span<const double> coefficients) const = 0;
};

std::unique_ptr<Embedding> makeEmbedding(const Ring &ring);

} // namespace ringsmith
