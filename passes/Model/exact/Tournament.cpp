#include "passes/Model/exact/Tournament.h"

#include "passes/Model/words/WordGates.h"

#include <bit>

namespace ringsmith::exact {
namespace {

class Round {
public:
  Round(NumberArithmetic &arithmetic, uint32_t stride, uint32_t arity)
      : arithmetic(arithmetic), stride(stride), arity(arity) {}

  Winner play(const Winner &held) {
    findWinners(held.value);
    Winner next{select(held.value), select(held.row)};
    if (held.value.size() == 1 && arity == 2) // An OR needs no choice.
      next.value[0] = arithmetic.either(held.value[0], wins[1]);
    for (uint32_t weight = 1; weight < arity; weight *= 2) {
      Values set;
      for (uint32_t candidate = 0; candidate < arity; ++candidate)
        if ((candidate & weight) != 0)
          set.push_back(wins[candidate]);
      next.row.push_back(arithmetic.unite(set));
    }
    return next;
  }

private:
  Value ofCandidate(Value value, uint32_t candidate) {
    return candidate == 0 ? value : arithmetic.add(Kind::RowShift, value, candidate * stride);
  }

  void findWinners(const Values &bits) {
    Values isBeatenBy(arity);
    for (uint32_t distance = 1; distance < arity; ++distance) {
      Values other;
      for (const Value bit : bits)
        other.push_back(ofCandidate(bit, distance));
      isBeatenBy[distance] = WordGates(arithmetic, Carries::Prefix).less(bits, other);
    }
    // The winner beats all before it, and is beaten by none after it.
    for (uint32_t own = 0; own < arity; ++own) {
      Values conditions;
      for (uint32_t other = 0; other < arity; ++other)
        if (other != own)
          conditions.push_back(other < own ? ofCandidate(isBeatenBy[own - other], other)
                                           : ofCandidate(isBeatenBy[other - own], own) ^ 1);
      wins.push_back(arithmetic.allOf(std::move(conditions)));
    }
  }

  Values select(const Values &bits) {
    Values chosen;
    for (const Value bit : bits) {
      Values terms;
      for (uint32_t candidate = 0; candidate < arity; ++candidate)
        terms.push_back(arithmetic.both(wins[candidate], ofCandidate(bit, candidate)));
      chosen.push_back(arithmetic.unite(terms));
    }
    return chosen;
  }

  NumberArithmetic &arithmetic;
  uint32_t stride;
  uint32_t arity;
  Values wins; ///< For each candidate.
};

/// The bits of each round's arity. The first rounds have the most limbs, so they get the fewest.
std::vector<uint32_t> planRounds(uint32_t rowBits, uint32_t arityBits) {
  std::vector<uint32_t> plan;
  for (uint32_t rounds = (rowBits + arityBits - 1) / arityBits; rounds > 0; --rounds) {
    plan.push_back(rowBits / rounds);
    rowBits -= plan.back();
  }
  if (plan.size() > 2 && plan.front() > 2 && plan.front() == plan.back()) {
    --plan.front();
    ++plan.back();
  }
  return plan;
}

} // namespace

Winner holdTournament(NumberArithmetic &arithmetic, Values bits, uint64_t maxRows,
                      uint32_t arityBits) {
  // A slot without a row gets 0, and loses any tie.
  const Value isRow = arithmetic.add(Kind::IsRow);
  for (Value &bit : bits)
    bit = arithmetic.both(bit, isRow);
  const uint32_t most = bits.size() == 1 ? 1 : arityBits;
  const auto rowBits = static_cast<uint32_t>(std::bit_width(maxRows - 1));
  Winner winner{std::move(bits), {}};
  uint32_t done = 0;
  for (const uint32_t now : planRounds(rowBits, most)) {
    winner = Round(arithmetic, 1U << done, 1U << now).play(winner);
    done += now;
  }
  for (Values *found : {&winner.value, &winner.row})
    for (Value &bit : *found)
      bit = arithmetic.add(Kind::RowFirst, bit);
  return winner;
}

} // namespace ringsmith::exact
