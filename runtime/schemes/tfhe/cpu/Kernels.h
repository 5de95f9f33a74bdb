// The CPU's inner loops of TFHE. They are written once, and compiled for each instruction set.
#pragma once

#include "runtime/common/params/TorusSizes.h"
#include "runtime/schemes/tfhe/Arithmetic.h"
#include "runtime/schemes/tfhe/Jobs.h"
#include "runtime/schemes/tfhe/Roots.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <utility>

namespace ringsmith::tfhe {

/// With L lanes, each lane takes one of the L subtrees below the first log2(L) layers. A spectrum
/// is M / L pairs of vectors, real and imaginary, aligned as `Doubles` are.
struct FourierTables {
  uint32_t degree;
  const Point *topRoots; ///< The slots of the first layers.
  const double
      *laneRoots; ///< Laid out as a spectrum: for each node of a subtree, every lane's root.
};

/// One step of a blind rotation: adds to the accumulator (X^angle - 1) times itself, times the bit
/// that `key` encrypts.
struct RotationStep {
  uint32_t polys;
  Gadget gadget;
  const double *key;
  uint32_t angle;
  uint32_t *accumulator;
  double *work; ///< Room for polys * levels + 2 spectra.
};

/// One step of a multi-bit rotation, for k = 1 and one level: multiplies the accumulator by a
/// bundle. See Bundles.h.
struct BundleStep {
  uint32_t baseBits;
  /// For each pair of vectors of a spectrum, for each polynomial, that of every pattern.
  const double *key;
  const uint32_t *angles;
  const double *tangents;
  const uint32_t *exponents; ///< For each pair of vectors, that of every lane's leaf.
  uint32_t *accumulator;
  double *work; ///< Room for 3 spectra.
};

struct CpuKernels {
  const char *name;
  uint32_t lanes;
  void (*forward)(const FourierTables &tables, const double *coefficients, double *spectrum);
  /// Gives N / 2 times the coefficients, and spoils the spectrum.
  void (*inverse)(const FourierTables &tables, double *spectrum, double *coefficients);
  /// The sum of `terms` products. The spectra of `left` are adjacent; those of `right` are `stride`
  /// doubles apart.
  void (*sumProducts)(uint32_t degree, uint32_t terms, const double *left, const double *right,
                      size_t stride, double *sum);
  void (*rotationStep)(const FourierTables &tables, const RotationStep &step);
  void (*bundleStep)(const FourierTables &tables, const BundleStep &step);
  /// On a key in row-major order.
  void (*switchKeys)(const SwitchJob &job);
};

extern const CpuKernels kPortableCpuKernels;
extern const CpuKernels kAvx2CpuKernels;
extern const CpuKernels kAvx512CpuKernels;

/// The kernels that this processor can run, the fastest last.
std::vector<const CpuKernels *> supportedCpuKernels();

} // namespace ringsmith::tfhe
