#pragma once

#include "runtime/rlwe/KeysInMemory.h"
#include "runtime/schemes/gentry_halevi/GentryHalevi.h"

#include <array>

namespace ringsmith {

/// A client and a server that is given only the evaluation key, with gates one at a time.
class GentryHaleviGates {
public:
  using Ciphertext = std::vector<uint32_t>;

  GentryHaleviGates(uint32_t dimension, bool onGpu, uint32_t seed)
      : parameters{GateSchemeKind::GentryHalevi, dimension, 1},
        client(gentry_halevi::open(parameters, onGpu, SecretRandom::fixed({{seed}}))),
        server(gentry_halevi::open(parameters, onGpu, {})), secret(client->drawSecretKey()) {
    client->useSecretKey(secret);
    client->makeEvalKey(evalKey.sink());
    server->reserve({kWires, 1, 1, kTable});
    server->useEvalKey(evalKey.source());
  }

  Ciphertext encrypt(bool bit) const { return client->encrypt({static_cast<uint8_t>(bit)}); }

  [[nodiscard]] std::optional<bool> decrypt(const Ciphertext &c) const {
    const std::optional<WireBits> bits = client->decrypt(c, WireLayout::Evaluated, 1);
    return bits ? std::optional(bits->front() != 0) : std::nullopt;
  }

  Ciphertext apply(uint32_t kind, const Ciphertext &operand) const {
    server->load(0, operand, WireLayout::Evaluated, 1);
    server->launch({kUnary, 1, kind}, 1);
    return server->store(2, 1);
  }

  Ciphertext apply(uint32_t kind, const Ciphertext &lhs, const Ciphertext &rhs) const {
    server->load(0, lhs, WireLayout::Evaluated, 1);
    server->load(1, rhs, WireLayout::Evaluated, 1);
    server->launch({kBinary, 1, kind}, 1);
    return server->store(2, 1);
  }

  const GateParameters parameters;
  const std::unique_ptr<GateScheme> client;
  const std::unique_ptr<GateScheme> server;
  const SecretKey secret;
  KeysInMemory evalKey;

  static constexpr uint32_t kWires = 3;

private:
  static constexpr uint32_t kUnary = 0, kBinary = 3;
  static constexpr std::array<uint32_t, 7> kTable{1, 0, 2, 1, 0, 1, 2};
};

/// Each step multiplies the last two results, and adds the bit that gives the next one asked for.
class GateChain {
public:
  explicit GateChain(const GentryHaleviGates &gates)
      : gates(gates), older(gates.encrypt(true)), newer(gates.encrypt(true)) {}

  /// An encryption of `bit`, unless noise has overflowed.
  [[nodiscard]] GentryHaleviGates::Ciphertext next(bool bit) const {
    return gates.apply(RS_GATE_XOR, gates.apply(RS_GATE_AND, older, newer),
                       gates.encrypt(bit != (olderBit && newerBit)));
  }

  void push(GentryHaleviGates::Ciphertext c, bool bit) {
    older = std::move(newer);
    newer = std::move(c);
    olderBit = newerBit;
    newerBit = bit;
  }

private:
  const GentryHaleviGates &gates;
  GentryHaleviGates::Ciphertext older;
  GentryHaleviGates::Ciphertext newer;
  bool olderBit = true;
  bool newerBit = true;
};

} // namespace ringsmith
