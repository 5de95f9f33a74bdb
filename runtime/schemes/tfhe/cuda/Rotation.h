// The blind rotation of a GPU: a block takes a few accumulators through every step.
//
// A spectrum of M = R R P points lies in shared memory as R rows of R P, with R = 16 but on the toy
// ring. A transform is three passes, each on points that one thread has in registers:
//
//   columns  log2(R) layers on a column
//   rows     log2(R) layers on every P-th point of a row
//   leaves   log2(P) layers on P neighbours, the product with the key, and the same layers back
//
// A team of R P threads keeps one polynomial of an accumulator in registers and does its columns
// and rows. All R R threads of the block do the leaves, of every polynomial, so each point of the
// key is loaded once, straight into the registers that use it, while the teams transform.
//
// Eight neighbouring threads always touch neighbouring columns, or one column of eight rows. Rows
// are padded by one point, so neither conflicts in the banks.
//
// `Block` is a thread's view of its block: the hardware, or the tests' emulation of it.
#pragma once

#include "runtime/schemes/tfhe/Arithmetic.h"
#include "runtime/schemes/tfhe/Butterflies.h"
#include "runtime/schemes/tfhe/Jobs.h"

#include <array>

namespace ringsmith::tfhe {

constexpr uint32_t rotationRadix(uint32_t degree) { return degree >= 512 ? 16 : 8; }

struct RotationRoots {
  const Point *all;           ///< `makeRoots`, on the device.
  std::array<Point, 8> first; ///< The slots of node 1, which every thread reads as constants.
};

template <uint32_t Count, uint32_t Stride>
RINGSMITH_IN_REGISTERS std::array<Point, Count> readPoints(const Point *from) {
  std::array<Point, Count> x;
  RINGSMITH_UNROLL
  for (uint32_t i = 0; i < Count; ++i)
    x[i] = from[i * Stride];
  return x;
}

template <uint32_t Stride, size_t Count>
RINGSMITH_IN_REGISTERS void writePoints(const std::array<Point, Count> &x, Point *to) {
  RINGSMITH_UNROLL
  for (uint32_t i = 0; i < Count; ++i)
    to[i * Stride] = x[i];
}

template <uint32_t Degree, uint32_t Rank, uint32_t BaseBits, uint32_t Levels, uint32_t Together>
class Rotation {
  static constexpr uint32_t kRadix = rotationRadix(Degree);
  static constexpr uint32_t kPolys = Rank + 1;
  static constexpr uint32_t kRows = kPolys * Levels;
  static constexpr uint32_t kTeam = Degree / 2 / kRadix;
  static constexpr uint32_t kLeaves = kTeam / kRadix;
  static constexpr uint32_t kRowStride = kTeam + 1;
  static constexpr uint32_t kSpectrum = kRadix * kRowStride;
  /// Two teams in one warp take opposite halves of the banks.
  static constexpr uint32_t kTurnedWords = 2 * Degree + kTeam % 32;

  /// The points of one step's key that a thread uses, and how many of them it has registers for
  /// during each of three passes.
  static constexpr uint32_t kKeyPoints = kRows * kPolys * kLeaves;
  static constexpr uint32_t kEarlyPoints = kKeyPoints < 21 ? kKeyPoints : 21;
  static constexpr bool kKeepsRowRoots = kEarlyPoints == kKeyPoints;

public:
  static constexpr uint32_t kTogether = Together;
  static constexpr uint32_t kThreads = kRadix * kRadix;
  static_assert(Together * kPolys * kTeam <= kThreads && Together * kPolys * kTeam % 32 == 0);

  static bool isFor(const TfheParameters &set) {
    return !set.isMultiBit && set.degree == Degree && set.rank == Rank &&
           set.bootstrap == Gadget{BaseBits, Levels};
  }
  static uint32_t blocks(const RotationJob &job) { return (job.count + Together - 1) / Together; }
  static size_t sharedBytes(uint32_t steps) {
    return sizeof(Shared) + Together * steps * sizeof(uint16_t);
  }

  template <typename Block>
  RINGSMITH_IN_REGISTERS static void run(Block &block, const RotationJob &job,
                                         const RotationRoots &roots) {
    Thread<Block>(block, job, roots).run();
  }

private:
  /// The angles follow it.
  struct Shared {
    std::array<Point, Together * kRows * kSpectrum> spectra;
    std::array<Point, kRadix / 2 * kRadix> rowRoots;
    /// For each team -p and then p, in which X^a p is N adjacent words, up to its sign.
    std::array<uint32_t, Together * kPolys * kTurnedWords> turned;
  };

  template <typename Block>
  class Thread {
  public:
    RINGSMITH_IN_REGISTERS Thread(Block &block, const RotationJob &job, const RotationRoots &roots)
        : block(block), job(job), roots(roots), shared(*static_cast<Shared *>(block.shared())),
          thread(block.thread()), team(thread / kTeam), member(thread % kTeam),
          inTeam(Together * kPolys * kTeam == kThreads || team < Together * kPolys) {}

    RINGSMITH_IN_REGISTERS void run() {
      start();
      const Point *stepKey = reinterpret_cast<const Point *>(job.key) + thread;
      fetch<0, kEarlyPoints * 2 / 3>(stepKey);
      RINGSMITH_KEEP_LOOP
      for (uint32_t step = 0; step < job.keyBits; ++step) {
        syncTeam();
        if (inTeam)
          forwardColumns(step);
        fetch<kEarlyPoints * 2 / 3, kEarlyPoints>(stepKey);
        syncTeam();
        if (inTeam)
          forwardRows();
        fetch<kEarlyPoints, kKeyPoints>(stepKey);
        block.sync();
        RINGSMITH_KEEP_LOOP
        for (uint32_t rotation = 0; rotation < Together; ++rotation)
          multiplyLeaves(rotation);
        if (step + 1 < job.keyBits)
          stepKey += kKeyPoints * kThreads;
        fetch<0, kEarlyPoints / 3>(stepKey);
        block.sync();
        if (inTeam)
          inverseRows();
        fetch<kEarlyPoints / 3, kEarlyPoints * 2 / 3>(stepKey);
        syncTeam();
        if (inTeam)
          inverseColumns();
      }
      if (inTeam && block.index() * Together + team / kPolys < job.count)
        finish();
    }

  private:
    using Pass = std::array<Point, kRadix>;

    RINGSMITH_IN_REGISTERS void syncTeam() {
      if constexpr (kTeam <= 32)
        block.syncWarp();
      else
        block.sync();
    }

    /// A last block that is not full repeats the last rotation.
    [[nodiscard]] RINGSMITH_IN_REGISTERS size_t itemOf(uint32_t rotation) const {
      const uint32_t item = block.index() * Together + rotation;
      return item < job.count ? item : job.count - 1;
    }
    [[nodiscard]] RINGSMITH_IN_REGISTERS uint32_t *ownWords() const {
      return job.accumulators + (itemOf(team / kPolys) * kPolys + team % kPolys) * Degree + member;
    }
    [[nodiscard]] RINGSMITH_IN_REGISTERS uint16_t *anglesOf(uint32_t rotation) const {
      return reinterpret_cast<uint16_t *>(&shared + 1) + rotation * job.keyBits;
    }
    [[nodiscard]] RINGSMITH_IN_REGISTERS uint32_t *turned() const {
      return shared.turned.data() + team * kTurnedWords + member;
    }
    /// The product comes back in level 0.
    [[nodiscard]] RINGSMITH_IN_REGISTERS Point *spectrum(uint32_t level) const {
      return shared.spectra.data() + (team * Levels + level) * kSpectrum;
    }
    [[nodiscard]] RINGSMITH_IN_REGISTERS Point *column(uint32_t level) const {
      return spectrum(level) + member;
    }
    [[nodiscard]] RINGSMITH_IN_REGISTERS Point *row(uint32_t level) const {
      return spectrum(level) + member % kRadix * kRowStride + member / kRadix;
    }

    template <uint32_t First, uint32_t End>
    RINGSMITH_IN_REGISTERS void fetch(const Point *stepKey) {
      if constexpr (First < End) {
        RINGSMITH_UNROLL
        for (uint32_t i = First; i < End; ++i)
          key[i] = block.fetch(stepKey + i * kThreads);
      }
    }

    RINGSMITH_IN_REGISTERS void start() {
      RINGSMITH_KEEP_LOOP
      for (uint32_t rotation = 0; rotation < Together; ++rotation)
        for (uint32_t step = thread; step < job.keyBits; step += kThreads)
          anglesOf(rotation)[step] = job.angles[itemOf(rotation) * (job.keyBits + 1) + step];
      if (thread < shared.rowRoots.size())
        shared.rowRoots[thread] = roots.all[nodeInSlot(kRadix + thread % kRadix, thread / kRadix)];
      if constexpr (kLeaves > 1) {
        const uint32_t node = kThreads + thread % kRadix * kRadix + thread / kRadix;
        RINGSMITH_UNROLL
        for (uint32_t slot = 0; slot < kLeaves / 2; ++slot)
          leafRoots[slot] = roots.all[nodeInSlot(node, slot)];
      }
      if (inTeam) {
        RINGSMITH_UNROLL
        for (uint32_t i = 0; i < 2 * kRadix; ++i)
          own[i] = ownWords()[i * kTeam];
        publish();
      }
      block.sync();
      if constexpr (kKeepsRowRoots)
        loadRowRoots();
    }

    RINGSMITH_IN_REGISTERS void finish() {
      RINGSMITH_UNROLL
      for (uint32_t i = 0; i < 2 * kRadix; ++i)
        ownWords()[i * kTeam] = own[i];
    }

    RINGSMITH_IN_REGISTERS void loadRowRoots() {
      RINGSMITH_UNROLL
      for (uint32_t slot = 0; slot < kRadix / 2; ++slot)
        rowRoots[slot] = shared.rowRoots[slot * kRadix + thread % kRadix];
    }

    RINGSMITH_IN_REGISTERS void publish() {
      RINGSMITH_UNROLL
      for (uint32_t i = 0; i < 2 * kRadix; ++i) {
        turned()[i * kTeam] = -own[i];
        turned()[Degree + i * kTeam] = own[i];
      }
    }

    /// Begins the transforms of the digits of (X^angle - 1) p.
    RINGSMITH_IN_REGISTERS void forwardColumns(uint32_t step) {
      constexpr Gadget kGadget{BaseBits, Levels};
      constexpr uint32_t kBias = digitBias(kGadget);
      const uint32_t angle = anglesOf(team / kPolys)[step];
      const uint32_t *from = turned() + Degree - angle % Degree;
      const uint32_t sign = signAt(angle, Degree);
      std::array<uint32_t, 2 * kRadix> biased;
      RINGSMITH_UNROLL
      for (uint32_t i = 0; i < 2 * kRadix; ++i)
        biased[i] = sign * from[i * kTeam] + (kBias - own[i]);
      RINGSMITH_KEEP_LOOP
      for (uint32_t level = 0; level < Levels; ++level) {
        Pass x;
        RINGSMITH_UNROLL
        for (uint32_t i = 0; i < kRadix; ++i)
          x[i] = {digit(raisedDigit(biased[i], kGadget, level)),
                  digit(raisedDigit(biased[kRadix + i], kGadget, level))};
        forwardLayers<kRadix>(x.data(), roots.first.data());
        writePoints<kRowStride>(x, column(level));
      }
    }

    /// One sum, where a conversion would take four times as long.
    RINGSMITH_IN_REGISTERS static double digit(uint32_t raised) {
      return Block::plusTwoTo52(raised) - (0x1p52 + (1U << (BaseBits - 1)));
    }

    RINGSMITH_IN_REGISTERS void forwardRows() {
      if constexpr (!kKeepsRowRoots)
        loadRowRoots();
      RINGSMITH_KEEP_LOOP
      for (uint32_t level = 0; level < Levels; ++level) {
        Pass x = readPoints<kRadix, kLeaves>(row(level));
        forwardLayers<kRadix>(x.data(), rowRoots.data());
        writePoints<kLeaves>(x, row(level));
      }
    }

    RINGSMITH_IN_REGISTERS void multiplyLeaves(uint32_t rotation) {
      Point *points = shared.spectra.data() + rotation * kRows * kSpectrum +
                      thread % kRadix * kRowStride + thread / kRadix * kLeaves;
      std::array<Point, kPolys * kLeaves> sums;
      RINGSMITH_UNROLL
      for (uint32_t term = 0; term < kRows; ++term) {
        std::array<Point, kLeaves> x;
        RINGSMITH_UNROLL
        for (uint32_t i = 0; i < kLeaves; ++i)
          x[i] = points[term * kSpectrum + i];
        forwardLayers<kLeaves>(x.data(), leafRoots.data());
        RINGSMITH_UNROLL
        for (uint32_t i = 0; i < kPolys * kLeaves; ++i) {
          const Point &factor = key[term * kPolys * kLeaves + i];
          sums[i] = term == 0 ? product(factor, x[i % kLeaves])
                              : plusProduct(sums[i], factor, x[i % kLeaves]);
        }
      }
      RINGSMITH_UNROLL
      for (uint32_t poly = 0; poly < kPolys; ++poly) {
        inverseLayers<kLeaves>(sums.data() + poly * kLeaves, leafRoots.data());
        RINGSMITH_UNROLL
        for (uint32_t i = 0; i < kLeaves; ++i)
          points[poly * Levels * kSpectrum + i] = sums[poly * kLeaves + i];
      }
    }

    RINGSMITH_IN_REGISTERS void inverseRows() {
      if constexpr (!kKeepsRowRoots)
        loadRowRoots();
      Pass x = readPoints<kRadix, kLeaves>(row(0));
      inverseLayers<kRadix>(x.data(), rowRoots.data());
      writePoints<kLeaves>(x, row(0));
    }

    RINGSMITH_IN_REGISTERS void inverseColumns() {
      Pass x = readPoints<kRadix, kRowStride>(column(0));
      inverseLayers<kRadix>(x.data(), roots.first.data());
      RINGSMITH_UNROLL
      for (uint32_t i = 0; i < kRadix; ++i) {
        own[i] += nearestWord(x[i].re);
        own[kRadix + i] += nearestWord(x[i].im);
      }
      publish();
    }

    Block &block;
    const RotationJob &job;
    const RotationRoots &roots;
    Shared &shared;
    const uint32_t thread;
    const uint32_t team;
    const uint32_t member;
    const bool inTeam;
    std::array<uint32_t, 2 * kRadix> own{}; ///< Coefficients member + i * kTeam.
    std::array<Point, kKeyPoints> key;
    std::array<Point, kRadix / 2> rowRoots;
    std::array<Point, (kLeaves + 1) / 2> leafRoots;
  };
};

template <typename... Kernels>
struct RotationList {
  /// Calls `use` with the kernel for the set and the shape, and says whether there is one.
  template <typename Use>
  static bool with(const TfheParameters &set, uint32_t together, const Use &use) {
    return ((Kernels::isFor(set) && Kernels::kTogether == together && (use(Kernels{}), true)) ||
            ...);
  }
};

/// One for each of `launchShapes` of the sets that are not multi-bit.
using Rotations =
    RotationList<Rotation<2048, 1, 23, 1, 1>, Rotation<2048, 1, 23, 1, 2>,
                 Rotation<1024, 2, 10, 2, 1>, Rotation<1024, 2, 10, 2, 2>,
                 Rotation<512, 3, 10, 2, 1>, Rotation<512, 3, 10, 2, 2>, Rotation<512, 3, 10, 2, 4>,
                 Rotation<256, 1, 10, 2, 1>, Rotation<256, 1, 10, 2, 2>>;

} // namespace ringsmith::tfhe
