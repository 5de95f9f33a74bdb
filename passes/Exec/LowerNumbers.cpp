#include "passes/Exec/Lowering.h"
#include "passes/FHE/NumberProgram.h"
#include "passes/Model/levelled/Noise.h"
#include "passes/Model/scheduling/DenseSums.h"
#include "runtime/common/params/Security.h"
#include "runtime/common/params/bootstrap/Resources.h"

using namespace mlir;

namespace ringsmith::exec {
namespace {

using Node = Dataflow::Kind;

/// A longer sum is a tree, so that `exec-fuse` can store its parts.
constexpr size_t kMaxTerms = 32;
/// So many products of ciphertexts fit one kernel, which loads each factor once for all three sums.
constexpr size_t kMaxProducts = 16;
/// Each key of a hoisted rotation needs scratch space.
constexpr size_t kMaxHoisted = 16;

class NumberLowering final : public Lowering {
public:
  NumberLowering(const fhe::Program &program, const NumberGraph &numbers,
                 const Parameters &parameters, const NumberAnalysis &analysis, bool mergeSwitches)
      : Lowering(program, parameters.ring, mergeSwitches && !widensProducts(parameters.scheme)),
        numbers(numbers), parameters(parameters), analysis(analysis), scheme(*analysis.scheme),
        wideLimbs(fhe::productLimbs(program, parameters, analysis)), layers(graph.size()) {
    for (const auto [position, node] : llvm::enumerate(graph.lookups))
      lookedUp[node] = graph.lookedUp(position);
    for (const std::vector<NodeId> &group : pairBootstraps(graph))
      for (const NodeId node : group)
        bootstrapGroups[node] = group;
    if (parameters.bootstrap)
      bootstrapPlan.emplace(parameters);
    const std::vector<uint32_t> rounds = countBefore(graph, Node::Bootstrap);
    for (NodeId node = 0; node < graph.size(); ++node) {
      // A bootstrap may share its launches with any other of its round, so it follows all that is
      // earlier.
      layers[node] = uint64_t{rounds[node]} * graph.size();
      if (graph.kind(node) == Node::Repack)
        layers[node] = layers[lookedUp[node]] + 1;
      for (const NodeId operand : graph.operands(node))
        layers[node] = std::max(layers[node], layers[operand] + 1);
      if (graph.kind(node) == Node::Rotate)
        rotationsOf[graph.operands(node)[0]].push_back(node);
      if (graph.kind(node) == Node::Combine)
        sumsByShape[shapeOf(node)].push_back(node);
    }
  }

private:
  /// Sums of one layer are independent, and those of one shape can share a matrix.
  using SumShape = std::tuple<uint64_t, int, fhe::Form, int>;
  [[nodiscard]] SumShape shapeOf(NodeId node) const {
    const fhe::CiphertextType type = program.type(node);
    return {layers[node], type.getDegree(), type.getForm(), type.getLimbs()};
  }
  [[nodiscard]] std::vector<NodeId> order() const override {
    std::vector<NodeId> nodes = Lowering::order();
    std::ranges::stable_sort(nodes, {}, [&](NodeId node) { return layers[node]; });
    return nodes;
  }

  [[nodiscard]] double log2Noise(NodeId node) const override {
    return static_cast<double>(std::log2(std::max<Real>(analysis[node].noise, 1)));
  }
  [[nodiscard]] Attribute factor(NodeId node) const override {
    const Number &factor = analysis[node].factor;
    return toAttribute(builder.getContext(),
                       factor < 0 ? factor + plainModulusOf(parameters) : factor);
  }
  [[nodiscard]] uint32_t limbs(NodeId node) const override {
    const uint32_t own = Lowering::limbs(node);
    return program.type(node).getForm() == fhe::Form::Coefficients ? own : wideLimbs.at(own);
  }
  [[nodiscard]] Integer modulus(NodeId node) const {
    return product(std::span(parameters.chain).first(Lowering::limbs(node)));
  }
  PolyType withForm(NodeId node, Form form) { return builder.getType<PolyType>(form, limbs(node)); }

  Value scale(NodeId node, Value poly, Integer weight, uint32_t limbs) {
    if (auto inner = poly.getDefiningOp<ScaleOp>()) {
      weight *= toNumber(inner.getWeight()).get_num();
      poly = inner.getInput();
    }
    return ScaleOp::create(builder, program.location(node),
                           builder.getType<PolyType>(typeOf(poly).getForm(), limbs), poly,
                           toAttribute(builder.getContext(), Number(weight)));
  }
  Polys scaleAll(NodeId node, Polys input, const Integer &weight, uint32_t limbs) {
    for (Value &poly : input)
      poly = weight == 1 ? poly : scale(node, poly, weight, limbs);
    return input;
  }

  Polys beforeSwitch(NodeId node, Polys input) override {
    const NodeId operand = graph.operands(node)[0];
    Estimate raised = analysis[operand];
    raised.factor =
        analysis.factorBeforeSwitch(analysis[node].factor, modulus(operand) / modulus(node));
    return scaleAll(node, input, scheme.weight(1, analysis[operand], raised, modulus(operand)),
                    limbs(operand));
  }

  Polys multiply(NodeId node) {
    const Estimate &lhs = analysis[graph.operands(node)[0]];
    const Estimate &rhs = analysis[graph.operands(node)[1]];
    const Integer q = modulus(node);
    return scaleAll(node, Lowering::lower(node),
                    scheme.productWeight(lhs, rhs, q) *
                        scheme.weight(1, scheme.multiply(lhs, rhs), analysis[node], q),
                    limbs(node));
  }

  /// The weights of the terms that do, or do not, have the same polynomials as the sum.
  [[nodiscard]] std::map<NodeId, Integer> weightsOf(NodeId node, bool fitting) const {
    const Integer q = modulus(node);
    std::map<NodeId, Integer> weights;
    for (const auto [i, term] : llvm::enumerate(graph.operands(node)))
      if (fitting == (program.type(term).getDegree() == program.type(node).getDegree() &&
                      program.type(term).getForm() == program.type(node).getForm()))
        weights[term] += scheme.weight(numbers.facts[node].sum.coefficients[i], analysis[term],
                                       analysis[node], q);
    return weights;
  }

  void multiplyDenseBlocks(const std::vector<NodeId> &alike) {
    std::vector<std::map<NodeId, Integer>> weights(alike.size());
    std::vector<std::vector<NodeId>> terms(alike.size());
    for (size_t i = 0; i < alike.size(); ++i) {
      weights[i] = weightsOf(alike[i], true);
      llvm::append_range(terms[i], llvm::make_first_range(weights[i]));
    }
    for (const DenseBlock &block : findDenseBlocks(terms)) {
      const NodeId first = alike[block.sums[0]];
      const size_t count = program.type(first).getDegree() + 1;
      SmallVector<Attribute> matrix;
      for (const size_t sum : block.sums)
        for (const NodeId term : block.terms)
          matrix.push_back(toAttribute(builder.getContext(), Number(weights[sum][term])));
      SmallVector<Value> inputs;
      SmallVector<Attribute> matrices;
      for (size_t k = 0; k < count; ++k) {
        for (const NodeId term : block.terms)
          inputs.push_back(polys[term][k]);
        matrices.append(matrix);
      }
      const auto step =
          builder.getAttr<MatrixAttr>(limbs(first), block.terms.size(), block.sums.size());
      auto batch = BatchOp::create(builder, program.location(first),
                                   SmallVector<Type>(count * block.sums.size(), polyType(first)),
                                   step, count, inputs, builder.getArrayAttr(matrices));
      for (const auto [index, result] : llvm::enumerate(batch.getOutputs()))
        denseParts[alike[block.sums[index % block.sums.size()]]].push_back(result);
    }
  }

  Polys combine(NodeId node) {
    if (const auto alike = sumsByShape.extract(shapeOf(node)))
      multiplyDenseBlocks(alike.mapped());
    PolyTerms terms;
    std::map<NodeId, Integer> weights = weightsOf(node, false);
    if (const auto dense = denseParts.extract(node))
      for (const auto [k, poly] : llvm::enumerate(dense.mapped()))
        terms[k].push_back(poly);
    else
      weights.merge(weightsOf(node, true));
    // All terms are scaled or none is, so that sums of one length share a kernel.
    const bool isPlain = llvm::all_of(weights, [](const auto &term) { return term.second == 1; });
    for (const auto &[term, weight] : weights)
      for (const auto [k, poly] : llvm::enumerate(polys[term]))
        terms[k].push_back(isPlain ? poly : scale(node, poly, weight, limbs(node)));
    if (graph.nodes[node].isProductForm && terms[2].size() > kMaxProducts)
      for (SmallVector<Value> &list : terms) {
        list = partialSums(node, list, kMaxProducts);
        for (const Value part : list)
          part.getDefiningOp()->setAttr(kPartAttrName, builder.getUnitAttr());
      }
    for (SmallVector<Value> &list : terms)
      while (list.size() > kMaxTerms)
        list = partialSums(node, list, kMaxTerms);
    if (const Number &constant = numbers.facts[node].sum.constant; constant != 0) {
      const Integer weight =
          scheme.weight(constant, {.isPlaintext = true}, analysis[node], modulus(node));
      terms[0].push_back(ConstantOp::create(
          builder, program.location(node),
          withForm(node, graph.nodes[node].isProductForm ? Form::Ntt : Form::Coefficients),
          toAttribute(builder.getContext(), Number(weight))));
    }
    return sums(node, terms);
  }

  SmallVector<Value> partialSums(NodeId node, ArrayRef<Value> terms, size_t length) {
    SmallVector<Value> parts;
    for (size_t first = 0; first < terms.size(); first += length)
      parts.push_back(AddOp::create(builder, program.location(node), polyType(node),
                                    terms.drop_front(first).take_front(length)));
    return parts;
  }

  /// Two results for each of `keys`, which have one shape.
  ValueRange rotate(NodeId node, const Polys &input, ArrayRef<int32_t> keys) {
    const auto step = builder.getAttr<RotateAttr>(
        limbs(node), parameters.keys[keys[0]].basis.special, builder.getDenseI32ArrayAttr(keys));
    return BatchOp::create(builder, program.location(node),
                           SmallVector<Type>(2 * keys.size(), polyType(node)), step, 1, input,
                           nullptr)
        .getOutputs();
  }
  [[nodiscard]] int32_t keyOf(uint32_t galois) const {
    return static_cast<int32_t>(parameters.findKey(galois).value_or(0));
  }

  /// Lowers the other rotations of the same value too, as far as they can share its digits.
  Polys rotateHoisted(NodeId node) {
    const NodeId operand = graph.operands(node)[0];
    auto keyFor = [&](NodeId rotation) {
      return keyOf(automorphisms(numbers, parameters, rotation)[0]);
    };
    const KeyShape &own = parameters.keys[keyFor(node)];
    SmallVector<NodeId> group;
    for (const NodeId other : rotationsOf[operand])
      if (const KeyShape &key = parameters.keys[keyFor(other)];
          polys[other].empty() && group.size() < kMaxHoisted && key.basis == own.basis &&
          key.digitLimbs == own.digitLimbs)
        group.push_back(other);
    const ValueRange results = rotate(node, polys[operand], llvm::map_to_vector(group, keyFor));
    for (const auto [index, rotation] : llvm::enumerate(group))
      polys[rotation] = {results[2 * index], results[2 * index + 1]};
    return polys[node];
  }

  Polys addConjugate(NodeId node) {
    const NodeId operand = graph.operands(node)[0];
    const Estimate raised{.factor = analysis[node].factor / 2};
    const Polys own =
        scaleAll(node, polys[operand],
                 scheme.weight(1, analysis[operand], raised, modulus(operand)), limbs(node));
    const ValueRange conjugate = rotate(node, own, keyOf(swapElement(parameters.ring)));
    return sums(node, {{{own[0], conjugate[0]}, {own[1], conjugate[1]}, {}}});
  }

  /// Lowers the other bootstrap of its pair too.
  Polys bootstrapPair(NodeId node) {
    const std::vector<NodeId> &group = bootstrapGroups.at(node);
    const std::vector<bootstrap::Stage> &stages = bootstrapPlan->stages;
    SmallVector<Value> values;
    for (const NodeId each : group) {
      const NodeId operand = graph.operands(each)[0];
      const Estimate raised{.factor =
                                analysis.bootstrapScales.operandFactor(analysis[each].factor)};
      llvm::append_range(values,
                         scaleAll(each, polys[operand],
                                  scheme.weight(1, analysis[operand], raised, modulus(operand)),
                                  stages.front().limbs));
    }
    for (const auto [index, stage] : llvm::enumerate(stages)) {
      const uint32_t outputs = stage.kind == bootstrap::Stage::Kind::EvalMod ? group.size() : 1;
      const auto [own, shared] = bootstrap::scratchOf(parameters, *bootstrapPlan, stage);
      const bootstrap::Work work = bootstrap::countWork(parameters, *bootstrapPlan, stage, outputs);
      const auto step = builder.getAttr<CkksBootstrapAttr>(
          static_cast<BootstrapKind>(stage.kind), index, stage.limbs, stage.kept, values.size() / 2,
          outputs, stage.firstKey, stage.keys, outputs * (own + shared), work.transforms,
          work.moves, work.kernels);
      const Type type = builder.getType<PolyType>(Form::Coefficients, stage.kept);
      values = BatchOp::create(builder, program.location(node),
                               SmallVector<Type>(2 * outputs, type), step, 1, values, nullptr)
                   .getOutputs();
    }
    for (const auto [index, each] : llvm::enumerate(group))
      polys[each] = {values[2 * index], values[2 * index + 1]};
    return polys[node];
  }

  Polys addRotations(NodeId node, const Polys &input, ArrayRef<uint32_t> galois) {
    const auto keys = llvm::map_to_vector(galois, [&](uint32_t each) { return keyOf(each); });
    const KeyShape &key = parameters.keys[keys[0]];
    const auto step =
        builder.getAttr<AddRotationsAttr>(limbs(node), key.basis.special, key.digits(limbs(node)),
                                          builder.getDenseI32ArrayAttr(keys));
    const ValueRange results =
        BatchOp::create(builder, program.location(node), SmallVector<Type>(2, polyType(node)), step,
                        1, input, nullptr)
            .getOutputs();
    return {results[0], results[1]};
  }

  Polys sumSlots(NodeId node) {
    Polys total = polys[graph.operands(node)[0]];
    if (graph.kind(node) == Node::RowSum)
      total = eachPoly(builder.getAttr<AccumulateAttr>(limbs(node)), node, total, polyType(node));
    for (const std::vector<SummingStep> &run : planSlotSum(parameters, numbers.summedLanes(node))) {
      const Polys first = total;
      for (const auto &[galois, addsFirst] : run) {
        if (galois.size() > 1) {
          total = addRotations(node, total, galois);
          continue;
        }
        const ValueRange turned = rotate(node, total, keyOf(galois.front()));
        const Polys &other = addsFirst ? first : total;
        total = sums(node, {{{other[0], turned[0]}, {other[1], turned[1]}, {}}});
      }
    }
    return total;
  }

  /// Lowers the other tables of the same value too, which share its extraction.
  Polys lookUp(NodeId node) {
    const NodeId operand = lookedUp.at(node);
    SmallVector<int32_t> luts;
    SmallVector<NodeId> group;
    for (const auto &[other, itsOperand] : lookedUp)
      if (itsOperand == operand && limbs(other) == limbs(node)) {
        group.push_back(other);
        llvm::append_range(luts, program.lookupOf(other).getTable());
      }
    const auto keys = llvm::map_to_vector(automorphisms(numbers, parameters, node),
                                          [&](uint32_t galois) { return keyOf(galois); });
    const auto step = builder.getAttr<LookupAttr>(
        limbs(operand), limbs(node), parameters.keys[keys[0]].basis.special,
        builder.getDenseI32ArrayAttr(keys),
        builder.getF64FloatAttr(analysis[operand].factor.get_d()), group.size(),
        builder.getDenseI32ArrayAttr(luts));
    const ValueRange results = BatchOp::create(builder, program.location(node),
                                               SmallVector<Type>(2 * group.size(), polyType(node)),
                                               step, 1, polys[operand], nullptr)
                                   .getOutputs();
    for (const auto [index, repack] : llvm::enumerate(group))
      polys[repack] = {results[2 * index], results[2 * index + 1]};
    return polys[node];
  }

  Polys transform(NodeId node) {
    const NodeId operand = graph.operands(node)[0];
    if (auto constant = program.values[operand].getDefiningOp<fhe::ConstantOp>())
      return SourceOp::create(builder, program.location(node), TypeRange(polyType(node)),
                              Role::Constant, APFloat(log2Noise(node)), factor(node),
                              constant.getLanes())
          .getPolys();
    if (limbs(node) == limbs(operand))
      return Lowering::lower(node);
    const Polys extended = eachPoly(builder.getAttr<ExtendAttr>(limbs(operand), limbs(node)), node,
                                    polys[operand], withForm(node, Form::Coefficients));
    return eachPoly(builder.getAttr<ToNttAttr>(limbs(node)), node, extended, polyType(node));
  }

  Polys finishProduct(NodeId node) {
    const NodeId operand = graph.operands(node)[0];
    if (!widensProducts(parameters.scheme))
      return Lowering::lower(node);
    Polys narrow = eachPoly(builder.getAttr<ScaleDownAttr>(limbs(operand), limbs(node)), node,
                            polys[operand], polyType(node));
    return graph.kind(node) == Node::Relinearize ? relinearize(node, narrow, node) : narrow;
  }

  Polys lower(NodeId node) override {
    switch (graph.kind(node)) {
    case Node::Constant:
      return {};
    case Node::Combine:
      return combine(node);
    case Node::Mul:
      return multiply(node);
    case Node::Rotate:
      return rotateHoisted(node);
    case Node::RowSum:
    case Node::SlotSum:
      return sumSlots(node);
    case Node::RealPart:
      return addConjugate(node);
    case Node::Bootstrap:
      return bootstrapPair(node);
    case Node::Repack:
      return lookUp(node);
    case Node::ToNtt:
      return transform(node);
    case Node::Relinearize:
    case Node::ToCoefficients:
      return finishProduct(node);
    default:
      return Lowering::lower(node);
    }
  }

  const NumberGraph &numbers;
  const Parameters &parameters;
  const NumberAnalysis &analysis;
  const NumberScheme &scheme;
  std::map<uint32_t, uint32_t> wideLimbs;
  std::vector<uint64_t> layers; ///< The longest path to each node.
  std::map<NodeId, std::vector<NodeId>> rotationsOf;
  std::map<NodeId, NodeId> lookedUp; ///< By each repacking.
  std::map<NodeId, std::vector<NodeId>> bootstrapGroups;
  std::optional<bootstrap::Plan> bootstrapPlan;
  std::map<SumShape, std::vector<NodeId>> sumsByShape;
  std::map<NodeId, Polys> denseParts; ///< For each sum in a matrix, all its terms that fit one.
};

} // namespace

LogicalResult lowerNumbers(ModuleOp module, const fhe::Program &program, bool mergeSwitches,
                           Block *target) {
  const FailureOr<NumberGraph> numbers = fhe::readNumbers(module, program);
  if (failed(numbers))
    return failure();
  const fhe::ParametersAttr attribute = fhe::getParametersAttr(module);
  const Parameters parameters = fhe::toParameters(attribute);
  NumberAnalysis analysis(
      *numbers, parameters,
      tailFor(logTailEvents(*numbers, parameters, fhe::getCheckedAttr(module).getFailureRows()),
              kLog2FailureLimit));
  fhe::analyzeNumbers(program, *numbers, parameters, analysis);
  NumberLowering(program, *numbers, parameters, analysis, mergeSwitches)
      .run(target, program.main->getLoc());
  return success();
}

} // namespace ringsmith::exec
