#pragma once

#include "runtime/device/cpu/ThreadPool.h"
#include "runtime/schemes/tfhe/BinaryPolys.h"
#include "runtime/schemes/tfhe/Sampling.h"

namespace ringsmith::tfhe {

/// Makes LWE encryptions of zero under the public key, on all the host's cores. Each comes from a
/// GLWE encryption of its own: samples of one would share their mask, which then cancels.
class ZeroEncryptor {
public:
  /// `columns` has, for each polynomial of a GLWE ciphertext, that of every row of the public key.
  /// `fourier` must outlive this.
  ZeroEncryptor(const TfheParameters &set, const Fourier &fourier,
                std::span<const uint64_t> columns);

  /// As `GateScheme::encryptZeros`.
  void fill(std::span<std::vector<uint32_t>> records, uint32_t rows, double flood);

private:
  void encrypt(uint32_t floodBound, uint32_t *lwe) const;

  TfheParameters set;
  const Fourier &fourier;
  ErrorSampler errors;
  std::vector<Doubles>
      maskSpectra; ///< The spectrum of each column of the masks, by `BinaryPolys::transform`.
  std::vector<uint64_t> bodies;
  ThreadPool pool{usableProcessors()};
};

} // namespace ringsmith::tfhe
