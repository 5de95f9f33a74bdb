// Everything that a tool must register to read and transform Ringsmith's IR.
#pragma once

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace ringsmith {

void registerDialects(mlir::DialectRegistry &registry);
void registerPasses();

} // namespace ringsmith
