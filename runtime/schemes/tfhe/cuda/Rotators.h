// The team that takes one accumulator through its products with bundles. See BundleRing.h.
//
// The passes are those of Rotation.h. A product replaces the accumulator, so a thread goes from one
// step's last pass to the next one's first in registers. A warp has its rows of both polynomials to
// itself, so a step has only two barriers for the whole team.
#pragma once

#include "runtime/schemes/tfhe/cuda/BundleRing.h"

namespace ringsmith::tfhe {

template <uint32_t Degree, uint32_t BaseBits>
class Rotators {
  static constexpr BundleLayout kLayout{Degree};
  static constexpr uint32_t kPoints = kLayout.points();
  static constexpr uint32_t kSlices = kLayout.slices();
  static constexpr uint32_t kRadix = kLayout.radix();
  static constexpr uint32_t kLeaves = kLayout.leaves();
  static constexpr uint32_t kColumns = kPoints / kRadix;
  static constexpr uint32_t kRowStride = kColumns + 1;
  /// Four rows of each polynomial take opposite halves of the banks.
  static constexpr uint32_t kSpectrum = kRadix * kRowStride + 4;
  /// The points of a bundle that a thread needs for each of its two nodes.
  static constexpr uint32_t kNodePoints = BundleLayout::kPolys * kLeaves;

public:
  static constexpr uint32_t kThreads = kLayout.threads();

  struct Shared {
    std::array<Point, size_t{2} * kSpectrum> spectra;
  };

  /// The last blocks come first, as they may have no slice to bundle.
  template <typename Team>
  RINGSMITH_IN_REGISTERS static void run(Team &team, const RotationJob &job, const BundleRing &ring,
                                         const RotationRoots &roots) {
    if (const uint32_t item = ring.blocks - 1 - team.index(); item < job.count)
      Thread<Team>(team, job, ring, roots, item).run();
  }

private:
  /// How many points of the next bundle a thread has asked for before each pass.
  static constexpr uint32_t kBeforeInverseRows = kNodePoints;
  static constexpr uint32_t kBeforeColumns = kNodePoints * 3 / 2;
  static constexpr uint32_t kBeforeRows = kNodePoints * 7 / 4;

  template <typename Team>
  class Thread {
  public:
    RINGSMITH_IN_REGISTERS Thread(Team &team, const RotationJob &job, const BundleRing &ring,
                                  const RotationRoots &roots, uint32_t item)
        : team(team), job(job), ring(ring), roots(roots),
          shared(*static_cast<Shared *>(team.shared())), thread(team.thread()), item(item) {}

    RINGSMITH_IN_REGISTERS void run() {
      const uint32_t steps = job.keyBits / kGroupBits;
      start();
      team.await(ring.made, kSlices, 0);
      uint32_t slot = 0;
      const Point *from = bundleIn(slot);
      fetch<0, kBeforeColumns>(from);
      RINGSMITH_KEEP_LOOP
      for (uint32_t step = 0; step < steps; ++step) {
        const uint32_t next = step + 1 < steps ? step + 1 : step;
        forwardColumns();
        fetch<kBeforeColumns, kBeforeRows>(from);
        team.sync();
        transformRows<true>();
        fetch<kBeforeRows, 2 * kNodePoints>(from);
        const uint32_t seen = team.peek(ring.made + next);
        team.syncWarp();
        multiplyLeaves<0>();
        multiplyLeaves<1>();
        team.await(ring.made + next, kSlices, seen);
        slot = next == step ? slot : ring.slotAfter(slot);
        from = bundleIn(slot);
        fetch<0, kBeforeInverseRows>(from);
        team.syncWarp();
        transformRows<false>();
        fetch<kBeforeInverseRows, kBeforeColumns>(from);
        team.sync();
        if (thread == 0)
          team.add(ring.used + step, 1);
        inverseColumns();
      }
      RINGSMITH_UNROLL
      for (uint32_t i = 0; i < 2 * kRadix; ++i)
        ownWords()[i * kColumns] = own[i];
    }

  private:
    using Pass = std::array<Point, kRadix>;

    [[nodiscard]] RINGSMITH_IN_REGISTERS uint32_t *ownWords() const {
      return job.accumulators + (size_t{item} * 2 + thread / kColumns) * Degree + thread % kColumns;
    }
    [[nodiscard]] RINGSMITH_IN_REGISTERS const Point *bundleIn(uint32_t slot) const {
      return ring.bundles + size_t{slot * job.count + item} * BundleLayout::kPolys * kPoints +
             thread;
    }
    [[nodiscard]] RINGSMITH_IN_REGISTERS Point *column() const {
      return shared.spectra.data() + thread / kColumns * kSpectrum + thread % kColumns;
    }
    [[nodiscard]] RINGSMITH_IN_REGISTERS Point *row() const {
      return shared.spectra.data() + BundleLayout{Degree}.rowOf(thread) * kRowStride;
    }
    [[nodiscard]] RINGSMITH_IN_REGISTERS uint32_t place() const {
      return BundleLayout{Degree}.placeInRow(thread);
    }

    RINGSMITH_IN_REGISTERS void start() {
      const BundleLayout layout{Degree};
      RINGSMITH_UNROLL
      for (uint32_t slot = 0; slot < kRadix / 2; ++slot)
        rowRoots[slot] = roots.all[nodeInSlot(kRadix + layout.rowOf(thread), slot)];
      RINGSMITH_UNROLL
      for (uint32_t i = 0; i < kLeaves; ++i)
        leafRoots[i] = roots.all[nodeInSlot(
            kRadix * kRadix + layout.nodeOf(thread, i / (kLeaves / 2)), i % (kLeaves / 2))];
      RINGSMITH_UNROLL
      for (uint32_t i = 0; i < 2 * kRadix; ++i)
        own[i] = ownWords()[i * kColumns];
    }

    template <uint32_t First, uint32_t End>
    RINGSMITH_IN_REGISTERS void fetch(const Point *from) {
      if constexpr (First < End) {
        RINGSMITH_UNROLL
        for (uint32_t i = First; i < End; ++i)
          bundle[i] = team.fetchPublished(from + i % kNodePoints / kLeaves * kPoints +
                                          (i / kNodePoints * kLeaves + i % kLeaves) * kThreads);
      }
    }

    RINGSMITH_IN_REGISTERS static double digit(uint32_t word) {
      return Team::plusTwoTo52(raisedEvenDigit(word, BaseBits)) - (0x1p52 + (1U << (BaseBits - 1)));
    }

    RINGSMITH_IN_REGISTERS void forwardColumns() {
      Pass x;
      RINGSMITH_UNROLL
      for (uint32_t i = 0; i < kRadix; ++i)
        x[i] = {digit(own[i]), digit(own[kRadix + i])};
      forwardLayers<kRadix>(x.data(), roots.first.data());
      writePoints<kRowStride>(x, column());
    }

    template <bool IsForward>
    RINGSMITH_IN_REGISTERS void transformRows() {
      Point *points = row() + place() % 2 * kSpectrum + place() / 2;
      Pass x = readPoints<kRadix, kLeaves>(points);
      if constexpr (IsForward)
        forwardLayers<kRadix>(x.data(), rowRoots.data());
      else
        inverseLayers<kRadix>(x.data(), rowRoots.data());
      writePoints<kLeaves>(x, points);
    }

    template <uint32_t Half>
    RINGSMITH_IN_REGISTERS void multiplyLeaves() {
      Point *points = row() + (Half * kRadix / 2 + place()) * kLeaves;
      const Point *slots = leafRoots.data() + Half * kLeaves / 2;
      const Point *factors = bundle.data() + Half * kNodePoints;
      std::array<Point, kLeaves> mask = readPoints<kLeaves, 1>(points);
      std::array<Point, kLeaves> body = readPoints<kLeaves, 1>(points + kSpectrum);
      forwardLayers<kLeaves>(mask.data(), slots);
      forwardLayers<kLeaves>(body.data(), slots);
      RINGSMITH_UNROLL
      for (uint32_t poly = 0; poly < 2; ++poly) {
        std::array<Point, kLeaves> sums;
        RINGSMITH_UNROLL
        for (uint32_t i = 0; i < kLeaves; ++i)
          sums[i] = plusProduct(product(factors[poly * kLeaves + i], mask[i]),
                                factors[(2 + poly) * kLeaves + i], body[i]);
        inverseLayers<kLeaves>(sums.data(), slots);
        writePoints<1>(sums, points + poly * kSpectrum);
      }
    }

    RINGSMITH_IN_REGISTERS void inverseColumns() {
      Pass x = readPoints<kRadix, kRowStride>(column());
      inverseLayers<kRadix>(x.data(), roots.first.data());
      RINGSMITH_UNROLL
      for (uint32_t i = 0; i < kRadix; ++i) {
        own[i] = nearestWord(x[i].re);
        own[kRadix + i] = nearestWord(x[i].im);
      }
    }

    Team &team;
    const RotationJob &job;
    const BundleRing &ring;
    const RotationRoots &roots;
    Shared &shared;
    const uint32_t thread;
    const uint32_t item;
    std::array<uint32_t, size_t{2} * kRadix> own; ///< Coefficients kColumns apart.
    std::array<Point, size_t{2} * kNodePoints> bundle;
    std::array<Point, kRadix / 2> rowRoots;
    std::array<Point, kLeaves> leafRoots;
  };
};

} // namespace ringsmith::tfhe
