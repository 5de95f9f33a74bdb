#include "runtime/ring/word64/OnCpu.h"

#include "runtime/ring/cpu/CpuBackend.h"
#include "runtime/ring/cpu/PoolBackend.h"
#include "runtime/ring/word64/WideBackend.h"

#include <sodium.h>

namespace ringsmith {
namespace wide {
namespace {

/// A tile's threads take turns, where a GPU runs them side by side.
[[gnu::flatten]] void runTile(const Tile tile, Word *held) {
  for (uint32_t thread = 0; thread < Tile::kThreads; ++thread)
    tile.load(thread, held);
  for (uint32_t step = 0; step < tile.steps(); ++step)
    for (uint32_t thread = 0; thread < Tile::kThreads; ++thread)
      tile.step(step, thread, held);
  for (uint32_t thread = 0; thread < Tile::kThreads; ++thread)
    tile.store(thread, held);
}

class Cpu : public cpu::PoolBackend, public Executor {
public:
  Cpu(const Parameters &parameters, unsigned threads)
      : PoolBackend(parameters.ring, threads, "64-bit words"), chain(parameters.chain),
        tiles(memory.allocate(size_t{threads} * Tile::kHeldWords)) {}
  Cpu(const Cpu &) = delete;
  Cpu &operator=(const Cpu &) = delete;
  ~Cpu() override { // The tiles have held the secret key.
    sodium_memzero(tiles.get(), size_t{pool.threads()} * Tile::kHeldWords * sizeof(Word));
  }

  void launchKernel(uint32_t kernel, Word *arena, uint32_t firstEntry, uint32_t instances,
                    uint32_t limbs) override {
    const RsCpuKernel portable = module.program->cpu_kernels[size_t{kernel} * RS_CPU_VARIANTS];
    runGenerated(
        reinterpret_cast<RsCpuKernel64>(reinterpret_cast<void (*)()>(portable)),
        [&](size_t limb) { return makeModulus(chain[limb]); }, module.kernels[kernel], arena,
        firstEntry, instances, limbs);
  }

  void execute(const char *kind, const TransformPass &pass) override {
    forEach(kind, pass.tiles(), [&](size_t tile, unsigned thread) {
      runTile(pass.tile(tile), &tiles[size_t{thread} * Tile::kHeldWords]);
    });
  }
  void execute(const char *kind, const GridJob &job) override { runGrid(kind, job); }

  const void *keepBytes(std::span<const std::byte> table) override {
    Word *copy = tables.emplace_back(memory.allocate(divideUp(table.size(), sizeof(Word)))).get();
    std::ranges::copy(table, reinterpret_cast<std::byte *>(copy));
    return copy;
  }

protected:
  [[nodiscard]] const uint32_t *programTable() const { return module.program->table; }

private:
  void runGrid(const char *kind, const GridJob &any) {
    const auto [rows, columns] =
        std::visit([](const auto &grid) { return std::pair(grid.rows, grid.columns); }, any);
    forEachRange(kind, rows, columns, kTaskColumns, [&](size_t row, ColumnRange range) {
      std::visit(
          [&](const auto &grid) {
            const auto body = grid.body; // A local copy cannot alias what the loop writes.
            for (size_t column = range.begin; column < range.end; ++column)
              body(row, column);
          },
          any);
    });
  }

  std::vector<Prime> chain;
  Buffer tiles;
  std::vector<Buffer> tables;
};

} // namespace

std::unique_ptr<Backend> openOnCpu(const Parameters &parameters, unsigned threads,
                                   bool compactTwiddles) {
  return std::make_unique<WideBackend<Cpu>>(parameters, compactTwiddles, threads);
}

} // namespace wide

std::unique_ptr<Backend> openCpuBackend(const Parameters &parameters) {
  return wide::openOnCpu(parameters, usableProcessors());
}

} // namespace ringsmith
