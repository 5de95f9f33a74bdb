#pragma once

#include "runtime/common/params/bootstrap/Resources.h"
#include "runtime/schemes/ckks/LinearTransform.h"
#include "runtime/schemes/ckks/PolynomialEvaluator.h"

#include <map>

namespace ringsmith::ckks {

/// One stage of several bootstraps. Each carries `parts` ciphertexts of reals, one or two.
struct BootstrapLaunch {
  uint32_t stage; ///< In `bootstrap::Plan::stages`.
  uint32_t parts;
  std::vector<Ciphertext> from; ///< For the first stage, one for each part of each bootstrap.
  std::vector<Ciphertext> to;   ///< Likewise for the last stage.
  std::vector<const Word *> keys;
  Word *scratch; ///< As `bootstrap::scratchOf` says.
};

/// The stages of `bootstrap::Plan` on one back end. All its memory is taken at the start.
class Bootstrapper {
public:
  Bootstrapper(Backend &backend, const Parameters &parameters);

  /// May return early, and may be recorded.
  void run(const BootstrapLaunch &launch) const;

  const bootstrap::Plan plan;

private:
  void pair(const BootstrapLaunch &launch, const Items &items) const;
  void raise(const BootstrapLaunch &launch, const Items &items) const;
  void reduce(const BootstrapLaunch &launch, const Items &items) const;
  /// Switches each of `from` by that key of the launch, with any automorphism.
  void switchKeys(const BootstrapLaunch &launch, uint32_t key, std::span<const Ciphertext> from,
                  std::span<const Ciphertext> to, const Items &items) const;
  /// i^a lhs + i^b rhs, for `turns` of a and b.
  void addTurned(const Ciphertext &lhs, const Ciphertext &rhs, std::array<uint32_t, 2> turns,
                 const Ciphertext &to) const;

  Backend &backend;
  const Parameters &parameters;
  PrimeTable primes;
  std::map<uint32_t, LinearTransform> transforms; ///< By stage.
  Converter modRaise;
  PolynomialEvaluator evalMod;
};

} // namespace ringsmith::ckks
