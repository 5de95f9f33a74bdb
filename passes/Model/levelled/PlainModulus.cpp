#include "passes/Model/levelled/PlainModulus.h"

#include "passes/Model/levelled/NumberAnalysis.h"

#include <algorithm>

namespace ringsmith {

Real widestRange(const NumberGraph &program) {
  auto width = [](const NumberType &type) {
    return type.kind == NumberType::Kind::Modular
               ? 2 * toReal(type.range.high)
               : toReal(Number(type.range.high - type.range.low));
  };
  const std::vector<Real> bounds = messageBounds(program);
  Real widest = 1;
  for (const NumberType &input : program.inputs)
    widest = std::max(widest, width(input));
  for (size_t i = 0; i < program.outputs.size(); ++i)
    widest = std::max(widest, program.outputs[i].kind == NumberType::Kind::Modular
                                  ? 2 * bounds[program.graph.outputs[i]]
                                  : width(program.outputs[i]));
  return widest * kRoundUp;
}

double privatePlainBits(const NumberGraph &program, const Ring &ring) {
  const std::vector<Real> bounds = messageBounds(program);
  const double values = static_cast<double>(program.outputs.size()) * ring.dimension();
  Real bits = std::log2(std::max(widestRange(program), program.publishedWidth * kRoundUp));
  for (size_t i = 0; i < program.outputs.size(); ++i)
    if (const NumberType &type = program.outputs[i]; type.kind == NumberType::Kind::Modular) {
      const ExactOutput output{0, 1, type.modulus(), bounds[program.graph.outputs[i]]};
      constexpr Real kSignAndValueBits = 1.001;
      bits = std::max(bits, std::log2(toReal(type.modulus())) + residueBitsFor(output, values) +
                                kSignAndValueBits);
    }
  return static_cast<double>(bits);
}

std::optional<Integer> commonModulus(const NumberGraph &program) {
  const std::vector<NumberType> &outputs = program.outputs;
  if (outputs.empty() || outputs[0].kind != NumberType::Kind::Modular ||
      std::ranges::count(outputs, outputs[0]) != std::ssize(outputs))
    return std::nullopt;
  return outputs[0].modulus();
}

bool mayWrapAt(const NumberGraph &program, const Integer &plainModulus) {
  if (mpz_popcount(plainModulus.get_mpz_t()) != 1)
    return commonModulus(program) == plainModulus;
  return !program.outputs.empty() &&
         std::ranges::all_of(program.outputs, [&](const NumberType &type) {
           return type.kind == NumberType::Kind::Modular && plainModulus % type.modulus() == 0;
         });
}

constexpr size_t kMostPeriodSlotBits = 64;

bool suitsDecompositionRing(const NumberGraph &program) {
  return mayWrapAt(program, Integer(1) << kMostPeriodSlotBits);
}

std::vector<uint64_t> powerOfTwoModulus(const NumberGraph &program, const Ring &ring,
                                        double leastBits) {
  if (suitsDecompositionRing(program)) {
    Integer modulus = 4; // T = 2 stands for a program on bits.
    for (const NumberType &type : program.outputs)
      modulus = std::max(modulus, type.modulus());
    return factorModulus(modulus, {});
  }
  const double bits = std::max({2.0, leastBits, std::floor(privatePlainBits(program, ring)) + 1});
  if (program.hasReals || !(bits <= kMostPeriodSlotBits))
    return {};
  return factorModulus(Integer(1) << static_cast<unsigned>(bits), {});
}

std::vector<uint64_t> factorModulus(Integer modulus, std::span<const Prime> nttPrimes) {
  constexpr uint64_t kLargestTrial = 1U << 16;
  std::vector<uint64_t> factors;
  for (const Prime prime : nttPrimes)
    for (; mpz_divisible_ui_p(modulus.get_mpz_t(), prime) != 0; modulus /= prime)
      factors.push_back(prime);
  for (uint64_t small = 2; small < kLargestTrial && !modulus.fits_ulong_p(); ++small)
    while (!modulus.fits_ulong_p() && mpz_divisible_ui_p(modulus.get_mpz_t(), small) != 0) {
      if (factors.empty() || factors.back() >> 32 != 0)
        factors.push_back(1);
      factors.back() *= small;
      modulus /= small;
    }
  if (!modulus.fits_ulong_p())
    return {};
  if (modulus != 1)
    factors.push_back(modulus.get_ui());
  return factors;
}

} // namespace ringsmith
