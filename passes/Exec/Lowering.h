// From ciphertexts to polynomials: what bits and numbers share.
#pragma once

#include "dialects/Exec/ExecOps.h"
#include "passes/FHE/Program.h"

#include <map>

namespace ringsmith::exec {

class Lowering {
public:
  Lowering(const fhe::Program &program, const Ring &ring, bool mergeSwitches)
      : program(program), graph(program.graph), builder(program.main->getContext()),
        polys(graph.size()), mergeSwitches(mergeSwitches), switchesInNtt(ring.isDecomposition()) {}
  virtual ~Lowering() = default;

  /// Writes the whole program into `target`.
  void run(mlir::Block *target, mlir::Location end);

protected:
  using Polys = llvm::SmallVector<mlir::Value, 3>;
  using PolyTerms = std::array<llvm::SmallVector<mlir::Value>, 3>;

  [[nodiscard]] virtual double log2Noise(NodeId node) const = 0;
  [[nodiscard]] virtual mlir::Attribute factor(NodeId /*node*/) const { return {}; }
  /// The limbs of each of the node's polynomials.
  [[nodiscard]] virtual uint32_t limbs(NodeId node) const { return program.type(node).getLimbs(); }
  [[nodiscard]] virtual uint32_t polyCount(NodeId node) const {
    return program.type(node).getDegree() + 1;
  }
  /// What a modulus switch divides, given the polynomials of its operand or of the product that
  /// the operand relinearizes.
  virtual Polys beforeSwitch(NodeId /*node*/, Polys input) { return input; }
  /// Every node, each after its operands.
  [[nodiscard]] virtual std::vector<NodeId> order() const;
  /// Not called for inputs and plaintexts.
  virtual Polys lower(NodeId node);

  PolyType polyType(NodeId node);
  /// A batch with an instance for each polynomial.
  Polys eachPoly(StepAttr step, NodeId node, const Polys &input, PolyType result);
  /// Polynomial k of `node` is the sum of `terms[k]`.
  Polys sums(NodeId node, const PolyTerms &terms);
  Polys relinearize(NodeId node, const Polys &input, NodeId result);

  const fhe::Program &program;
  const Dataflow &graph;
  mlir::OpBuilder builder;
  std::vector<Polys> polys;

private:
  Polys source(NodeId node, Role role);
  void sink(NodeId node, Role role);
  void offerProbe(NodeId node, Role role);
  [[nodiscard]] bool mergesIntoSwitch(NodeId node) const;

  bool mergeSwitches;
  bool switchesInNtt; ///< Whether a key switch can leave its result in NTT form.
  std::map<std::pair<uint32_t, Role>, NodeId> noisiest;
};

/// Lowers a checked schedule on numbers.
mlir::LogicalResult lowerNumbers(mlir::ModuleOp module, const fhe::Program &program,
                                 bool mergeSwitches, mlir::Block *target);

} // namespace ringsmith::exec
