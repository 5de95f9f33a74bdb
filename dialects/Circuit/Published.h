// The ranges that results and clients show. An output's proven range follows from the circuit's
// constants, and would give them away.
#pragma once

#include "dialects/Circuit/Ports.h"

namespace ringsmith::circuit {

/// For each output, a type. Its range, if it has one, may be shown as it is.
inline constexpr llvm::StringLiteral kPublishedAttrName = "circuit.published";
/// Marks a module in which polynomials or tables stand for functions, and take half the precision.
inline constexpr llvm::StringLiteral kApproximatedAttrName = "circuit.approximated";

/// The output ports, each with the range that may be shown, or else its own rounded out to powers
/// of two.
std::vector<Port> getPublishedPorts(mlir::ModuleOp module);

/// The part of `published` that is roundest, holds `proven`, and is narrower than `width`. All
/// three are of integers, and `proven` is that narrow.
Interval narrowPublished(const Interval &published, const Interval &proven, const Integer &width);

} // namespace ringsmith::circuit
