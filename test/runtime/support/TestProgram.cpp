#include "test/runtime/support/TestProgram.h"

#include "runtime/common/params/Primes.h"
#include "runtime/ring/Modular.h"

namespace ringsmith::testing {
namespace {

constexpr uint32_t kLimbs = 3;
constexpr uint32_t kKept = 2;

/// Each value has a slot of this many units, enough for NTT form.
constexpr uint32_t kSlot = 2 * kLimbs;
// clang-format off
enum Offset : uint32_t {
  A0 = 0 * kSlot, A1 = 1 * kSlot, B0 = 2 * kSlot, B1 = 3 * kSlot, C0 = 4 * kSlot, C1 = 5 * kSlot,
  Mask = 6 * kSlot, NttA0 = 7 * kSlot, NttA1 = 8 * kSlot, NttB0 = 9 * kSlot, NttB1 = 10 * kSlot,
  NttMask = 11 * kSlot, T0 = 12 * kSlot, T1 = 13 * kSlot, T2 = 14 * kSlot, U0 = 15 * kSlot,
  U1 = 16 * kSlot, Y0 = 17 * kSlot, Y1 = 18 * kSlot, Key = 19 * kSlot, Scratch = Key + 40,
  ArenaEnd = Scratch + 40,
  HostC0 = 0, HostC1 = kSlot, HostKey = 2 * kSlot, HostEnd = HostKey + 40,
};

enum Row : uint32_t {
  Fill = 0, ToNtt = 9, Products = 19, Relinearize = 29, Switch = 34, Sum = 38, Masked = 44, Spill = 48,
};
constexpr std::array<uint32_t, 54> kTable = {
    C0, HostC0, kLimbs, C1, HostC1, kLimbs, Key, HostKey, 40,
    A0, NttA0, A1, NttA1, B0, NttB0, B1, NttB1, Mask, NttMask,
    NttA0, NttA1, NttB0, NttB1, NttMask, T0, T1, T2, U0, U1,
    T0, T1, T2, A0, A1,
    C0, B0, C1, B1,
    A0, B0, Y0, A1, B1, Y1,
    U0, C0, U1, C1,
    C0, HostC0, kLimbs, C1, HostC1, kLimbs,
};
// clang-format on

void products(Word *limb, const uint32_t *row, uint64_t unit, Word prime, Word inverse,
              uint64_t begin, uint64_t end, uint64_t /*limbIndex*/) {
  for (uint64_t i = begin; i < end; ++i) {
    auto in = [&](size_t k) { return uint64_t{limb[row[k] * unit + i]}; };
    const std::array sums = {in(0) * in(2), in(0) * in(3) + in(1) * in(2), in(1) * in(3),
                             in(0) * in(4), in(1) * in(4)};
    for (size_t k = 0; k < sums.size(); ++k)
      limb[row[5 + k] * unit + i] = montgomeryReduce(sums[k], {prime, inverse});
  }
}

void sum(Word *limb, const uint32_t *row, uint64_t unit, Word prime, Word, uint64_t begin,
         uint64_t end, uint64_t /*limbIndex*/) {
  for (uint64_t i = begin; i < end; ++i)
    limb[row[2] * unit + i] = addMod(limb[row[0] * unit + i], limb[row[1] * unit + i], prime);
}

constexpr std::array<RsCpuKernel, 2 * RS_CPU_VARIANTS> kKernels = {products, products, sum, sum};

void evaluate(RsEvaluation *evaluation) {
  rs_fill(evaluation, Fill, 3);
  rs_to_ntt(evaluation, ToNtt, 5, kLimbs);
  rs_pointwise(evaluation, Products, 1, kLimbs, 0);
  rs_relinearize(evaluation, Relinearize, 1, kLimbs, kKept, 2, 0, Key, Scratch);
  rs_mod_switch(evaluation, Switch, 2, kLimbs, kKept);
  rs_pointwise(evaluation, Sum, 2, kKept, 1);
  rs_to_coefficients(evaluation, Masked, 2, kLimbs, Scratch);
  rs_spill(evaluation, Spill, 2);
}

CiphertextPlace place(uint32_t first, uint32_t second, uint32_t limbs, bool onHost = false) {
  return {{{{first, onHost}, {second, onHost}}}, limbs, 40};
}

Netlist referenceNetlist() {
  using enum Netlist::Kind;
  Netlist netlist{.inputs = 5, .gates = {}, .outputs = {}};
  const Netlist::Literal product = netlist.addGate(And, Netlist::input(0), Netlist::input(2));
  netlist.outputs = {netlist.addGate(Xor, product, Netlist::input(1)),
                     netlist.addGate(And, Netlist::input(0), Netlist::input(4) ^ 1)};
  return netlist;
}

} // namespace

Parameters TestProgram::parametersFor(uint32_t m) {
  const Ring ring(m);
  const std::vector<Prime> primes = nttPrimes(ring.logNttSize());
  return {ring,
          {primes.end() - kLimbs, primes.end()},
          {primes.end() - kLimbs - 2, primes.end() - kLimbs},
          {{{kLimbs, 2}, 2}}};
}

TestProgram::TestProgram(const Parameters &parameters) {
  manifest.parameters = parameters;
  manifest.inputPorts = {{"a", 2, {}, false}, {"b", 2, {}, false}, {"p", 1, {}, true}};
  manifest.outputPorts = {{"y", 2, {}, false}};
  manifest.reference = referenceNetlist();
  manifest.clear = {1, {}, {Netlist::input(0) ^ 1}};
  manifest.arenaUnits = ArenaEnd;
  manifest.hostUnits = HostEnd;
  manifest.inputs = {
      place(A0, A1, kLimbs), place(HostC0, HostC1, kLimbs, true), place(B0, B1, kLimbs), {}};
  manifest.plaintexts = {{{Mask, false}, kLimbs}};
  manifest.outputs = {place(Y0, Y1, kKept), place(HostC0, HostC1, kLimbs, true)};
  manifest.sanitization = {
      .addsZero = true,
      .hidesSlots = true,
      .outputs = {{.limbs = kKept, .log2Noise = 40}, {.limbs = kLimbs, .log2Noise = 40}}};
  manifest.keys = {{HostKey, true}};
  manifest.kernels = {{10, 2, 1}, {3, 1, 1}};
  manifest.probes = {{0, manifest.inputs[0], false}, {5, place(B0, B1, kKept), true}};
  manifest.statistics.batchRows = 2 * parameters.ring.slots() + 1;
  manifest.statistics.kernelLaunches = 8;
  manifest.statistics.nttLimbs = 44;
}

int TestProgram::run(std::vector<std::string> arguments) const {
  const std::vector<uint8_t> encoded = encodeManifest(manifest);
  const RsProgram program{&rs_scheme_bgv, encoded.data(), encoded.size(),  kTable.data(),
                          kTable.size(),  nullptr,        kKernels.data(), evaluate};
  return runMain(program, std::move(arguments));
}

int runMain(const RsProgram &program, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "program");
  std::vector<char *> pointers;
  pointers.reserve(arguments.size());
  for (std::string &argument : arguments)
    pointers.push_back(argument.data());
  return rs_main(static_cast<int>(pointers.size()), pointers.data(), &program);
}

} // namespace ringsmith::testing
