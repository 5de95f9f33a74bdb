#include "test/runtime/support/NumberProgram.h"

#include "runtime/common/params/Primes.h"
#include "runtime/ring/Modular.h"
#include "test/runtime/support/TestProgram.h"

namespace ringsmith::testing {
namespace {

constexpr uint32_t kLimbs = 4;
constexpr uint32_t kWide = 10;
constexpr uint32_t kSpecial = 2;
constexpr uint32_t kLanes = 256;
constexpr uint32_t kLaneStride = 4;
constexpr Word kPlain = 65537;
constexpr double kInputScale = 0x1p40;
constexpr double kWeightScale = 0x1p30;
constexpr std::array kWeights = {2, -3, 5};

enum Key : uint32_t { Relinearization, LaneRotations, RowRotations = 3, Swap = 6 };
enum Kernel : uint32_t { Square, Weigh, Add };

/// Rows: c0, c1, the three results, and then a factor.
void squareKernel(Word *limb, const uint32_t *row, uint64_t unit, Word prime, Word inverse,
                  uint64_t begin, uint64_t end, uint64_t) {
  for (uint64_t i = begin; i < end; ++i) {
    auto in = [&](size_t k) { return uint64_t{limb[row[k] * unit + i]}; };
    const std::array products = {in(0) * in(0), 2 * in(0) * in(1), in(1) * in(1)};
    for (size_t k = 0; k < products.size(); ++k)
      limb[row[2 + k] * unit + i] =
          mulModSlow(montgomeryReduce(products[k], {prime, inverse}), row[5], prime);
  }
}

/// The last is the first times the sum of the other two.
void weighKernel(Word *limb, const uint32_t *row, uint64_t unit, Word prime, Word inverse,
                 uint64_t begin, uint64_t end, uint64_t) {
  for (uint64_t i = begin; i < end; ++i) {
    auto in = [&](size_t k) { return uint64_t{limb[row[k] * unit + i]}; };
    limb[row[3] * unit + i] = montgomeryReduce(in(0) * (in(1) + in(2)), {prime, inverse});
  }
}

void sumKernel(Word *limb, const uint32_t *row, uint64_t unit, Word prime, Word, uint64_t begin,
               uint64_t end, uint64_t) {
  for (uint64_t i = begin; i < end; ++i)
    limb[row[2] * unit + i] = addMod(limb[row[0] * unit + i], limb[row[1] * unit + i], prime);
}

constexpr std::array<RsCpuKernel, 3 * RS_CPU_VARIANTS> kKernels = {
    squareKernel, squareKernel, weighKernel, weighKernel, sumKernel, sumKernel};

Parameters parametersFor(SchemeKind scheme) {
  const Ring ring(1 << 12);
  const std::vector<Prime> primes = nttPrimes(ring.logRootOrder());
  const uint32_t chain = scheme == SchemeKind::Bfv ? kWide : kLimbs;
  Parameters parameters{ring,
                        {primes.rbegin() + kSpecial, primes.rbegin() + kSpecial + chain},
                        {primes.rbegin(), primes.rbegin() + kSpecial},
                        {},
                        scheme,
                        {kPlain},
                        chain - kLimbs};
  if (scheme == SchemeKind::Ckks)
    parameters.plain.clear();
  auto addKey = [&](uint32_t galois) {
    parameters.keys.push_back({{kLimbs, kSpecial}, kSpecial, galois});
  };
  addKey(0);
  for (const uint32_t steps : {kLaneStride, 2 * kLaneStride, 1U, 2U, 3U})
    addKey(rotationElement(ring, steps));
  addKey(swapElement(ring));
  return parameters;
}

/// Appends nodes, all of one kind of number.
struct FormulaWriter {
  Formula &formula;
  NumberType type;

  Formula::NodeId add(Formula::Kind kind, std::vector<Formula::NodeId> operands = {},
                      const Number &constant = 0) {
    Formula::Node &node = formula.nodes.emplace_back();
    node.kind = kind;
    node.coefficients.assign(kind == Formula::Kind::Sum ? operands.size() : 0, 1);
    node.operands = std::move(operands);
    node.constant = constant;
    node.type = type;
    formula.inputs += kind == Formula::Kind::Input ? 1 : 0;
    return formula.nodes.size() - 1;
  }
};

CiphertextPlace placeOf(std::array<uint32_t, 2> polys, uint32_t limbs, const Number &factor) {
  return {{{{polys[0], false}, {polys[1], false}}}, limbs, 20, factor};
}

} // namespace

NumberProgram::NumberProgram(Choice choice) : choice(choice) {
  manifest.parameters = parametersFor(choice.scheme);
  manifest.lanes = kLanes;
  manifest.maxRows = choice.sumsRows ? 20 : 0;
  manifest.mostBatches = manifest.maxRows;
  manifest.kernels = {{6, 1, 1}, {4, 1, 1}, {3, 1, 1}};
  describeCircuit();
  scratch = allocate(100);
  for (const KeyShape &key : manifest.parameters.keys)
    manifest.keys.push_back({allocate(key.units(manifest.parameters.ring)), false});
  const Pair x = allocatePair();
  manifest.inputs = {placeOf(x, kLimbs, choice.scheme == SchemeKind::Ckks ? kInputScale : 1)};
  if (!choice.sumsRows)
    manifest.outputs.push_back(square(x));
  manifest.outputs.push_back(dot(x));
  manifest.sanitization.addsZero = true;
  for (const CiphertextPlace &output : manifest.outputs)
    manifest.sanitization.outputs.push_back(
        {.limbs = output.limbs, .log2Noise = output.log2Noise, .factor = output.factor});
  manifest.probes = {{static_cast<uint32_t>(launches.size()), manifest.outputs.back(), false}};
  manifest.statistics.batchRows = 17;
  manifest.statistics.kernelLaunches = launches.size();
}

void NumberProgram::describeCircuit() {
  using enum Formula::Kind;
  const bool isReal = choice.scheme == SchemeKind::Ckks;
  auto type = [&](int low, int high, const Number &precision = 0) {
    return NumberType{isReal ? NumberType::Kind::Real : NumberType::Kind::Integer,
                      {low, high},
                      isReal ? precision : 0};
  };
  const Number precision(1, 100);
  manifest.inputPorts = {{"x", 1, {3}, false, type(1, 9)}, {"w", 1, {}, true, type(-2, 2)}};
  manifest.outputPorts = {{"square", 1, {3}, false, type(1, 81, precision)},
                          {"dot", 1, {}, false, type(-100, 1000, precision)}};
  if (choice.sumsRows)
    manifest.outputPorts = {{"total", 1, {}, false, type(-1000, 12000, precision)}};

  FormulaWriter clear{manifest.clearFormula, type(-2, 22)};
  const auto given = clear.add(Input);
  const auto weight =
      clear.add(Product, {clear.add(Sum, {given, clear.add(RowCount)}), clear.add(IsRow)});
  clear.formula.outputs.assign(kLanes, clear.add(Sum));
  std::fill_n(clear.formula.outputs.begin(), kWeights.size(), weight);

  FormulaWriter whole{manifest.referenceFormula, type(-1000, 12000)};
  const std::array x = {whole.add(Input), whole.add(Input), whole.add(Input)};
  const auto w = whole.add(Input);
  std::vector<Formula::NodeId> terms;
  for (size_t i = 0; i < x.size(); ++i) {
    terms.push_back(whole.add(Product, {x[i], whole.add(Sum, {w, whole.add(RowCount)},
                                                        choice.sumsRows ? 0 : kWeights[i])}));
    whole.formula.outputs.push_back(whole.add(Product, {x[i], x[i]}));
  }
  whole.formula.outputs.push_back(whole.add(Sum, terms));
  if (choice.sumsRows)
    whole.formula.outputs = {whole.add(RowSum, {whole.formula.outputs.back()})};
}

uint32_t NumberProgram::allocate(uint32_t units) {
  manifest.arenaUnits += units;
  return manifest.arenaUnits - units;
}

NumberProgram::Pair NumberProgram::allocatePair() { return {allocate(kWide), allocate(kWide)}; }

void NumberProgram::launch(const std::vector<uint32_t> &rows, const Launch &call) {
  launches.emplace_back(table.size(), call);
  table.insert(table.end(), rows.begin(), rows.end());
}

NumberProgram::Pair NumberProgram::transform(Pair from, uint32_t limbs) {
  const Pair to = allocatePair();
  launch({from[0], to[0], from[1], to[1]},
         [=](RsEvaluation *evaluation, uint32_t at) { rs_to_ntt(evaluation, at, 2, limbs); });
  return to;
}

NumberProgram::Pair NumberProgram::add(Pair lhs, Pair rhs) {
  const Pair to = allocatePair();
  launch({lhs[0], rhs[0], to[0], lhs[1], rhs[1], to[1]}, [](RsEvaluation *evaluation, uint32_t at) {
    rs_pointwise(evaluation, at, 2, kLimbs, Add);
  });
  return to;
}

NumberProgram::Pair NumberProgram::addRotations(Pair from, uint32_t firstKey, uint32_t keys) {
  std::vector<uint32_t> rows;
  std::vector<Pair> images(keys);
  for (uint32_t key = firstKey; key < firstKey + keys; ++key)
    rows.insert(rows.end(), {key, manifest.keys[key].offset});
  rows.insert(rows.end(), from.begin(), from.end());
  for (Pair &image : images) {
    image = allocatePair();
    rows.insert(rows.end(), image.begin(), image.end());
  }
  launch(rows, [keys, room = scratch](RsEvaluation *evaluation, uint32_t at) {
    rs_rotate(evaluation, at, 1, kLimbs, kSpecial, keys, room);
  });
  for (const Pair &image : images)
    from = add(from, image);
  return from;
}

CiphertextPlace NumberProgram::square(Pair x) {
  const bool isBfv = choice.scheme == SchemeKind::Bfv;
  const uint32_t limbs = isBfv ? kWide : kLimbs;
  const uint32_t room = scratch;
  const uint32_t method = choice.method;
  const uint32_t key = manifest.keys[Relinearization].offset;
  if (isBfv) {
    const Pair wide = allocatePair();
    launch({x[0], wide[0], x[1], wide[1]}, [=](RsEvaluation *evaluation, uint32_t at) {
      rs_extend(evaluation, at, 2, kLimbs, kWide, method, room);
    });
    x = wide;
  }
  x = transform(x, limbs);
  const std::array c = {allocate(limbs), allocate(limbs), allocate(limbs)};
  const Pair to = allocatePair();
  launch({x[0], x[1], c[0], c[1], c[2], isBfv ? kPlain : 1},
         [=](RsEvaluation *evaluation, uint32_t at) {
           rs_pointwise(evaluation, at, 1, limbs, Square);
         });
  if (isBfv) {
    const std::array d = {allocate(kLimbs), allocate(kLimbs), allocate(kLimbs)};
    launch({c[0], d[0], c[1], d[1], c[2], d[2]}, [=](RsEvaluation *evaluation, uint32_t at) {
      rs_scale_down(evaluation, at, 3, kWide, kLimbs, method, room);
    });
    launch({d[0], d[1], d[2], to[0], to[1]}, [=](RsEvaluation *evaluation, uint32_t at) {
      rs_relinearize_coefficients(evaluation, at, 1, kLimbs, kSpecial, Relinearization, key, room);
    });
    return placeOf(to, kLimbs, 1);
  }
  launch({c[0], c[1], c[2], to[0], to[1]}, [=](RsEvaluation *evaluation, uint32_t at) {
    rs_relinearize(evaluation, at, 1, kLimbs, kLimbs - 1, kSpecial, Relinearization, key, room);
  });
  const Word dropped = manifest.parameters.chain[kLimbs - 1];
  return placeOf(to, kLimbs - 1,
                 choice.scheme == SchemeKind::Ckks ? kInputScale * kInputScale / dropped
                                                   : inverseMod(dropped, kPlain));
}

CiphertextPlace NumberProgram::dot(Pair x) {
  const Number factor = choice.scheme == SchemeKind::Ckks  ? kWeightScale
                        : choice.scheme == SchemeKind::Bgv ? 3
                                                           : 1;
  const uint32_t plaintext = allocate(kLimbs);
  const uint32_t values = allocate(kLimbs);
  const uint32_t constant = allocate(kLimbs);
  manifest.plaintexts = {{{plaintext, false}, kLimbs, factor}};
  manifest.constants = {{{{constant, false}, kLimbs, factor}, std::vector<Number>(kLanes)}};
  if (!choice.sumsRows)
    std::ranges::copy(kWeights, manifest.constants[0].lanes.begin());

  x = transform(x, kLimbs);
  const Pair product = allocatePair();
  Pair sum = allocatePair();
  launch({plaintext, values},
         [](RsEvaluation *evaluation, uint32_t at) { rs_to_ntt(evaluation, at, 1, kLimbs); });
  launch({x[0], values, constant, product[0], x[1], values, constant, product[1]},
         [](RsEvaluation *evaluation, uint32_t at) {
           rs_pointwise(evaluation, at, 2, kLimbs, Weigh);
         });
  launch({product[0], sum[0], product[1], sum[1]},
         [room = scratch](RsEvaluation *evaluation, uint32_t at) {
           rs_to_coefficients(evaluation, at, 2, kLimbs, room);
         });
  if (choice.sumsRows) {
    for (const uint32_t poly : sum)
      launch({poly, poly}, [](RsEvaluation *evaluation, uint32_t at) {
        rs_accumulate(evaluation, at, 1, kLimbs);
      });
    manifest.passes = {{static_cast<uint32_t>(launches.size()), 2}};
    manifest.totalLimbs = {kLimbs, kLimbs};
    sum = addRotations(sum, RowRotations, kLaneStride - 1);
    if (choice.scheme != SchemeKind::Ckks)
      sum = addRotations(sum, Swap, 1);
  }
  return placeOf(addRotations(sum, LaneRotations, 2), kLimbs, factor * manifest.inputs[0].factor);
}

int NumberProgram::run(std::vector<std::string> arguments) const {
  static const NumberProgram *running = nullptr; // Generated code is a plain function.
  running = this;
  auto evaluate = [](RsEvaluation *evaluation) {
    for (const auto &[at, call] : running->launches)
      call(evaluation, at);
  };
  constexpr std::array kSchemes = {&rs_scheme_bgv_numbers, &rs_scheme_bfv, &rs_scheme_ckks};
  const std::vector<uint8_t> encoded = encodeManifest(manifest);
  return runMain({kSchemes[static_cast<size_t>(choice.scheme)], encoded.data(), encoded.size(),
                  table.data(), table.size(), nullptr, kKernels.data(), evaluate},
                 std::move(arguments));
}

} // namespace ringsmith::testing
