#include "frontend/netlist/Cover.h"

#include <bit>

using namespace mlir;

namespace ringsmith {

using Literal = Draft::Literal;

static Literal buildGate(Draft &draft, ArrayRef<Literal> operands, ArrayRef<StringRef> cubes,
                         Token token) {
  unsigned table = 0;
  for (const StringRef cube : cubes)
    for (unsigned point = 0; point < 4; ++point)
      if (cube[0] != "10"[point % 2] && cube[1] != "10"[point / 2])
        table |= 1U << point;
  if (std::popcount(table) % 2 == 1) {
    const unsigned negate = std::popcount(table) / 2;
    const unsigned zeros = ~std::countr_zero(negate == 1 ? ~table : table);
    return draft.gate(Draft::Kind::And, operands[0] ^ (zeros & 1), operands[1] ^ (zeros >> 1 & 1),
                      token) ^
           negate;
  }
  const Literal lhs = ((table ^ table >> 1) & 1) != 0 ? operands[0] : 0;
  const Literal rhs = ((table ^ table >> 2) & 1) != 0 ? operands[1] : 0;
  return (lhs != 0 && rhs != 0 ? draft.gate(Draft::Kind::Xor, lhs, rhs, token) : lhs | rhs) ^
         (table & 1);
}

Literal buildCube(Draft &draft, ArrayRef<Literal> operands, StringRef cube, Token token) {
  SmallVector<Literal> factors;
  for (const auto [letter, operand] : llvm::zip_equal(cube, operands))
    if (letter == '0' || letter == '1')
      factors.push_back(operand ^ (letter == '0' ? 1 : 0));
  return draft.allOf(std::move(factors), token);
}

Literal buildCover(Draft &draft, ArrayRef<Literal> operands, ArrayRef<StringRef> cubes,
                   Token token) {
  if (operands.size() == 2)
    return buildGate(draft, operands, cubes, token);
  SmallVector<Literal> terms;
  for (const StringRef cube : cubes)
    terms.push_back(buildCube(draft, operands, cube, token));
  return draft.anyOf(std::move(terms), token);
}

} // namespace ringsmith
