#pragma once

#include "runtime/ring/cuda/Kernels.h"
#include "runtime/ring/word64/Jobs.h"

namespace ringsmith::wide {

void launch(const gpu::Queue &queue, const TransformPass &pass);
void launch(const gpu::Queue &queue, const GridJob &job);

} // namespace ringsmith::wide
