// TFHE's kernels, as host code launches them.
#pragma once

#include "runtime/schemes/tfhe/WordOps.h"
#include "runtime/schemes/tfhe/cuda/MultiBitRotation.h"

#include <cuda_runtime_api.h>

namespace ringsmith::tfhe {

void launchWordOp(cudaStream_t stream, const WordOp &op, uint32_t items);
void launchKeySwitch(cudaStream_t stream, const SwitchJob &job, uint32_t multiprocessors);

/// Whether the set has such a kernel, and the card has the shared memory for it. Must precede its
/// launches.
bool prepareRotation(const TfheParameters &set, uint32_t together);
void launchRotation(cudaStream_t stream, const TfheParameters &set, uint32_t together,
                    const RotationJob &job, const RotationRoots &roots);
/// For one of `inWaves`.
void launchMultiBitRotation(cudaStream_t stream, const TfheParameters &set, RotationJob job,
                            BundleRing ring, RotationRoots roots);

} // namespace ringsmith::tfhe
