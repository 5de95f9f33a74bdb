// Scores as exact integers, so that a classifier of trees has no reals. Beside a real, its
// comparisons would have to run under CKKS, where only shallow ones stay exact.
#pragma once

#include "frontend/onnx/Scalars.h"

namespace ringsmith::onnx_import {

/// Each score is its integer times `unit`.
struct FixedScores {
  std::vector<circ::Term> integers;
  Number unit;
};

/// The fewest decimal places whose last is worth at most `bound`.
long placesFor(const Number &bound);

/// The score as a decimal. Requires a unit whose digits end.
circ::Term toDecimal(Scalars &scalars, const circ::Term &integer, const Number &unit);

/// These give decimals within 7/8 of `precision` of the true functions, from tables.
std::vector<circ::Term> logistic(Scalars &scalars, const FixedScores &scores,
                                 const Number &precision);
std::vector<circ::Term> softmax(Scalars &scalars, const FixedScores &scores,
                                const Number &precision);

} // namespace ringsmith::onnx_import
