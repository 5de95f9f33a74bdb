// Puts keys and tables in the order in which the GPU's kernels read them.
#pragma once

#include "runtime/schemes/tfhe/cuda/Rotation.h"

#include <span>

namespace ringsmith::tfhe {

/// The arguments are those of `Engine::orderSwitchRows` and `Engine::storeSpectra`.
void layOutSwitchRows(std::span<uint32_t> rows, uint32_t columns);
std::vector<Point> layOutSpectra(std::span<const Point> spectra, const TfheParameters &set);

/// `onDevice` is a copy of `roots`.
RotationRoots layOutRoots(std::span<const Point> roots, const Point *onDevice);

} // namespace ringsmith::tfhe
