// The team that makes slices of bundles. See BundleRing.h.
//
// A thread keeps one point of one row of all 16 GGSW ciphertexts in registers, and takes it through
// its share of the rotations. Meanwhile the next slice of the key arrives in shared memory.
#pragma once

#include "runtime/schemes/tfhe/cuda/BundleRing.h"

namespace ringsmith::tfhe {

template <uint32_t Degree>
class Bundlers {
  static constexpr BundleLayout kLayout{Degree};
  static constexpr uint32_t kPoints = kLayout.points();
  static constexpr uint32_t kSlices = kLayout.slices();
  static constexpr uint32_t kSlicePoints = BundleLayout::kSlicePoints;
  static constexpr uint32_t kKeyPoints = BundleLayout::kSliceKeyPoints;

  static constexpr uint32_t kAbreast = kLayout.threads() / (2 * kSlicePoints);
  static constexpr uint32_t kTurnBits = std::bit_width(Degree);
  /// The exponents of a slice differ only in high bits. Gaps in the table spread those over the
  /// banks.
  static constexpr uint32_t kTangentPlaces = 2 * Degree + Degree / 8 + Degree / 64;

  /// `turn` is in the top bits, where a product is reduced for free.
  static constexpr uint32_t placeOfTangent(uint32_t turn) {
    return uint64_t{turn} * kTangentPlaces >> 32;
  }

  struct alignas(16) Angles {
    std::array<uint32_t, kGroupBits> ofBit;
  };
  struct Stage {
    std::array<Point, kKeyPoints> key;
    std::array<Angles, kMostBundled + 2 * kAbreast> angles; ///< With room to read ahead.
  };

public:
  static constexpr uint32_t kThreads = kLayout.threads();

  struct Shared {
    std::array<Stage, 2> stages;
    std::array<double, kTangentPlaces> tangents;
    std::array<uint16_t, kPoints> exponents;
  };

  template <typename Team>
  RINGSMITH_IN_REGISTERS static void run(Team &team, const RotationJob &job,
                                         const BundleRing &ring) {
    if (team.index() < kSlices)
      Thread<Team>(team, job, ring).run();
  }

private:
  struct Task {
    uint32_t step;
    uint32_t slot;
    uint32_t slice;
  };

  template <typename Team>
  class Thread {
  public:
    RINGSMITH_IN_REGISTERS Thread(Team &team, const RotationJob &job, const BundleRing &ring)
        : team(team), job(job), ring(ring), shared(*static_cast<Shared *>(team.shared())),
          thread(team.thread()), steps(job.keyBits / kGroupBits) {}

    RINGSMITH_IN_REGISTERS void run() {
      Task task{0, 0, team.index()};
      start(task);
      RINGSMITH_KEEP_LOOP
      for (uint32_t turn = 0; task.step < steps; ++turn) {
        const Task next = after(task);
        const bool reuses = task.step >= ring.depth;
        const uint32_t *used = ring.used + (reuses ? task.step - ring.depth : 0);
        const uint32_t seen = team.peek(used);
        if (next.step < steps)
          stage(next, shared.stages[(turn + 1) % 2]);
        loadKey(shared.stages[turn % 2]);
        if (reuses)
          team.await(used, job.count, seen);
        bundle(task, shared.stages[turn % 2]);
        team.awaitCopies();
        team.sync();
        if (thread == kThreads - 1)
          team.publish(ring.made + task.step);
        task = next;
      }
    }

  private:
    [[nodiscard]] RINGSMITH_IN_REGISTERS uint32_t row() const { return thread / kSlicePoints % 2; }

    [[nodiscard]] RINGSMITH_IN_REGISTERS Task after(Task task) const {
      return task.slice + ring.blocks < kSlices
                 ? Task{task.step, task.slot, task.slice + ring.blocks}
                 : Task{task.step + 1, ring.slotAfter(task.slot), team.index()};
    }

    RINGSMITH_IN_REGISTERS void start(Task first) {
      stage(first, shared.stages[0]);
      for (uint32_t turn = thread; turn < 2 * Degree; turn += kThreads)
        team.startCopy(ring.tangents + turn,
                       &shared.tangents[placeOfTangent(turn << (32 - kTurnBits))]);
      if (thread < kSlicePoints)
        for (uint32_t slice = first.slice; slice < kSlices; slice += ring.blocks) {
          const uint32_t position = slice * kSlicePoints + thread;
          shared.exponents[position] = leafExponent(BundleLayout{Degree}.leafAt(position), Degree);
        }
      team.awaitCopies();
      team.sync();
    }

    RINGSMITH_IN_REGISTERS void stage(Task task, Stage &to) {
      const Point *from = reinterpret_cast<const Point *>(job.key) +
                          (size_t{task.step} * kSlices + task.slice) * kKeyPoints;
      RINGSMITH_UNROLL
      for (uint32_t i = 0; i < kKeyPoints; i += kThreads)
        team.startCopy(from + i + thread, &to.key[i + thread]);
      const uint32_t bit = thread % kGroupBits;
      RINGSMITH_KEEP_LOOP
      for (uint32_t item = thread / kGroupBits; item < job.count; item += kThreads / kGroupBits)
        team.startCopy(job.angles + item * (job.keyBits + 1) + task.step * kGroupBits + bit,
                       &to.angles[item].ofBit[bit]);
    }

    RINGSMITH_IN_REGISTERS void loadKey(const Stage &from) {
      if (thread / (2 * kSlicePoints) >= job.count)
        return;
      RINGSMITH_UNROLL
      for (uint32_t i = 0; i < 2 * kPatterns; ++i)
        key[i] = from.key[BundleLayout::placeInSlice(i % kPatterns, row(), i / kPatterns) +
                          thread % kSlicePoints];
    }

    [[nodiscard]] RINGSMITH_IN_REGISTERS Tangents<double> tangentsOf(const Angles &angles,
                                                                     uint32_t exponent) const {
      Tangents<double> t;
      RINGSMITH_UNROLL
      for (uint32_t bit = 0; bit < kGroupBits; ++bit)
        t[bit] = shared.tangents[placeOfTangent(angles.ofBit[bit] * exponent)];
      return t;
    }

    RINGSMITH_IN_REGISTERS void bundle(Task task, const Stage &from) {
      constexpr uint32_t kBundlePoints = BundleLayout::kPolys * kPoints;
      const uint32_t position = task.slice * kSlicePoints + thread % kSlicePoints;
      const uint32_t exponent = uint32_t{shared.exponents[position]} << (32 - kTurnBits);
      uint32_t item = thread / (2 * kSlicePoints);
      Point *to = ring.bundles + size_t{task.slot * job.count + item} * kBundlePoints +
                  2 * row() * kPoints + position;
      // Angles are read two turns ahead, and tangents one, so that no turn waits for either.
      Tangents<double> next = tangentsOf(from.angles[item], exponent);
      Angles ahead = from.angles[item + kAbreast];
      RINGSMITH_KEEP_LOOP
      for (; item < job.count; item += kAbreast, to += kAbreast * kBundlePoints) {
        const Tangents<double> t = next;
        next = tangentsOf(ahead, exponent);
        ahead = from.angles[item + 2 * kAbreast];
        const Point factor = inverseDivisor(t);
        team.store(to, product(factor, sumPatterns(key.data(), t)));
        team.store(to + kPoints, product(factor, sumPatterns(key.data() + kPatterns, t)));
      }
    }

    Team &team;
    const RotationJob &job;
    const BundleRing &ring;
    Shared &shared;
    const uint32_t thread;
    const uint32_t steps;
    std::array<Point, size_t{2} * kPatterns> key;
  };
};

} // namespace ringsmith::tfhe
