#include "passes/Select/Advice.h"

#include "dialects/Circuit/Ports.h"
#include "passes/Select/Passes.h"
#include "passes/Select/Predictor.h"
#include "runtime/common/netlist/Evaluate.h"
#include "runtime/common/netlist/NumberText.h"

using namespace mlir;

namespace ringsmith {
namespace {

/// No advice is a greater share of a range's width.
constexpr double kLoosestShare = 0.25;
constexpr size_t kMostRestored = 4;

/// The most doublings that a precision can take.
int countDoublings(const Port &port) {
  const NumberType type = port.number.value_or(NumberType());
  const double room =
      type.precision > 0
          ? toDouble((type.range.high - type.range.low) / type.precision) * kLoosestShare
          : 0;
  return room > 1 ? std::ilogb(room) : 0;
}

std::vector<Port> loosen(std::vector<Port> outputs, int doublings) {
  for (Port &port : outputs)
    if (const int own = std::min(doublings, countDoublings(port)); own > 0)
      port.number.value().precision =
          roundToDigits(port.number.value().precision << own, 1, Rounding::Up);
  return outputs;
}

bool compilesWith(ModuleOp flat, const Target &target, const std::vector<Port> &outputs) {
  Predictor::Copy copy = flat.clone();
  circuit::setPorts(*copy, circuit::getInputPorts(flat), outputs);
  return succeeded(runQuietly(*copy,
                              [&](OpPassManager &passes) {
                                passes.addPass(createCircuitChooseTables(
                                    optionsFor<CircuitChooseTablesOptions>(target)));
                              })) &&
         std::isfinite(Predictor(target).estimateNumbers(std::move(copy)));
}

std::string findLooser(ModuleOp flat, const Target &target) {
  const std::vector<Port> asked = circuit::getOutputPorts(flat);
  int fits = 0;
  for (const Port &port : asked)
    fits = std::max(fits, countDoublings(port));
  if (fits == 0 || !compilesWith(flat, target, loosen(asked, fits)))
    return "";
  for (int fails = 0; fits - fails > 1;) {
    const int middle = (fails + fits) / 2;
    (compilesWith(flat, target, loosen(asked, middle)) ? fits : fails) = middle;
  }

  std::vector<Port> advised = loosen(asked, fits);
  std::string changes;
  for (size_t port = 0; port < asked.size(); ++port) {
    std::vector<Port> restored = advised;
    restored[port] = asked[port];
    if (restored != advised && restored != asked && asked.size() <= kMostRestored &&
        compilesWith(flat, target, restored))
      advised = std::move(restored);
    if (advised[port] != asked[port])
      changes += (changes.empty() ? "'" : " and '") + asked[port].name + "' can be within " +
                 describe(advised[port].number.value().precision);
  }
  return changes + ", or ";
}

} // namespace

std::string advisePrecisions(ModuleOp flat, const Target &target) {
  return "; " + findLooser(flat, target) +
         (flat->hasAttr(circuit::kSamplesAttrName)
              ? "narrow the ranges, or widen any gap"
              : "narrow the ranges, as 'assume' and --calibrate do, or widen any gap");
}

} // namespace ringsmith
