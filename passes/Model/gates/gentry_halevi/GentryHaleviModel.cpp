#include "passes/Model/gates/gentry_halevi/GentryHaleviModel.h"

#include "passes/Model/gates/gentry_halevi/Recrypts.h"
#include "runtime/common/params/Security.h"

#include <cmath>

namespace ringsmith::gates {
namespace {

/// Without a recrypt nothing can fail, but a report needs a number.
constexpr double kLeastLog2Failure = -256;
/// Estimated from launches and memory traffic, not measured. They only rank this scheme's programs.
constexpr double kSumMicroseconds = 20;
constexpr double kProductMicroseconds = 200;
constexpr double kRecryptMicroseconds = 20'000;

class GentryHaleviModel final : public GateModel {
public:
  explicit GentryHaleviModel(const gentry_halevi::Set &set) : set(set), model(set) {}

  [[nodiscard]] std::vector<GateProgram> map(const Netlist &netlist, uint64_t /*rows*/,
                                             const Folding &folding) const override {
    std::vector<GateProgram> programs;
    for (const Eagerness eagerness : folding.isOn ? std::vector{Eagerness::Never, Eagerness::Shared}
                                                  : std::vector{Eagerness::Always})
      if (GateProgram program = placeRecrypts(netlist, model, eagerness);
          analyze(program, kMostRows).log2Failure <= kLog2FailureLimit)
        programs.push_back(std::move(program));
    return programs;
  }

  [[nodiscard]] std::string findFault(const Gate &gate) const override {
    return gate.kind == Gate::Kind::Bootstrap ? "Gentry-Halevi has no tables; it recrypts instead"
                                              : "";
  }

  [[nodiscard]] Noise analyze(const GateProgram &program, uint64_t rows) const override {
    const double recrypts = static_cast<double>(rows) * static_cast<double>(program.refreshes());
    Noise noise{
        std::clamp(std::log2(recrypts) + set.log2RecryptFailure(), kLeastLog2Failure, 0.0), 0, {}};
    std::vector<double> sizes(program.sources, model.source);
    bool overflows = false;
    const auto limit = [&](Wire wire, double most) {
      if (!overflows && sizes[wire] > most) {
        overflows = true;
        noise.log2Failure = 0;
        noise.weakest = wire;
      }
    };
    for (const Gate &gate : program.gates) {
      sizes.push_back(model.of(gate, sizes));
      limit(gate.firstResult, model.mostToRecrypt);
    }
    for (const Wire output : program.outputs)
      limit(output, model.mostToDecrypt);
    for (const double size : sizes)
      noise.log2Bounds.push_back(std::log2(size / model.radius));
    return noise;
  }

  [[nodiscard]] double launchMicroseconds(Gate::Kind kind, uint64_t count) const override {
    const double cheap = kind == Gate::Kind::And ? kProductMicroseconds : kSumMicroseconds;
    return static_cast<double>(count) *
           (kind == Gate::Kind::Recrypt ? kRecryptMicroseconds : cheap);
  }

  [[nodiscard]] uint32_t wave() const override { return 1; }

private:
  const gentry_halevi::Set &set;
  Sizes model;
};

} // namespace

std::unique_ptr<GateModel> makeGentryHaleviModel(const gentry_halevi::Set &set) {
  return std::make_unique<GentryHaleviModel>(set);
}

} // namespace ringsmith::gates
