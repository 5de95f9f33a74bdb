#include "runtime/rlwe/SamplingKernels.h"

#include <cstring>
#include <sodium.h>

namespace ringsmith {

void Keystream::runOnCpu(size_t /*row*/, ColumnRange blocks) const {
  auto *bytes = reinterpret_cast<uint8_t *>(to + blocks.begin * kChaChaBlockWords);
  const size_t size = (blocks.end - blocks.begin) * kChaChaBlockWords * sizeof(Word);
  std::memset(bytes, 0, size);
  crypto_stream_chacha20_xor_ic(bytes, bytes, size, reinterpret_cast<const uint8_t *>(&nonce),
                                blocks.begin, reinterpret_cast<const uint8_t *>(&key));
}

} // namespace ringsmith
