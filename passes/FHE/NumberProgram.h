// A `Program` whose ports are numbers.
#pragma once

#include "passes/FHE/Program.h"
#include "passes/Model/levelled/NumberAnalysis.h"
#include "passes/Model/levelled/TargetSearch.h"

namespace ringsmith::fhe {

/// Reports an error unless the program agrees with the module's ports and lanes.
mlir::FailureOr<NumberGraph> readNumbers(mlir::ModuleOp module, const Program &program);

/// Turns a flat arithmetic circuit into operations on ciphertexts, with the module's lanes.
mlir::LogicalResult convertNumbers(mlir::ModuleOp module, bool checksPacking);

/// Writes the best parameters into the program, or says what could be met instead.
mlir::LogicalResult selectForNumbers(mlir::ModuleOp module, const Program &program,
                                     const SearchOptions &options);

/// Visits every node of a whole schedule, whose limbs and keys must fit `parameters`.
void analyzeNumbers(const Program &program, const NumberGraph &numbers,
                    const Parameters &parameters, NumberAnalysis &analysis);
/// The limbs of a value in NTT or product form, by those of its modulus. Empty if the chain is too
/// short.
std::map<uint32_t, uint32_t> productLimbs(const Program &program, const Parameters &parameters,
                                          const NumberAnalysis &analysis);
/// Refuses a schedule whose plaintext modulus, keys or factors do not suit it.
mlir::LogicalResult checkNumbers(mlir::ModuleOp module, const Program &program,
                                 const NumberGraph &numbers);
/// After that: refuses one whose chain is too short for BFV's products, or whose noise is too much
/// for a real part or a bootstrap.
mlir::LogicalResult checkEstimates(mlir::ModuleOp module, const Program &program,
                                   const NumberGraph &numbers, double tail);

} // namespace ringsmith::fhe
