#include "passes/Model/exact/BitArithmetic.h"

#include <algorithm>

namespace ringsmith::exact {

Value BitArithmetic::share(Netlist::Kind kind, Value a, Value b) {
  const auto [entry, isNew] =
      known[static_cast<size_t>(kind)].try_emplace(uint64_t{std::min(a, b)} << 32 | std::max(a, b));
  if (isNew) {
    entry->second = kind == Netlist::Kind::And ? gates.both(a, b) : gates.differ(a, b);
    origins.push_back(origin);
    spend(1);
  }
  return entry->second;
}

Value BitArithmetic::both(Value a, Value b) {
  if (std::min(a, b) < 2)
    return gates.both(a, b);
  return a == b ? a : a == (b ^ 1) ? 0 : share(Netlist::Kind::And, a, b);
}

Value BitArithmetic::differ(Value a, Value b) {
  if (std::min(a, b) < 2 || a / 2 == b / 2)
    return a ^ b;
  return share(Netlist::Kind::Xor, a & ~1U, b & ~1U) ^ ((a ^ b) & 1);
}

Value BitArithmetic::sum(std::span<const Term> terms, const Number &constant) {
  const auto isOdd = [](const Number &number) { return mpz_odd_p(number.get_num_mpz_t()) != 0; };
  Values odd;
  for (const Term &term : terms)
    if (isOdd(term.weight))
      odd.push_back(term.value);
  odd.push_back(isOdd(constant) ? 1 : 0);
  for (size_t next = 0; next + 1 < odd.size(); next += 2)
    odd.push_back(differ(odd[next], odd[next + 1]));
  return odd.back();
}

TracedNetlist BitArithmetic::finish(std::span<const Value> outputs) const {
  std::vector<uint32_t> kept;
  TracedNetlist traced{gates.finish(outputs, &kept), {}};
  for (const uint32_t gate : kept)
    traced.origins.push_back(origins[gate]);
  return traced;
}

} // namespace ringsmith::exact
