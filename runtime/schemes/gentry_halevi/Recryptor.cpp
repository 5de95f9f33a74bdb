#include "runtime/schemes/gentry_halevi/Recryptor.h"

#include "runtime/schemes/gentry_halevi/ResidueCheck.h"

namespace ringsmith::gentry_halevi {

using namespace bigint;

/// No round of the addition has more sums than it has bits.
constexpr uint32_t kBits = kBlocks * kPhaseBits;
constexpr Word kBias = 1;

Residues Recryptor::makeResidues(const Set &set, Processor &processor, const mpz_class &d) {
  return {processor, d, kBits, Fractions::productWords(d, set.blockSize())};
}

Recryptor::Recryptor(const Set &set, Residues &residues, const RecordSource &blocks)
    : set(set), residues(residues),
      phases(residues.multiplier(), residues.modulus(), kBlocks, set.blockSize()),
      selection(residues, {set.rows, set.columns, kPhaseBits}, kBlocks, kBias),
      table(residues.multiplier().processor().allocateZeros(addition.table.size())),
      values(residues.multiplier().allocateSpectra(addition.firstSumValue + addition.sums())),
      latest(residues.multiplier().processor().allocateNumbers(set.words(), kBits)) {
  Processor &processor = residues.multiplier().processor();
  processor.upload(addition.table, table.get());
  processor.upload(toWords(1, latest.words), latest.data);
  residues.multiplier().transform(latest, values, 1);

  const ResidueCheck check(set, residues.modulus());
  std::vector<Word> record((1 + set.selectors()) * set.words());
  const std::span<const Word> numbers = record;
  for (uint32_t block = 0; block < kBlocks; ++block) {
    blocks(record);
    for (size_t first = 0; first < record.size(); first += set.words())
      check.require(numbers.subspan(first, set.words()), "a number of the evaluation key");
    phases.setNumerator(block, fromWords(numbers.first(set.words())));
    processor.upload(numbers.subspan(set.words()), latest.data);
    selection.setGroup(block, latest);
  }
}

void Recryptor::recrypt(Numbers from, Numbers to) {
  selection.evaluate(weigh(phases.of(from)), latest);
  residues.multiplier().transform(latest, values.from(1), kBits);
  addUp(to);
}

// A block's ratio is one word, so the share of element l is word l after the point of the first's.
std::vector<Word> Recryptor::weigh(std::span<const Word> shares) const {
  constexpr uint32_t kDropped = kWordBits - kPhaseBits;
  constexpr Word kQuarter = Word{1} << (kWordBits - 2);
  const uint32_t size = set.blockSize();
  std::vector<Word> weights(kBits * size);
  for (uint32_t block = 0; block < kBlocks; ++block)
    for (uint32_t element = 0; element < size; ++element) {
      const Word share = shares[block * size + size - 1 - element];
      const Word rounded = (share + (block == 0 ? kQuarter : 0) + (1U << kDropped) / 2) >> kDropped;
      // -1 is as odd as 1. With signs from the dropped bits, the terms' noise mostly cancels.
      for (uint32_t bit = 0; bit < kPhaseBits; ++bit)
        weights[(block * kPhaseBits + bit) * size + element] =
            (rounded >> bit & 1) == 0 ? kBias : kBias - 1 + 2 * (share >> bit & 1);
    }
  return weights;
}

void Recryptor::addUp(Numbers to) {
  Multiplier &multiplier = residues.multiplier();
  for (const Addition::Round &round : addition.rounds) {
    multiplier.processor().runKernel("listed_products",
                                     SumListedProducts{multiplier.fields(), values, table.get(),
                                                       round.first, multiplier.scratch()},
                                     multiplier.quadGrid(round.count));
    const bool isLast = &round == &addition.rounds.back();
    residues.reduce({multiplier.scratch()}, isLast ? to : Numbers(latest), round.count);
    if (!isLast)
      multiplier.transform(latest, values.from(addition.firstSumValue + round.first), round.count);
  }
}

} // namespace ringsmith::gentry_halevi
