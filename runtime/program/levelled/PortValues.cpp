#include "runtime/program/levelled/PortValues.h"

#include "runtime/common/manifest/PlainModulus.h"
#include "runtime/common/netlist/Evaluate.h"
#include "runtime/common/support/Error.h"

#include <algorithm>
#include <cmath>

namespace ringsmith {
namespace {

using Kind = NumberType::Kind;

/// Bounds the error of a port's values under CKKS: their noise, and that of transforms in doubles.
Number errorBound(const EncryptedPort &encrypted) {
  constexpr unsigned kTransformBits = 48;
  constexpr double kGreatestExponent = 1 << 16;
  Number bound = 0;
  for (const StoredCiphertext &stored : encrypted.ciphertexts) {
    const double exponent = std::clamp(stored.log2Noise, 0.0, kGreatestExponent);
    const Number noise = Number(std::exp2(exponent - std::floor(exponent)))
                         << static_cast<unsigned>(exponent);
    bound = std::max<Number>(bound, noise / abs(stored.factor));
  }
  return bound + (encrypted.port.number->range.magnitude() >> kTransformBits);
}

} // namespace

PortValues::PortValues(const Parameters &parameters, const EncryptedPort &encrypted,
                       const std::string &source)
    : printed(*encrypted.port.number), isApproximate(ringsmith::isApproximate(parameters.scheme)),
      plainModulus(plainModulusOf(parameters)), allowed(printed.range) {
  auto refuse = [&](const std::string &reason) {
    throw Error(Status::BadInput,
                source + ": port '" + encrypted.port.name + "' cannot be decrypted: " + reason);
  };
  if (!isApproximate) {
    if (printed.kind == Kind::Integer && allowed.high - allowed.low >= plainModulus)
      refuse("its range is wider than the plaintext modulus, " + plainModulus.get_str());
    return;
  }
  if (printed.kind == Kind::Real && printed.precision == 0) {
    noise = toDouble(errorBound(encrypted));
    printed.precision = 2 * errorBound(encrypted) * 8 / 7; // Printing may take an eighth.
  } else if (printed.kind == Kind::Real) {
    // Where the header is silent, what the bound leaves of the three eighths that noise may take.
    noise = std::max(0.0, toDouble(encrypted.decryptionNoise.value_or(printed.precision * 3 / 8 -
                                                                      errorBound(encrypted))));
  }
  tolerance = printed.kind == Kind::Real ? printed.precision : Number(1, 2);
  if (printed.kind != Kind::Real && encrypted.isPadded && errorBound(encrypted) > tolerance)
    refuse("its noise may hide the nearest integer");
  allowed = {allowed.low - tolerance, allowed.high + tolerance};
}

bool PortValues::convert(DecodedSlots &slots) const {
  if (!isApproximate)
    return std::ranges::all_of(slots.values,
                               [&](Number &value) { return convertExact(value.get_num()); });
  return slots.imaginary <= tolerance.get_d() &&
         std::ranges::all_of(slots.values,
                             [&](Number &value) { return convertApproximate(value); });
}

void PortValues::addNoise(const ChaChaKey &seed, std::span<const uint32_t> slots,
                          std::span<Number> values) const {
  const SecretVector<Word> drawn = SecretRandom::fixed(seed).draw(std::ranges::max(slots) + 1);
  for (size_t i = 0; i < slots.size(); ++i)
    values[i] = values[i].get_d() + noise * std::ldexp(static_cast<SignedWord>(drawn[slots[i]]),
                                                       1 - static_cast<int>(kWordBits));
}

bool PortValues::convertExact(Integer &value) const {
  if (printed.kind == Kind::Modular) {
    value = reduce(value, printed.modulus());
    return true;
  }
  const Integer &low = allowed.low.get_num();
  const Integer &high = allowed.high.get_num();
  if (value < low || value > high)
    value = low + reduce(value - low, plainModulus);
  return value <= high;
}

bool PortValues::convertApproximate(Number &value) const {
  // Before it is reduced, a modular value may be any integer.
  if (printed.kind != Kind::Modular && (value <= allowed.low || value >= allowed.high))
    return false;
  if (printed.kind == Kind::Real)
    return true;
  const Integer nearest(std::round(value.get_d()));
  value = printed.kind == Kind::Modular ? reduce(nearest, printed.modulus()) : nearest;
  return true;
}

} // namespace ringsmith
