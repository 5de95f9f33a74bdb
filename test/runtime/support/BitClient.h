#pragma once

#include "runtime/ring/Transfer.h"
#include "runtime/rlwe/Scheme.h"
#include "runtime/schemes/Entry.h"
#include "test/runtime/support/Reference.h"

namespace ringsmith::testing {

inline constexpr ChaChaKey kSecretSeed{{1, 2, 3}};
inline constexpr PublicSeed kPublicSeed{{{4, 5, 6}}};

/// A scheme for bits with fixed seeds on one back end, with polynomials on the host.
class BitClient {
public:
  BitClient(std::unique_ptr<Backend> opened, const Parameters &parameters)
      : backend(std::move(opened)), ring(parameters.ring), polys(parameters.polys()),
        scheme((parameters.scheme == SchemeKind::Ntru ? rs_scheme_ntru : rs_scheme_bgv)
                   .open(*backend, parameters, SecretRandom::fixed(kSecretSeed))),
        key(scheme->drawSecretKey()),
        room(backend->allocate(2 * words(parameters.fullBasis().limbs()))) {
    scheme->useSecretKey(key);
  }

  Poly usePublicKey(uint32_t limbs) {
    scheme->makePublicKey(kPublicSeed, room.get());
    scheme->usePublicKey(kPublicSeed, room.get());
    return get(limbs);
  }

  Poly encode(const std::vector<Word> &slots) {
    const std::vector<Word> bits = pack(slots);
    scheme->encode(bits.data(), 1, room.get());
    return get(1);
  }

  /// c0, then any c1.
  Poly encrypt(const std::vector<Word> &slots, uint32_t limbs) {
    const std::vector<Word> bits = pack(slots);
    scheme->encrypt(bits.data(), inRoom(limbs));
    return get(polys * limbs);
  }

  /// Empty if it is refused. A missing c1 is zero.
  std::vector<Word> decrypt(Poly given, uint32_t limbs) {
    given.resize(2 * words(limbs));
    std::vector<Word> result(scheme->resultWords());
    backend->copy(given.data(), room.get(), given.size());
    scheme->decrypt(inRoom(limbs), result.data());
    backend->synchronize();
    result.resize(scheme->isTrusted(result.data()) ? ring.slots() : 0);
    return result;
  }

  Poly get(uint32_t limbs) { return download(*backend, room.get(), words(limbs)); }
  [[nodiscard]] size_t words(size_t limbs) const { return limbs * ring.unitWords(); }
  [[nodiscard]] Ciphertext inRoom(uint32_t limbs) const {
    return {{room.get(), room.get() + words(limbs)}, limbs};
  }

  const std::unique_ptr<Backend> backend;
  const Ring ring;
  const uint32_t polys;
  const std::unique_ptr<Scheme> scheme;
  const SecretKey key;
  const Buffer room;

private:
  [[nodiscard]] std::vector<Word> pack(const std::vector<Word> &slots) const {
    std::vector<Word> bits(packedSlotWords(ring));
    for (size_t slot = 0; slot < slots.size(); ++slot)
      bits[slot / 32] |= slots[slot] << slot % 32;
    return bits;
  }
};

} // namespace ringsmith::testing
