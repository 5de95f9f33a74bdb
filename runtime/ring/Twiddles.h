#pragma once

#include "runtime/ring/Modular.h"

#include <vector>

namespace ringsmith {

enum class Direction { Forward, Inverse };

/// The twiddles of a cyclic NTT of size N: entry j < N/2 is w^bitreverse(j), for w of order N, or
/// its inverse. Every layer shares them: block j of a layer holds a polynomial modulo
/// X^2k - t[j]^2, and splits into blocks 2j and 2j + 1 of the next, modulo X^k -+ t[j]. Block 1
/// is modulo X^(N/2) + 1, so the negacyclic NTT of half the size is the one that starts there.
std::vector<ShoupFactor> makeTwiddles(unsigned logSize, Word prime, Direction direction);

} // namespace ringsmith
