// The cases on keys and ciphertexts, which end by decrypting.
#include "bench/schemes/Cases.h"
#include "bench/schemes/Multiplier.h"
#include "runtime/ring/ElementKernels.h"

namespace ringsmith::bench {
namespace {

/// Two random ciphertexts under the public key.
struct Operands {
  explicit Operands(Client &client) : slots{client.randomSlots(), client.randomSlots()} {
    client.makePublicKey();
    encrypt(client);
  }

  void encrypt(const Client &client) {
    lhs = client.encrypt(slots[0], client.freshEncoding());
    rhs = client.encrypt(slots[1], client.freshEncoding());
  }

  template <typename Operation>
  [[nodiscard]] bool give(const Client &client, const Encrypted &result,
                          Operation operation) const {
    Numbers expected(slots[0].size());
    std::ranges::transform(slots[0], slots[1], expected.begin(), operation);
    return client.agree(client.decrypt(result), expected);
  }

  std::array<Numbers, 2> slots;
  Encrypted lhs;
  Encrypted rhs;
};

/// -log2 of the root mean square of the errors.
double bitsOfPrecision(const Numbers &actual, const Numbers &expected) {
  double squares = 0;
  for (size_t slot = 0; slot < expected.size(); ++slot)
    squares += std::pow(Number(actual.at(slot) - expected[slot]).get_d(), 2);
  return -std::log2(squares / static_cast<double>(expected.size())) / 2;
}

} // namespace

bool makeKeys(Trial &trial, KeySteps steps) {
  Client client(trial, SchemeKind::Bfv);
  Operands operands(client);
  auto make = [&](KeySteps chosen) {
    if (chosen.secret)
      client.makeSecretKey();
    if (chosen.publicKey)
      client.makePublicKey();
    if (chosen.relinearization)
      client.makeRelinearizationKey();
  };
  trial.timeCalls([&] { make(steps); });
  make({false, !steps.publicKey, !steps.relinearization});
  operands.encrypt(client);
  const Multiplier multiplier(client, operands.lhs, operands.rhs);
  multiplier.multiplyAndRelinearize();
  return operands.give(client, multiplier.result, std::multiplies<Number>());
}

bool encrypt(Trial &trial) {
  Client client(trial, SchemeKind::Bfv);
  client.makePublicKey();
  const Numbers slots = client.randomSlots();
  const Buffer message = client.pack(slots, client.freshEncoding());
  const Encrypted ciphertext = client.allocate(client.freshEncoding());
  trial.timeCalls([&] { client.scheme->encrypt(message.get(), ciphertext.view); });
  return client.agree(client.decrypt(ciphertext), slots);
}

bool decrypt(Trial &trial) {
  Client client(trial, SchemeKind::Bfv);
  const Operands operands(client);
  const Buffer result = client.backend.allocate(client.scheme->resultWords());
  trial.timeReplays([&] { client.scheme->decrypt(operands.lhs.view, result.get()); });
  return client.agree(client.unpack(result.get(), client.freshEncoding()), operands.slots[0]);
}

bool add(Trial &trial) {
  Client client(trial, SchemeKind::Bfv);
  Operands operands(client);
  const PrimeTable primes(client.backend, client.parameters);
  const uint32_t dimension = client.parameters.ring.dimension();
  auto accumulate = [&] {
    const Ciphertext &total = operands.lhs.view;
    for (size_t k = 0; k < 2; ++k)
      client.backend.run(
          overGrid(total.limbs, dimension,
                   Accumulate{primes.of({total.limbs, 0}), dimension, operands.rhs.view.polys[k],
                              total.polys[k], total.polys[k]}));
  };
  trial.timeReplays(accumulate);
  operands.encrypt(client); // It works in place.
  accumulate();
  return operands.give(client, operands.lhs, std::plus<Number>());
}

bool multiply(Trial &trial, SchemeKind scheme, bfv::Method method) {
  Client client(trial, scheme);
  client.makeRelinearizationKey();
  const Operands operands(client);
  const Multiplier multiplier(client, operands.lhs, operands.rhs, method);
  if (scheme == SchemeKind::Ckks) {
    multiplier.transform();
    trial.timeReplays([&] { multiplier.tensor(); });
    multiplier.multiplyAndRelinearize(); // The same again, as it works in place.
  } else {
    trial.timeReplays([&] { multiplier.multiply(); });
    multiplier.relinearize();
  }
  return operands.give(client, multiplier.result, std::multiplies<Number>());
}

bool multiplyAndRelinearize(Trial &trial, SchemeKind scheme, bfv::Method method) {
  Client client(trial, scheme);
  client.makeRelinearizationKey();
  const Operands operands(client);
  const Multiplier multiplier(client, operands.lhs, operands.rhs, method);
  trial.timeReplays([&] { multiplier.multiplyAndRelinearize(); });
  return operands.give(client, multiplier.result, std::multiplies<Number>());
}

bool measurePrecision(Trial &trial, Encryption encryption) {
  constexpr uint32_t kSquarings = 3;
  constexpr double kScale = 0x1p30;
  constexpr double kLeastBits = 8;
  Client client(trial, SchemeKind::Ckks);
  client.makeRelinearizationKey();
  if (encryption == Encryption::PublicKey)
    client.makePublicKey();
  Numbers slots = client.randomSlots();
  Encrypted ciphertext = client.encrypt(slots, {client.parameters.ciphertextLimbs(), kScale});
  for (uint32_t level = 0;; ++level) {
    const double bits = bitsOfPrecision(client.decrypt(ciphertext), slots);
    trial.state.counters["bits_" + std::to_string(level)] = bits;
    if (level == kSquarings)
      return bits > kLeastBits;
    Multiplier multiplier(client, ciphertext, ciphertext, bfv::Method::Hps, 1);
    if (level == 0)
      trial.timeReplays([&] { multiplier.multiplyAndRelinearize(); });
    multiplier.multiplyAndRelinearize();
    ciphertext = std::move(multiplier.result);
    for (Number &slot : slots)
      slot *= slot;
  }
}

} // namespace ringsmith::bench
