// One layer of ANDs: few products of sums of operands, from which the targets follow by XOR.
#pragma once

#include "passes/Model/tables/Span.h"

#include <optional>

namespace ringsmith {

struct ProductCover {
  struct Product {
    Recipe lhs; ///< Over the operands.
    Recipe rhs;
  };
  /// Some may be in no recipe.
  std::vector<Product> products;
  /// One for each target, over the operands and then the products.
  std::vector<Recipe> recipes;
};

/// Requires independent operands, of which the first is the constant 1. Greedy, so not always
/// least; fails only if no single layer gives the targets.
std::optional<ProductCover> coverByProducts(std::span<const Truth> operands,
                                            std::span<const Truth> targets);

} // namespace ringsmith
