#pragma once

#include "runtime/common/abi/ringsmith_runtime.h"
#include "runtime/common/files/PackedBits.h"
#include "runtime/common/params/GateParameters.h"
#include "runtime/common/params/SlotSwitching.h"
#include "runtime/device/Device.h"
#include "runtime/rlwe/KeyRecords.h"
#include "runtime/rlwe/Random.h"
#include "runtime/rlwe/SecretKey.h"
#include "runtime/schemes/SlotSwitcher.h"

#include <optional>
#include <stdexcept>
#include <vector>

namespace ringsmith {

class Backend;

/// One wire in the clear: 0 or 1 for each row of a batch.
using WireBits = std::vector<uint8_t>;

/// The arguments of `rs_gates`.
struct GateLaunch {
  uint32_t table;
  uint32_t count;
  uint32_t kind;
};

/// What an evaluation needs room for.
struct GateRoom {
  uint32_t wires;
  uint32_t gates;                  ///< The most in one launch.
  uint32_t rows;                   ///< The most that any batch will have.
  std::span<const uint32_t> table; ///< Outlives the scheme.
};

/// A scheme of `GateParameters` on one device. Every span is host memory, and is not kept. Calls
/// take effect in order. Only `launch` and a packed `load` may return early. Failures throw Error.
class GateScheme {
public:
  virtual ~GateScheme() = default;

  [[nodiscard]] virtual Device &device() const = 0;

  /// It has `secretKeyWords`.
  [[nodiscard]] virtual SecretKey drawSecretKey() = 0;
  /// Needed to make other keys and to decrypt. Throws Error if the words are no key.
  virtual void useSecretKey(const SecretKey &key) = 0;
  virtual void makePublicKey(const RecordSink &sink) = 0;
  /// From now on, `encrypt` takes this key rather than the secret one.
  virtual void usePublicKey(const RecordSource &source) = 0;
  virtual void makeEvalKey(const RecordSink &sink) = 0;
  virtual void useEvalKey(const RecordSource &source) = 0;

  /// A record of the layout `Fresh`.
  [[nodiscard]] virtual std::vector<uint32_t> encrypt(const WireBits &bits) = 0;
  /// For TFHE under the secret key: such a record without its mask, which is number `index` of
  /// `seed`. No mask may serve twice.
  [[nodiscard]] virtual std::vector<uint32_t>
  encryptWithSeed(const WireBits &bits, const PublicSeed &seed, uint64_t index) {
    throw std::logic_error("this scheme has no seeds");
  }
  /// The whole record of such bodies.
  [[nodiscard]] virtual std::vector<uint32_t>
  expandSeed(std::span<const uint32_t> bodies, const PublicSeed &seed, uint64_t index) const {
    throw std::logic_error("this scheme has no seeds");
  }
  /// Nothing if any row has too much noise to be trusted.
  [[nodiscard]] virtual std::optional<WireBits> decrypt(std::span<const uint32_t> record,
                                                        WireLayout layout, uint32_t rows) = 0;
  /// For each row of an `Evaluated` record, its noise in the units of the compiler's model.
  [[nodiscard]] virtual std::vector<double> measureNoise(std::span<const uint32_t> record,
                                                         uint32_t rows) = 0;

  /// Must precede the rest, which allocate nothing on the device.
  virtual void reserve(const GateRoom &room) = 0;
  virtual void load(uint32_t wire, std::span<const uint32_t> record, WireLayout layout,
                    uint32_t rows) = 0;
  /// Makes the wire a ciphertext that hides nothing.
  virtual void loadClear(uint32_t wire, const WireBits &bits) = 0;
  /// Works on the first `rows` rows.
  virtual void launch(const GateLaunch &gates, uint32_t rows) = 0;
  /// A record of the layout `Evaluated`.
  [[nodiscard]] virtual std::vector<uint32_t> store(uint32_t wire, uint32_t rows) = 0;
  /// For a scheme whose evaluation key has a public key, which must be in use: makes each record an
  /// `Evaluated` one of so many rows, each an encryption of zero of its own. Its phase also has a
  /// noise that is uniform within `flood` of the torus. Records of such a scheme add word by word.
  virtual void encryptZeros(std::span<std::vector<uint32_t>> records, uint32_t rows, double flood) {
    throw std::logic_error("this scheme does not sanitize its results");
  }
  /// Where `GateParameters::resultLayout` is `Packed`: the records of a file for these wires, each
  /// plus its record of `encryptZeros` if there are any.
  [[nodiscard]] virtual std::vector<PackedRecord>
  pack(std::span<const uint32_t> wires, uint32_t rows,
       std::span<const std::vector<uint32_t>> zeros) {
    throw std::logic_error("this scheme does not pack its results");
  }
  /// As `measureNoise`, for a record of the layout `Packed`.
  [[nodiscard]] virtual std::vector<double> measurePackedNoise(std::span<const uint32_t> record,
                                                               uint32_t rows) {
    throw std::logic_error("this scheme does not pack its results");
  }

  /// For TFHE: the key that switches from a secret of BGV.
  virtual void makeSwitchKey(const SecretKey &from, Gadget gadget, const RecordSink &sink) {
    throw std::logic_error("this scheme does not switch from another");
  }
  /// Reads that key, to fill all the wires that were reserved. `backend` is on this device, has
  /// `slot_switching::workingParameters`, and must outlive the result.
  [[nodiscard]] virtual std::unique_ptr<SlotSwitcher>
  openSlotSwitcher(Backend &backend, const SwitchSource &from, const RecordSource &key) {
    throw std::logic_error("this scheme does not switch from another");
  }
};

/// Throws Error with the reason if the device cannot be used, or gives a wrong known answer.
using OpenGateScheme = std::unique_ptr<GateScheme>(const GateParameters &parameters, bool onGpu,
                                                   SecretRandom random);

} // namespace ringsmith
