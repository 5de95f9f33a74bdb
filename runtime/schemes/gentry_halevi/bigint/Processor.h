#pragma once

#include "runtime/device/SecretBuffer.h"
#include "runtime/schemes/gentry_halevi/bigint/Carries.h"
#include "runtime/schemes/gentry_halevi/bigint/SpectrumSums.h"
#include "runtime/schemes/gentry_halevi/bigint/Transform.h"

#include <span>
#include <variant>
#include <vector>

namespace ringsmith::bigint {

using Kernel = std::variant<OpeningPass, SpreadPass<false>, ClosingPass, ProductPass,
                            SpreadPass<true>, JoinResidues, AddChunks, GatherNotes, FindCarries,
                            ApplyCarries, ChooseRemainder, WeighProducts, SumListedProducts>;

struct Grid {
  static constexpr uint32_t kMostHeight = 65535;
  uint32_t width;
  uint32_t height;
};

/// Words of a processor, which they must not outlive.
using Memory = std::shared_ptr<Word>;

/// A view with the memory that it shows.
template <typename View>
struct Owning : View {
  Memory memory;
};

/// A device with the kernels of big integers.
class Processor : public Device {
public:
  virtual void runKernel(const char *kind, const Kernel &kernel, Grid grid) = 0;

  /// They are wiped when freed, as some hold secrets.
  [[nodiscard]] Memory allocateZeros(size_t words) {
    const std::shared_ptr<Word[]> owner = allocateSecret(*this, words);
    zero(owner.get(), words);
    return {owner, owner.get()};
  }
  [[nodiscard]] Owning<Numbers> allocateNumbers(uint32_t words, uint32_t count) {
    const Memory memory = allocateZeros(size_t{words} * count);
    return {{memory.get(), words, words}, memory};
  }
  void upload(std::span<const Word> words, Word *to) {
    copyBytes(words.data(), to, words.size_bytes());
  }
  /// The first of them.
  [[nodiscard]] std::vector<Word> download(Numbers numbers) {
    std::vector<Word> words(numbers.words);
    copyBytes(numbers.data, words.data(), words.size() * sizeof(Word));
    return words;
  }
};

std::unique_ptr<Processor> openCpu();
/// Throws Error with the reason if there is no GPU to use.
std::unique_ptr<Processor> openGpu();

} // namespace ringsmith::bigint
