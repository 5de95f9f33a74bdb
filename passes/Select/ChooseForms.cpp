// Each form is built in full and handed to the predictor. The widths of the digits are too many to
// try, so from the best of a few starts each is made wider or narrower for as long as that gains.
#include "passes/Select/ChooseForms.h"

#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToFormula.h"
#include "dialects/Circuit/ToNetlist.h"
#include "passes/FHE/Adopt.h"
#include "passes/Model/gates/SecretPart.h"
#include "passes/Model/numbers/Exact.h"
#include "passes/Select/Passes.h"
#include "passes/Select/Predictor.h"
#include "runtime/common/params/Ring.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace ringsmith {
namespace {

using exact::DigitForms;
using FormKind = Forms::Kind;

/// A form that takes so many times the operations of the best so far is given up.
constexpr size_t kMostGrowth = 8;
constexpr size_t kLeastOperations = 20'000;
constexpr size_t kMostOperations = 4'000'000;
/// The search for digits ends after so many operations in all. An estimate counts as at least the
/// second.
constexpr size_t kSearchedOperations = 120'000;
constexpr size_t kEstimateOperations = 2'500;
/// Past so many steps, a function of an input is no tree of gates if it can be had from digits.
constexpr size_t kMostStepsInBits = 1 << 13;
constexpr uint32_t kMostArityBits = 5;
constexpr uint32_t kWidestStart = 4;

/// Which kinds of form the flags and a stored file leave.
struct Allowed {
  bool bits;
  bool numbers;
};

Allowed findAllowed(const Target &target, const Header *stored) {
  if (stored != nullptr) {
    const bool holdsNumbers = !stored->gates && stored->parameters.holdsNumbers();
    return {!holdsNumbers, holdsNumbers};
  }
  if (findGateScheme(target.scheme))
    return {true, false};
  // The rings of numbers are those of an even index, and the decomposition rings, which serve both.
  const bool isOfBits = target.ring % 2 == 1 && !Ring::namesDecomposition(target.ring);
  const bool isOfNumbers = llvm::isPowerOf2_32(target.ring);
  return {target.word == 32 && !isOfNumbers && computesOnBits(target.levelledScheme()),
          !isOfBits && !target.numberSchemes(false).empty()};
}

/// For each input, the stored port that stands for it, or null.
using StoredPorts = std::vector<const EncryptedPort *>;

class FormSearch {
public:
  FormSearch(const Holder &holder, MLIRContext *context, Target target, Traffic traffic,
             const Header *stored, StoredPorts given, uint32_t spareDepth)
      : holder(holder), source(holder.source), context(context), target(std::move(target)),
        traffic(traffic), stored(stored), given(std::move(given)), spareDepth(spareDepth),
        mostSteps(source.inputs.size()) {
    const exact::InputTables &tables = source.tables.value();
    for (numbers::NodeId id = 0; id < source.formula.nodes.size(); ++id)
      if (const exact::InputTables::Table &table = tables[id];
          !table.line && !table.factors.empty())
        noteSteps(table.input, table.factors.front().size());
      else if (source[id].kind == numbers::Kind::Function &&
               source[id].function == Formula::Function::Element)
        if (const exact::InputTables::Table &index = tables[source[id].operands[0]]; index.line)
          noteSteps(index.input, 2);
  }

  /// Returns whether it is the best so far.
  bool attempt(const Forms &forms) {
    if (!tried.insert(forms).second)
      return false;
    const ScopedDiagnosticHandler silence(context, [](Diagnostic &) { return success(); });
    FailureOr<Holder::Copy> copy = holder.hold(
        forms, best ? std::clamp(kMostGrowth * bestSize, kLeastOperations, kMostOperations)
                    : kMostOperations);
    if (failed(copy))
      return false;
    searched += std::max(copy->size, kEstimateOperations);
    built = built.value_or(forms);
    const Price price = estimate(forms, copy->module->clone());
    // Bytes always count between schemes, but among the forms of one only if they are scarce.
    const double byteCost = traffic.isScarce() || forms.isInBits() ? traffic.byteCost() : 0;
    if (!(price.total(byteCost) < bestPrice.total(byteCost)))
      return false;
    std::tie(best, bestPrice, bestSize) = std::tie(forms, price, copy->size);
    bestHeld = std::move(copy->module);
    return true;
  }

  void searchDigits() {
    DigitForms start{std::vector<uint32_t>(source.inputs.size(), 1)};
    for (uint32_t port = 0; port < given.size(); ++port)
      if (given[port] != nullptr && given[port]->port.form)
        start.keptPorts.push_back(port);
    for (size_t port = 0; port < source.outputs.size(); ++port)
      maySplit |= exact::maySplit(source, port);
    hasTournament = llvm::any_of(source.formula.nodes, numbers::comparesRows);
    start.splitsOutputs = maySplit && hasTournament;
    for (uint32_t bits = 1; bits <= kWidestStart && mayGoOn(); ++bits) {
      // A table of n steps wants digits of at least sqrt(n) values.
      for (size_t port = 0; port < source.inputs.size(); ++port)
        start.digitBits[port] = roundWidth(
            port, std::max(bits, bitWidth(mostSteps[port]) / 2 + (mostSteps[port] > 1024 ? 1 : 0)));
      start.arityBits = hasTournament ? bits + 1 : start.arityBits;
      attempt({FormKind::Digits, start});
    }
    while (best && best->kind == FormKind::Digits && improve(best->digits)) {
    }
  }

  [[nodiscard]] bool hasLargeTable() const {
    return std::ranges::max(mostSteps) > kMostStepsInBits;
  }

  /// The best, or else the first that could hold the circuit.
  std::optional<ChosenForms> takeChoice() {
    if (best)
      return ChosenForms{*best, std::move(bestHeld)};
    return built ? std::optional(ChosenForms{*built}) : std::nullopt;
  }

  std::optional<Forms> best;
  std::optional<Forms> built; ///< The first that could hold the circuit.

private:
  [[nodiscard]] bool mayGoOn() const { return searched + bestSize < kSearchedOperations; }

  void noteSteps(numbers::NodeId input, size_t steps) {
    size_t &most = mostSteps[source.portOf[input]];
    most = std::max(most, steps);
  }

  /// The widths of a digit that are worth trying for a port, rising.
  [[nodiscard]] std::vector<uint32_t> findWidths(size_t index) const {
    const Port &port = source.inputs[index];
    if (index < given.size() && given[index] != nullptr && given[index]->port.form)
      return {given[index]->port.form->digitBits};
    if (port.isPublic || !source.needsDigits[index])
      return {1};
    std::vector<uint32_t> widths{1};
    const auto bits = static_cast<uint32_t>(PortForm::of(port.number.value(), 1).parts());
    for (uint32_t digits = bits; digits > 0 && mostSteps[index] != 0; --digits)
      if (const uint32_t width = llvm::divideCeil(bits, digits);
          width != widths.back() && width <= PortForm::kMostDigitBits)
        widths.push_back(width);
    return widths;
  }

  [[nodiscard]] uint32_t roundWidth(size_t port, uint32_t least) const {
    const std::vector<uint32_t> widths = findWidths(port);
    const auto found = llvm::lower_bound(widths, least);
    return found != widths.end() ? *found : widths.back();
  }

  bool improve(const DigitForms &from) {
    std::vector<DigitForms> neighbours;
    if (maySplit)
      neighbours.emplace_back(from).splitsOutputs = !from.splitsOutputs;
    for (const int step : {-1, 1}) {
      if (const uint32_t bits = from.arityBits + step;
          hasTournament && bits >= 1 && bits <= kMostArityBits)
        neighbours.emplace_back(from).arityBits = bits;
      for (size_t port = 0; port < source.inputs.size(); ++port) {
        const std::vector<uint32_t> widths = findWidths(port);
        if (const size_t next = llvm::find(widths, from.digitBits[port]) - widths.begin() + step;
            next < widths.size())
          neighbours.emplace_back(from).digitBits[port] = widths[next];
      }
    }
    return llvm::any_of(neighbours, [&](const DigitForms &digits) {
      return mayGoOn() && attempt({FormKind::Digits, digits});
    });
  }

  [[nodiscard]] Price estimate(const Forms &forms, Predictor::Copy copy) const {
    if (stored != nullptr)
      fhe::adoptParameters(*copy, *stored);
    if (spareDepth != 0)
      fhe::setSpareDepth(*copy, spareDepth);
    if (forms.isInBits())
      return estimateBits(forms, std::move(copy));
    if (source.computesReals() && failed(runQuietly(*copy, [&](OpPassManager &passes) {
          passes.addPass(createCircuitChooseTables(optionsFor<CircuitChooseTablesOptions>(target)));
        })))
      return {};
    return Predictor(target, traffic.isScarce() ? traffic.byteCost() : 0)
        .priceNumbers(std::move(copy));
  }

  [[nodiscard]] Price estimateBits(const Forms &forms, Predictor::Copy copy) const {
    const Netlist netlist = circuit::toNetlist(*copy).value();
    const uint32_t depth = gates::andDepth(netlist);
    Target own = target;
    CandidateSchemes candidates = findCandidates(own, traffic.isScarce() ? UINT32_MAX : depth);
    if (source.formula.maxRows != 0) {
      candidates = {false, findCandidates(own, UINT32_MAX).gates};
      aimAtFold(*copy, own);
    }
    const Predictor predictor(own);
    Price price;
    if (candidates.levelled && forms.kind == FormKind::Bits && depth < Parameters::kMaxLimbs)
      price = predictor.price(copy->clone());
    if (candidates.gates)
      price = std::ranges::min(price, predictor.priceGates(netlist, *copy), {},
                               [&](Price each) { return each.total(traffic.byteCost()); });
    return price;
  }

  const Holder &holder;
  const exact::Source &source;
  MLIRContext *context;
  Target target;
  Traffic traffic;
  const Header *stored;
  StoredPorts given; ///< Empty if no file is stored.
  uint32_t spareDepth;
  std::vector<size_t> mostSteps; ///< For each port, of any function of it. 0 if it has none.
  bool maySplit = false;
  bool hasTournament = false;
  std::set<Forms> tried;
  size_t searched = 0;
  Price bestPrice;
  size_t bestSize = 0;
  Predictor::Copy bestHeld;
};

void searchAll(FormSearch &search, const exact::Source &source, Allowed allowed) {
  if (allowed.numbers && source.computesReals())
    search.attempt({FormKind::Reals});
  if (allowed.numbers)
    search.searchDigits();
  if (allowed.bits && !source.computesReals() && !(search.best && search.hasLargeTable())) {
    search.attempt({FormKind::Bits});
    search.attempt({FormKind::RippleBits});
  }
}

/// The first port whose digits are needed, though the stored file has its words.
const Port *findWordsOnly(const exact::Source &source, const StoredPorts &stored) {
  for (const auto [index, given] : llvm::enumerate(stored))
    if (given != nullptr && source.needsDigits[index] && given->port.number && !given->port.form)
      return &source.inputs[index];
  return nullptr;
}

/// Whether any input is stored as digits. Fails if those are not the digits of its range.
FailureOr<bool> checkStoredForms(ModuleOp module, ArrayRef<Port> inputs,
                                 const StoredPorts &stored) {
  bool hasDigits = false;
  for (const auto [input, given] : llvm::zip(inputs, stored)) {
    if (given == nullptr || !given->port.form)
      continue;
    const PortForm &form = given->port.form.value();
    const PortForm own = PortForm::of(input.number.value(), form.digitBits, form.hasWord);
    if (own.base != form.base || own.parts() != form.parts())
      return LogicalResult(emitError(module.getLoc())
                           << "the port '" << input.name << "' is stored as the digits of "
                           << describe(form.value, given->port.notation)
                           << "; declare it with that range");
    hasDigits = true;
  }
  return hasDigits;
}

} // namespace

void aimAtFold(ModuleOp folding, Target &target) {
  target.scheme = schemeName(target.gateScheme());
  target.batch = std::min(target.batch, circuit::getMaxRows(folding));
}

FailureOr<std::optional<ChosenForms>> chooseForms(ModuleOp module, const Target &target,
                                                  Traffic traffic, const Header *stored,
                                                  uint32_t spareDepth) {
  FailureOr<FlatNumbers> flat = readFlatNumbers(module);
  if (failed(flat))
    return failure();
  const Allowed allowed = findAllowed(target, stored);
  const std::vector<Port> inputs = circuit::getInputPorts(module);
  const StoredPorts given = stored != nullptr ? fhe::pairPorts(inputs, *stored) : StoredPorts();
  const FailureOr<bool> hasDigits = checkStoredForms(module, inputs, given);
  if (failed(hasDigits))
    return failure();
  const bool compares = *hasDigits || numbers::comparesSecrets(flat->formula, flat->secretInputs);
  // Sums and products are far faster as words, but their bits may take fewer bytes.
  const bool weighsBits = !compares && allowed.numbers && traffic.isScarce() && stored == nullptr;
  if (!compares && ((allowed.numbers && !weighsBits) || !allowed.bits))
    return std::optional<ChosenForms>();
  const Holder holder(module, std::move(*flat));
  const exact::Source &source = holder.source;
  if (!compares && source.computesReals())
    return std::optional<ChosenForms>();

  FormSearch search(holder, module.getContext(), target, traffic, stored, given, spareDepth);
  if (stored != nullptr) {
    // Files of format 1, which record no strength, know no digits.
    const Port *wordsOnly = findWordsOnly(source, given);
    if ((wordsOnly != nullptr || !stored->promisedBits) && allowed.numbers &&
        source.computesReals())
      search.attempt({FormKind::Reals});
    if (search.best || (wordsOnly != nullptr && search.built))
      return search.takeChoice();
    if (wordsOnly != nullptr)
      return LogicalResult(emitError(module.getLoc())
                           << "the port '" << wordsOnly->name
                           << "' is stored as whole numbers, and "
                           << "this circuit needs their digits; give --parameters-from a key "
                              "instead, and encrypt with the new program");
    // A key does not say which forms it was made for, so the search that chose them is repeated.
    FormSearch own(holder, module.getContext(), target, traffic, nullptr, {}, spareDepth);
    if (stored->ports.empty())
      searchAll(own, source, allowed);
    if (own.best && search.attempt(*own.best))
      return search.takeChoice();
  }
  searchAll(search, source, allowed);
  if (weighsBits && !(search.best && search.best->isInBits()))
    return std::optional<ChosenForms>();
  if (search.best || search.built)
    return search.takeChoice();
  return std::optional(
      ChosenForms{{allowed.numbers || source.computesReals() ? FormKind::Digits : FormKind::Bits}});
}

} // namespace ringsmith
