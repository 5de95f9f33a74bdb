#include "passes/Model/tables/ProductCover.h"

#include <bit>
#include <map>
#include <set>

namespace ringsmith {
namespace {

struct Candidate {
  ProductCover::Product factors;
  Truth value;
};

bool isCoverable(std::span<const Truth> operands, std::span<const Truth> targets) {
  Span reachable;
  for (const Truth lhs : operands)
    for (const Truth rhs : operands)
      reachable.add(lhs & rhs);
  return reachable.containsAll(targets);
}

/// Simplest first. The products a * b, a * (a + b), b * (a + b) and a * (b + 1) differ by sums of
/// operands, so one stands for all.
std::vector<Candidate> listCandidates(std::span<const Truth> operands) {
  std::vector<Candidate> candidates;
  const Recipe end = Recipe{1} << operands.size();
  for (Recipe lhs = 2; lhs < end; lhs += 2)
    for (Recipe rhs = lhs + 2; rhs < end; rhs += 2)
      if (rhs < (lhs ^ rhs))
        candidates.push_back({{lhs, rhs}, sumOf(operands, lhs) & sumOf(operands, rhs)});
  std::ranges::stable_sort(candidates, {}, [](const Candidate &candidate) {
    return std::popcount(candidate.factors.lhs) + std::popcount(candidate.factors.rhs);
  });
  return candidates;
}

/// A product that gives a new sum of targets, or else the one after which most others would.
const Candidate &chooseNext(std::span<const Candidate> candidates, const Span &known,
                            std::span<const Truth> targets) {
  Span wanted = known;
  wanted.addAll(targets);
  std::map<Truth, std::set<Truth>> byRemainder;
  const Candidate *best = &candidates.front();
  size_t mostCompanions = 0;
  for (const Candidate &candidate : candidates) {
    const Truth novelty = known.reduce(candidate.value).rest;
    if (novelty == 0)
      continue;
    const Truth remainder = wanted.reduce(novelty).rest;
    if (remainder == 0)
      return candidate;
    std::set<Truth> &companions = byRemainder[remainder];
    companions.insert(novelty);
    if (companions.size() > mostCompanions) {
      mostCompanions = companions.size();
      best = &candidate;
    }
  }
  return *best;
}

} // namespace

std::optional<ProductCover> coverByProducts(std::span<const Truth> operands,
                                            std::span<const Truth> targets) {
  if (!isCoverable(operands, targets))
    return std::nullopt;
  const std::vector<Candidate> candidates = listCandidates(operands);
  ProductCover cover;
  Span known;
  known.addAll(operands);
  while (!known.containsAll(targets)) {
    const Candidate &next = chooseNext(candidates, known, targets);
    known.add(next.value);
    cover.products.push_back(next.factors);
  }
  for (const Truth target : targets)
    cover.recipes.push_back(known.reduce(target).recipe);
  return cover;
}

} // namespace ringsmith
