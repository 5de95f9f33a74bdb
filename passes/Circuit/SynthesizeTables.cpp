#include "dialects/Circuit/CircuitOps.h"
#include "passes/Circuit/Limits.h"
#include "passes/Circuit/Passes.h"
#include "passes/Model/tables/Synthesis.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith {

#define GEN_PASS_DEF_CIRCUITSYNTHESIZETABLES
#include "passes/Circuit/Passes.h.inc"

namespace {

TruthTable getTruthTable(LookupOp lookup) {
  TruthTable table;
  table.inputs = circuit::countWires(lookup.getInput().getType());
  table.outputs.resize(circuit::countWires(lookup.getType()));
  for (const APInt &entry : lookup.getTable().getValues<APInt>())
    for (auto [bit, column] : llvm::enumerate(table.outputs))
      column.push_back(entry[bit]);
  return table;
}

void replaceByGates(LookupOp lookup, const Netlist &netlist) {
  OpBuilder builder(lookup);
  const Location loc = lookup.getLoc();
  SmallVector<Value> nodes{ConstantOp::create(builder, loc, false)};
  for (uint32_t bit = 0; bit < netlist.inputs; ++bit)
    nodes.push_back(ExtractOp::create(builder, loc, builder.getI1Type(), lookup.getInput(),
                                      ConstantOp::create(builder, loc, builder.getIndexAttr(bit))));
  const auto getValue = [&](Netlist::Literal literal) -> Value {
    const Value node = nodes[literal / 2];
    return literal % 2 == 0 ? node : NotOp::create(builder, loc, node);
  };
  for (const Netlist::Gate &gate : netlist.gates) {
    const Value lhs = getValue(gate.lhs);
    const Value rhs = getValue(gate.rhs);
    if (gate.kind == Netlist::Kind::Xor)
      nodes.push_back(XorOp::create(builder, loc, lhs, rhs));
    else
      nodes.push_back(AndOp::create(builder, loc, lhs, rhs));
  }
  const auto bits = llvm::to_vector(llvm::map_range(llvm::reverse(netlist.outputs), getValue));
  lookup.replaceAllUsesWith(ConcatOp::create(builder, loc, lookup.getType(), bits).getResult());
  lookup.erase();
}

struct SynthesizeTablesPass : impl::CircuitSynthesizeTablesBase<SynthesizeTablesPass> {
  void runOnOperation() override {
    SmallVector<LookupOp> lookups;
    getOperation().walk([&](LookupOp lookup) { lookups.push_back(lookup); });

    DenseMap<Attribute, Netlist> netlists;
    size_t gates = 0;
    for (LookupOp lookup : lookups) {
      const auto [entry, isNew] = netlists.try_emplace(lookup.getTable());
      if (isNew)
        entry->second = synthesizeTable(getTruthTable(lookup));
      gates += entry->second.gates.size() + entry->second.outputs.size();
      if (gates > kMaxOperations) {
        (void)refuseGrowth(lookup.getLoc(), "turning this table into gates");
        return signalPassFailure();
      }
    }
    for (LookupOp lookup : lookups)
      replaceByGates(lookup, netlists[lookup.getTable()]);
    numTables += netlists.size();
  }
};

} // namespace
} // namespace ringsmith
