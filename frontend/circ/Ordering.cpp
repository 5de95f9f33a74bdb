#include "frontend/circ/Ordering.h"

#include "frontend/circ/Arithmetic.h"
#include "frontend/circ/Operators.h"
#include "frontend/circ/Sequences.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith::circ {
namespace {

constexpr int64_t kMostOrdered = 1 << 10;

/// The lesser and the greater, for one comparison and one choice.
std::pair<Term, Term> orderPair(Emitter &emitter, Location loc, const Term &a, const Term &b) {
  const Term lesser = choose(emitter, loc, applyBinary(emitter, loc, "<", b, a), b, a);
  return {lesser, applyBinary(emitter, loc, "^", lesser, applyBinary(emitter, loc, "^", a, b))};
}

Term findExtreme(Emitter &emitter, Location loc, ArrayRef<Term> terms, bool isGreatest) {
  if (terms.size() == 1)
    return terms.front();
  const Term left = findExtreme(emitter, loc, terms.take_front(terms.size() / 2), isGreatest);
  const Term right = findExtreme(emitter, loc, terms.drop_front(terms.size() / 2), isGreatest);
  const auto [lesser, greater] = orderPair(emitter, loc, left, right);
  return isGreatest ? greater : lesser;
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

Term orderArray(Emitter &emitter, Location loc, StringRef name, const Term &array) {
  if (!array.isArray() || !isBits(getItemType(array.type)))
    fail(loc, "'", name, "' takes an array of bit vectors", name == "sort" ? "" : ", or two values",
         ", not ", spell(array.type));
  const int64_t count = countItems(array.type);
  if (count > kMostOrdered)
    fail(loc, "'", name, "' takes at most ", kMostOrdered, " elements, got ", count);
  SmallVector<Term> terms;
  for (int64_t i = 0; i < count; ++i)
    terms.push_back(extractPart(emitter, loc, array, {emitter.integer(i), std::nullopt}));
  if (name != "sort")
    return findExtreme(emitter, loc, terms, name == "max");
  sortTerms(emitter, loc, terms);
  return makeArray(emitter, loc, terms);
}

} // namespace ringsmith::circ
