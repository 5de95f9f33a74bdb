#include "frontend/circ/Ordering.h"

#include "dialects/Circuit/Numbers.h"
#include "frontend/circ/Arithmetic.h"
#include "frontend/circ/ExactOperators.h"
#include "frontend/circ/NumberOperators.h"
#include "frontend/circ/Operators.h"
#include "frontend/circ/RealFunctions.h"
#include "frontend/circ/Sequences.h"
#include "frontend/circ/Text.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith::circ {
namespace {

constexpr int64_t kMostSorted = 1 << 10;

Term select(Emitter &emitter, Location loc, const Term &condition, const Term &chosen,
            const Term &other) {
  return applyFunction(emitter, loc, withoutRange(chosen.type), FunctionKind::Select,
                       {condition, chosen, other});
}

/// The lesser and the greater. Unless they are reals, that takes one comparison and one choice.
std::pair<Term, Term> orderPair(Emitter &emitter, Location loc, const Term &a, const Term &b) {
  if (a.holdsReals())
    return {chooseExtreme(emitter, loc, "min", a, b), chooseExtreme(emitter, loc, "max", a, b)};
  if (a.isNumbers()) {
    const Term swaps = isLess(emitter, loc, b, a);
    return {select(emitter, loc, swaps, b, a), select(emitter, loc, swaps, a, b)};
  }
  const Term lesser = choose(emitter, loc, applyBinary(emitter, loc, "<", b, a), b, a);
  return {lesser, applyBinary(emitter, loc, "^", lesser, applyBinary(emitter, loc, "^", a, b))};
}

Term findExtreme(Emitter &emitter, Location loc, StringRef name, ArrayRef<Term> terms) {
  if (terms.size() == 1)
    return terms.front();
  const Term left = findExtreme(emitter, loc, name, terms.take_front(terms.size() / 2));
  return chooseExtreme(emitter, loc, name, left,
                       findExtreme(emitter, loc, name, terms.drop_front(terms.size() / 2)));
}

struct Found {
  Term value;
  Term position;
};

/// The first of the greatest integers, whose positions count from `first`.
Found findPosition(Emitter &emitter, Location loc, ArrayRef<Term> terms, size_t first) {
  const Type integer = getScalarType(loc.getContext(), ScalarKind::Integer);
  if (terms.size() == 1)
    return {terms.front(), Term::ofNumber(integer, first)};
  const size_t half = terms.size() / 2;
  const Found left = findPosition(emitter, loc, terms.take_front(half), first);
  const Found right = findPosition(emitter, loc, terms.drop_front(half), first + half);
  const Term isBeaten = isLess(emitter, loc, left.value, right.value);
  return {applyFunction(emitter, loc, withoutRange(left.value.type), FunctionKind::Max,
                        {left.value, right.value}),
          select(emitter, loc, isBeaten, right.position, left.position)};
}

/// Batcher's odd-even merge sort (1968). Each round merges sorted runs of length `run` in pairs.
void sortTerms(Emitter &emitter, Location loc, MutableArrayRef<Term> terms) {
  for (size_t run = 1; run < terms.size(); run *= 2)
    for (size_t gap = run; gap > 0; gap /= 2)
      for (size_t low = 0; low + gap < terms.size(); ++low)
        if ((low & gap) == gap % run && low / (2 * run) == (low + gap) / (2 * run))
          std::tie(terms[low], terms[low + gap]) =
              orderPair(emitter, loc, terms[low], terms[low + gap]);
}

} // namespace

Term chooseExtreme(Emitter &emitter, Location loc, StringRef name, const Term &first,
                   const Term &second) {
  const Term lhs = meetText(loc, first, second.type);
  const Term rhs = meetText(loc, second, first.type);
  if (!lhs.isNumbers() && !rhs.isNumbers() && !countsAsNumber(lhs, rhs) &&
      !countsAsNumber(rhs, lhs)) {
    if (!lhs.isInteger() || !rhs.isInteger())
      unify(emitter, loc, name, lhs, rhs); // So that an error names the call.
    const Term isBelow = applyBinary(emitter, loc, "<", lhs, rhs);
    return choose(emitter, loc, isBelow, name == "min" ? lhs : rhs, name == "min" ? rhs : lhs);
  }
  const auto [left, right] = meetNumbers(emitter, loc, lhs, rhs);
  const ScalarType type = getCommonScalar(loc, name, left.type, right.type);
  if (type.getKind() != ScalarKind::Integer)
    return callRealFunction(emitter, loc, name, {left, right});
  const auto turn = [&](const Term &number) {
    const Term own = emitter.convert(loc, number, type);
    return name == "min" ? opposite(emitter, loc, own) : own;
  };
  return pairNumbers(emitter, loc, name, left, right, [&](const Term &a, const Term &b) {
    return turn(applyFunction(emitter, loc, type, FunctionKind::Max, {turn(a), turn(b)}));
  });
}

Term orderArray(Emitter &emitter, Location loc, StringRef name, const Term &array) {
  if (!array.isArray() || isa<ArrayType>(getItemType(array.type)))
    fail(loc, "'", name, "' takes an array of numbers or bit vectors",
         name == "min" || name == "max" ? ", or two values" : "", ", not ", spell(array.type),
         name == "sort" || array.isArray()
             ? ""
             : "; for a total, write '" + name.str() + "(x over rows)'");
  if (auto number = dyn_cast<ScalarType>(getItemType(array.type)); number && number.isModular())
    fail(loc, "'", name, "' does not apply to residues");
  const int64_t count = countItems(array.type);
  if (name == "sort" && count > kMostSorted)
    fail(loc, "'sort' takes at most ", kMostSorted, " elements, got ", count);
  const bool findsPosition = name.starts_with("arg");
  const Type integer = getScalarType(loc.getContext(), ScalarKind::Integer);
  const Term items = array.isWires() ? findsPosition ? emitter.toIntegers(loc, array) : array
                                     : toNumbers(emitter, loc, name, array);
  SmallVector<Term> terms;
  for (int64_t i = 0; i < count; ++i) {
    Term term = extractPart(emitter, loc, items, {emitter.integer(i), std::nullopt});
    if (findsPosition && term.holdsReals())
      term = applyFunction(emitter, loc, integer, FunctionKind::Order, term);
    terms.push_back(name == "argmin" ? opposite(emitter, loc, term) : term);
  }
  if (findsPosition)
    return findPosition(emitter, loc, terms, 0).position;
  if (name != "sort")
    return findExtreme(emitter, loc, name, terms);
  sortTerms(emitter, loc, terms);
  return makeArray(emitter, loc, terms);
}

} // namespace ringsmith::circ
