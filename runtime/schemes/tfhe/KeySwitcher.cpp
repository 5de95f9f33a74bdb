#include "runtime/schemes/tfhe/KeySwitcher.h"

#include "runtime/common/support/Error.h"

namespace ringsmith::tfhe {

KeySwitcher::KeySwitcher(Engine &engine, uint32_t dimension, Gadget gadget, uint32_t toWords)
    : dimension(dimension), engine(engine), gadget(gadget), toWords(toWords) {
  if (dimension == 0)
    throw Error(Status::BadInput, "a key switch cannot start from a key of no words");
  if (gadget.baseBits == 0 || gadget.baseBits > 8 || gadget.levels == 0 ||
      uint64_t{gadget.baseBits} * gadget.levels > 31)
    throw Error(Status::BadInput, "a key switch takes digits of 1 to 8 bits, and 1 to 31 bits in "
                                  "all, not " +
                                      std::to_string(gadget.levels) + " digits of " +
                                      std::to_string(gadget.baseBits));
}

uint32_t *KeySwitcher::key() {
  if (!words)
    words = engine.allocateArray<uint32_t>(size_t{wholeTiles(rows())} * wholeTiles(toWords));
  return words.get();
}

void KeySwitcher::reserve(uint32_t mostAtOnce) {
  digits = engine.allocateArray<int8_t>(size_t{wholeTiles(mostAtOnce)} * wholeTiles(rows()));
}

} // namespace ringsmith::tfhe
