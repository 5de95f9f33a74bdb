// A CKKS bootstrap on one back end, with its keys. The benchmark uses it too.
#pragma once

#include "runtime/common/params/bootstrap/Choice.h"
#include "runtime/common/support/Error.h"
#include "runtime/schemes/ckks/Bootstrapper.h"
#include "runtime/schemes/ckks/Ckks.h"

#include <numeric>
#include <random>

namespace ringsmith::testing {

/// The tail of a program that bootstraps on each of 2^40 rows.
inline constexpr double kBootstrapTail = 9.5;

/// Bootstrapping that leaves at least `leftBits` above what the next one needs, and takes its own
/// results. Without `limitBits`, the keys have all the special primes that they can use. Without
/// `period`, the slots do not repeat.
inline Parameters bootstrapParameters(uint32_t m, uint32_t precisionBits, double leftBits,
                                      double limitBits = INFINITY, uint32_t period = 0) {
  Parameters parameters{Ring(m), {}, {}, {}, SchemeKind::Ckks, {}, 0, kWordBits};
  PrimePool pool(ringPrimes(parameters.ring, kWordBits));
  bootstrap::ChainEnds ends =
      bootstrap::ChainEnds::take(parameters.ring, period != 0 ? period : parameters.slots(),
                                 precisionBits, kBootstrapTail, pool)
          .value();
  parameters.chain = ends.takeLower(std::ilogb(ends.resultScale()) + precisionBits + 4, pool);
  std::ranges::copy(pool.take(leftBits), std::back_inserter(parameters.chain));
  parameters.bootstrap = ends.complete(parameters.chain);
  if (!bootstrap::addKeys(parameters, pool.largest(limitBits - log2Product(parameters.chain),
                                                   parameters.chain.size())))
    throw Error(Status::BadUsage, "the keys of bootstrapping do not fit");
  parameters.validate();
  return parameters;
}

class BootstrapRig {
public:
  /// It bootstraps `count` ciphertexts at once, each of which carries `parts` vectors of reals.
  BootstrapRig(std::unique_ptr<Backend> opened, Parameters given, uint32_t count, uint32_t parts)
      : parameters(std::move(given)), backend(std::move(opened)), count(count), parts(parts),
        scheme(ckks::open(*backend, parameters, SecretRandom::fixed({{1}}))),
        bootstrapper(*backend, parameters) {
    scheme->useSecretKey(scheme->drawSecretKey());
    const Buffer body = backend->allocate(words(parameters.fullBasis().limbs()));
    uint32_t seeds = 0;
    for (const KeyShape &shape : parameters.keys) {
      keys.push_back(backend->allocate(words(shape.units(parameters.ring))));
      for (uint32_t digit = 0; digit < shape.digits(shape.basis.chain); ++digit) {
        const PublicSeed seed{{{++seeds}}};
        scheme->makeKeyDigit(shape, digit, seed, body.get());
        scheme->expandKeyDigit(shape, seed, body.get(),
                               keys.back().get() + words(2 * digit * shape.basis.limbs()));
      }
    }
    uint32_t most = 0;
    for (const bootstrap::Stage &stage : bootstrapper.plan.stages) {
      const auto [own, shared] = bootstrap::scratchOf(parameters, bootstrapper.plan, stage);
      most = std::max(most, own + shared);
    }
    scratch = backend->allocate(words(most) * count * parts);
    for (Buffer &side : sides)
      side = backend->allocate(words(2 * parameters.chain.size()) * count * parts);
    operands = backend->allocate(words(2 * parameters.chain.size()) * count * parts);
  }

  /// Random values from -1 to 1, both ends among them, which repeat as the parameters need.
  std::vector<double> encryptRandom() {
    std::mt19937 random(valueCount());
    std::vector<double> values(valueCount());
    const uint32_t period = parameters.bootstrap->period;
    for (size_t i = 0; i < values.size(); ++i)
      values[i] = i % parameters.slots() >= period ? values[i - period]
                  : i < 2 ? 1 - 2.0 * static_cast<double>(i)
                          : std::uniform_real_distribution(-1.0, 1.0)(random);
    encrypt(values);
    return values;
  }

  /// `values` has the slots of each part of each ciphertext, from -1 to 1.
  void encrypt(std::span<const double> values) {
    const std::vector<Ciphertext> to =
        ciphertextsIn(operands, count * parts, parameters.bootstrap->lower.back());
    std::vector<Word> message(scheme->messageWords());
    for (uint32_t index = 0; index < to.size(); ++index) {
      const auto own = values.subspan(size_t{index} * parameters.slots(), parameters.slots());
      const std::vector<Number> slots(own.begin(), own.end());
      std::vector<const Number *> pointers(slots.size());
      std::iota(pointers.begin(), pointers.end(), slots.data());
      scheme->numberCodec()->pack(pointers, {to[index].limbs, inputScale()}, message.data());
      scheme->seeded()->encryptWithSeed(message.data(), {{{index, 1}}}, to[index]);
      backend->synchronize();
    }
  }

  using AroundStage = std::function<void(const bootstrap::Stage &, const std::function<void()> &)>;

  /// May return early. `around` gets each stage, and the call that launches it.
  void run(const AroundStage &around = [](auto &, auto &launch) { launch(); }) {
    const std::vector<bootstrap::Stage> &stages = bootstrapper.plan.stages;
    std::vector<Ciphertext> from = ciphertextsIn(operands, count * parts, stages.front().limbs);
    for (uint32_t index = 0; index < stages.size(); ++index) {
      const bootstrap::Stage &stage = stages[index];
      results = ciphertextsIn(sides[index % 2], count * (index + 1 == stages.size() ? parts : 1),
                              stage.kept);
      ckks::BootstrapLaunch launch{index, parts, from, results, {}, scratch.get()};
      for (uint32_t key = 0; key < stage.keys; ++key)
        launch.keys.push_back(keys[stage.firstKey + key].get());
      around(stage, [&] { bootstrapper.run(launch); });
      from = results;
    }
  }

  /// Makes the results the next operands, by an integer weight as a program does.
  void feedBack() {
    const uint32_t limbs = parameters.bootstrap->lower.back();
    const Integer weight(std::round(inputScale() / bootstrapper.plan.evalMod.resultScale()));
    const std::vector<Ciphertext> to = ciphertextsIn(operands, count * parts, limbs);
    for (size_t poly = 0; poly < 2 * to.size(); ++poly) {
      std::vector<Word> own = download(*backend, results[poly / 2].polys[poly % 2], words(limbs));
      for (size_t i = 0; i < own.size(); ++i) {
        const Word q = parameters.chain[i / words(1)];
        own[i] = mulModSlow(own[i], mpz_fdiv_ui(weight.get_mpz_t(), q), q);
      }
      backend->copyBytes(own.data(), to[poly / 2].polys[poly % 2], own.size() * sizeof(Word));
    }
  }

  /// The greatest distance of a result's slot from `values`, or of its imaginary part from 0.
  double measureError(std::span<const double> values) {
    std::vector<uint32_t> slots(parameters.slots());
    std::iota(slots.begin(), slots.end(), 0);
    std::vector<Word> phase(scheme->resultWords());
    double error = 0;
    for (const Ciphertext &result : results) {
      scheme->decrypt(result, phase.data());
      backend->synchronize();
      if (!scheme->isTrusted(phase.data()))
        return INFINITY;
      const DecodedSlots decoded = scheme->numberCodec()->unpack(
          phase.data(), {result.limbs, bootstrapper.plan.evalMod.resultScale()}, slots);
      error = std::max(error, decoded.imaginary);
      for (const uint32_t slot : slots)
        error = std::max(error, std::abs(decoded.values[slot].get_d() - values[slot]));
      values = values.subspan(slots.size());
    }
    return error;
  }

  [[nodiscard]] size_t valueCount() const { return size_t{count} * parts * parameters.slots(); }

  const Parameters parameters;
  const std::unique_ptr<Backend> backend;

private:
  [[nodiscard]] size_t words(size_t limbs) const { return limbs * parameters.ring.unitWords(); }
  [[nodiscard]] double inputScale() const { return std::exp2(parameters.bootstrap->inputBits); }

  [[nodiscard]] std::vector<Ciphertext> ciphertextsIn(const Buffer &buffer, size_t number,
                                                      uint32_t limbs) const {
    std::vector<Ciphertext> all;
    for (Word *next = buffer.get(); all.size() < number; next += words(2 * limbs))
      all.push_back({{next, next + words(limbs)}, limbs});
    return all;
  }

  uint32_t count;
  uint32_t parts;
  std::unique_ptr<Scheme> scheme;
  ckks::Bootstrapper bootstrapper;
  std::vector<Buffer> keys;
  Buffer scratch;
  Buffer operands;
  std::array<Buffer, 2> sides;
  std::vector<Ciphertext> results;
};

} // namespace ringsmith::testing
