// Random task graphs are batched and placed, and then run on a model of the two memories.
#include "passes/Model/scheduling/Batching.h"
#include "passes/Model/scheduling/Placement.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

namespace ringsmith {
namespace {

constexpr uint32_t kGraphs = 300;

BufferId addBuffer(TaskGraph &graph, uint32_t size) {
  graph.sizes.push_back(size);
  return graph.sizes.size() - 1;
}

/// Tasks of one step have the same shape, and those of step 0 read a key.
TaskGraph randomGraph(std::mt19937 &random) {
  auto below = [&](size_t limit) { return static_cast<uint32_t>(random() % limit); };
  TaskGraph graph;
  graph.keys = {addBuffer(graph, 1 + below(30))};
  for (uint32_t i = 1 + below(8); i > 0; --i)
    graph.inputs.push_back(addBuffer(graph, 1 + below(9)));
  auto randomRead = [&] {
    const BufferId buffer = 1 + below(graph.sizes.size() - 1);
    return TaskGraph::Read{buffer, 1 + below(graph.sizes[buffer])};
  };
  for (uint32_t i = below(80); i > 0; --i) {
    TaskGraph::Task task;
    task.reads = {randomRead(), randomRead()};
    if (below(10) != 0) {
      task.step = below(4);
      task.widthMultiple = 1 + task.step;
      task.scratch = task.step % 2 * 5;
      if (task.step == 0)
        task.reads.push_back({graph.keys[0], graph.sizes[graph.keys[0]]});
      for (uint32_t k = 0; k <= task.step / 2; ++k)
        task.writes.push_back(addBuffer(graph, 7 - 2 * task.step));
    }
    graph.tasks.push_back(task);
  }
  for (uint32_t i = 1 + below(6); i > 0; --i)
    graph.outputs.push_back(randomRead());
  return graph;
}

/// Remembers which unit of which buffer each unit of memory holds.
class Machine {
public:
  Machine(const TaskGraph &graph, const Placement &placement)
      : graph(graph), placement(placement), device(placement.arenaUnits, kGarbage),
        host(placement.hostUnits, kGarbage) {}

  void run(const LaunchOrder &order) {
    for (const auto &[buffer, address] : placement.initial)
      write(buffer, address);
    for (size_t i = 0; i < order.size(); ++i)
      launch(order[i], placement.launches.at(i));
    for (size_t i = 0; i < graph.outputs.size(); ++i)
      expectAt(graph.outputs[i], placement.outputs.at(i));
    for (const BufferId key : graph.keys) // The next batch of rows needs it again.
      expectAt({key, graph.sizes[key]}, placement.initial.at(key));
  }

private:
  using Content = std::pair<BufferId, uint32_t>;
  static constexpr Content kGarbage{UINT32_MAX, 0};

  Content &at(Address address, uint32_t unit) {
    return address < 0 ? host.at(-1 - address + unit) : device.at(address + unit);
  }
  void write(BufferId buffer, Address address) {
    for (uint32_t unit = 0; unit < graph.sizes[buffer]; ++unit)
      at(address, unit) = {buffer, unit};
  }
  void expectAt(TaskGraph::Read read, Address address) {
    for (uint32_t unit = 0; unit < read.units; ++unit)
      ASSERT_EQ(at(address, unit), Content(read.buffer, unit));
  }

  void launch(const std::vector<TaskId> &tasks, const Placement::Launch &placed) {
    for (const auto &[onDevice, onHost, size] : placed.spills)
      for (int64_t unit = 0; unit < size; ++unit)
        host.at(onHost + unit) = device.at(onDevice + unit);
    for (const auto &[onDevice, onHost, size] : placed.fills)
      for (int64_t unit = 0; unit < size; ++unit)
        device.at(onDevice + unit) = host.at(onHost + unit);

    // The tasks run at once, so every operand and result must outlast every write.
    std::vector<std::pair<TaskGraph::Read, Address>> accesses;
    uint32_t scratchEnd = 0;
    for (const TaskId id : tasks) {
      const TaskGraph::Task &task = graph.tasks[id];
      for (const TaskGraph::Read &read : task.reads)
        accesses.emplace_back(read, placed.rows.at(accesses.size()));
      for (const BufferId buffer : task.writes) {
        const Address address = placed.rows.at(accesses.size());
        write(buffer, address);
        accesses.emplace_back(TaskGraph::Read{buffer, graph.sizes[buffer]}, address);
      }
      scratchEnd += task.scratch;
    }
    for (uint32_t unit = 0; unit < scratchEnd; ++unit)
      device.at(unit) = kGarbage;
    const bool isProbe = graph.tasks[tasks.front()].writes.empty();
    for (const auto &[read, address] : accesses) {
      EXPECT_TRUE(address >= 0 || isProbe);
      expectAt(read, address);
    }
  }

  const TaskGraph &graph;
  const Placement &placement;
  std::vector<Content> device;
  std::vector<Content> host;
};

void expectValidOrder(const TaskGraph &graph, const LaunchOrder &order, uint64_t launchUnits) {
  std::set<BufferId> written(graph.inputs.begin(), graph.inputs.end());
  written.insert(graph.keys.begin(), graph.keys.end());
  std::vector<int> runs(graph.tasks.size());
  for (const std::vector<TaskId> &launch : order) {
    ASSERT_FALSE(launch.empty());
    uint64_t units = 0;
    for (const TaskId id : launch) {
      const TaskGraph::Task &task = graph.tasks[id];
      ++runs[id];
      EXPECT_EQ(task.step, graph.tasks[launch.front()].step);
      EXPECT_TRUE(!task.writes.empty() || launch.size() == 1);
      for (const TaskGraph::Read &read : task.reads)
        EXPECT_TRUE(written.contains(read.buffer));
      units += task.scratch;
      for (const BufferId buffer : task.writes)
        units += graph.sizes[buffer];
    }
    EXPECT_TRUE(units <= launchUnits || launch.size() == 1);
    for (const TaskId id : launch)
      written.insert(graph.tasks[id].writes.begin(), graph.tasks[id].writes.end());
  }
  EXPECT_EQ(runs, std::vector(graph.tasks.size(), 1));
}

/// Independent chains of tasks, each of which turns one unit into another.
TaskGraph parallelChains(uint32_t chains, uint32_t length) {
  TaskGraph graph;
  for (uint32_t chain = 0; chain < chains; ++chain) {
    BufferId value = graph.inputs.emplace_back(addBuffer(graph, 1));
    for (uint32_t step = 0; step < length; ++step) {
      graph.tasks.push_back({step, 1, 0, {{value, 1}}, {addBuffer(graph, 1)}});
      value = graph.tasks.back().writes[0];
    }
    graph.outputs.push_back({value, 1});
  }
  return graph;
}

TEST(Batching, RunsEachTaskOnceAfterItsOperandsAndWithinTheLimit) {
  for (uint32_t seed = 0; seed < kGraphs && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const TaskGraph graph = randomGraph(random);
    for (const uint64_t launchUnits : {0, 10, 40, 10'000})
      expectValidOrder(graph, batchTasks(graph, launchUnits), launchUnits);
  }
}

TEST(Batching, MergesAllIndependentTasksOfAStepWhenThereIsRoom) {
  EXPECT_EQ(batchTasks(parallelChains(12, 5), 1000).size(), 5U);
  EXPECT_EQ(batchTasks(parallelChains(12, 5), 0).size(), 60U);
}

TEST(Batching, ChainsAfterTheTransformsOfLargeInputsShareLaunches) {
  constexpr uint32_t kChains = 4;
  constexpr uint32_t kInputUnits = 100;
  TaskGraph graph;
  while (graph.inputs.size() < kChains)
    graph.inputs.push_back(addBuffer(graph, kInputUnits));
  std::vector<BufferId> values = graph.inputs;
  for (uint32_t step = 0; step < 3; ++step)
    for (BufferId &value : values) {
      const BufferId result = addBuffer(graph, step == 0 ? kInputUnits : 1);
      graph.tasks.push_back(
          {.step = step, .reads = {{value, graph.sizes[value]}}, .writes = {result}});
      value = result;
    }
  for (const BufferId value : values)
    graph.outputs.push_back({value, 1});
  // A launch for each transform, and one for each later step.
  EXPECT_EQ(batchTasks(graph, kInputUnits / 4).size(), kChains + 2);
}

TEST(Placement, EveryReadFindsItsValueAtAnyCapacity) {
  uint64_t moved = 0;
  for (uint32_t seed = 0; seed < kGraphs && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const TaskGraph graph = randomGraph(random);
    const LaunchOrder order = batchTasks(graph, random() % 40);
    const uint64_t least = leastArenaUnits(graph, order);
    for (const uint64_t capacity : {least, least + random() % 60, Arena::kUnlimited}) {
      const Placement placement = placeBuffers(graph, order, capacity);
      EXPECT_LE(placement.arenaUnits, capacity);
      EXPECT_TRUE(placement.hostUnits == 0 || capacity != Arena::kUnlimited);
      Machine(graph, placement).run(order);
      moved += placement.movedUnits;
    }
  }
  EXPECT_GT(moved, 0U);
}

TEST(Placement, AKeyStaysIfItFitsBesideTheOtherOperands) {
  TaskGraph graph = parallelChains(1, 5);
  graph.keys = {addBuffer(graph, 10)};
  for (TaskGraph::Task &task : graph.tasks)
    task.reads.push_back({graph.keys[0], 10});
  const Placement placement = placeBuffers(graph, batchTasks(graph, 0), 12);
  EXPECT_EQ(placement.hostUnits, 0U);
  EXPECT_EQ(placement.movedUnits, 0U);
}

TEST(Placement, AChainNeedsRoomForTwoValues) {
  const TaskGraph graph = parallelChains(1, 50);
  EXPECT_EQ(placeBuffers(graph, batchTasks(graph, 0)).arenaUnits, 2U);
}

} // namespace
} // namespace ringsmith
