#include "passes/Model/scheduling/Batching.h"

#include <algorithm>
#include <map>
#include <set>

namespace ringsmith {
namespace {

constexpr TaskId kNoTask = UINT32_MAX;
/// The results of a window, most of which die within it, take this many times a launch's memory.
constexpr uint64_t kWindowLaunches = 4;

/// For each buffer; 0 unless it is an input.
std::vector<uint32_t> countInputReaders(const TaskGraph &graph) {
  std::vector<uint32_t> readers(graph.sizes.size());
  for (const TaskGraph::Task &task : graph.tasks)
    for (const TaskGraph::Read &read : task.reads)
      ++readers[read.buffer];
  std::vector<uint32_t> ofInputs(readers.size());
  for (const BufferId input : graph.inputs)
    ofInputs[input] = readers[input];
  return ofInputs;
}

class Batcher {
public:
  Batcher(const TaskGraph &graph, uint64_t launchUnits)
      : graph(graph), launchUnits(launchUnits), inputReaders(countInputReaders(graph)),
        writer(graph.sizes.size(), kNoTask), rank(graph.tasks.size(), kNoTask),
        waitsFor(graph.tasks.size()), leaders(graph.tasks.size()), followers(graph.tasks.size()),
        isDone(graph.tasks.size()) {
    // The number of paths that lead to a task stands for the work behind it. The operand with the
    // most is computed first, as the others would wait in memory meanwhile (Sethi and Ullman,
    // 1970).
    std::vector<long double> paths(graph.tasks.size(), 1);
    for (TaskId task = 0; task < graph.tasks.size(); ++task) {
      for (const TaskGraph::Read &read : graph.tasks[task].reads)
        if (const TaskId leader = writer[read.buffer]; leader != kNoTask) {
          leaders[task].push_back(leader);
          followers[leader].push_back(task);
          paths[task] += paths[leader];
        }
      waitsFor[task] = leaders[task].size();
      std::ranges::stable_sort(leaders[task], std::greater(), [&](TaskId t) { return paths[t]; });
      for (const BufferId buffer : graph.tasks[task].writes)
        writer[buffer] = task;
    }
    for (const TaskGraph::Read &output : graph.outputs)
      rankDepthFirst(writer[output.buffer]);
    for (TaskId task = 0; task < graph.tasks.size(); ++task)
      rankDepthFirst(task);
  }

  LaunchOrder run() {
    for (TaskId task = 0; task < graph.tasks.size(); ++task)
      if (waitsFor[task] == 0)
        becomeReady(task);
    for (uint32_t end = 0; end < byRank.size();) {
      std::vector<TaskId> window;
      for (uint64_t units = 0; end < byRank.size() && units <= kWindowLaunches * launchUnits; ++end)
        if (!isDone[byRank[end]]) {
          window.push_back(byRank[end]);
          units += addedUnits(graph.tasks[byRank[end]]);
        }
      std::ranges::sort(window);
      for (const TaskId task : window)
        while (!isDone[task])
          launch(graph.tasks[task], end);
    }
    std::ranges::stable_partition(
        order, [&](const std::vector<TaskId> &launch) { return graph.tasks[launch[0]].isOnce; });
    std::ranges::stable_sort(order, {}, [&](const std::vector<TaskId> &launch) {
      return graph.tasks[launch[0]].passes;
    });
    return std::move(order);
  }

private:
  void rankDepthFirst(TaskId root) {
    std::vector<std::pair<TaskId, size_t>> stack;
    auto enter = [&](TaskId task) {
      if (task != kNoTask && rank[task] == kNoTask)
        stack.emplace_back(task, 0);
    };
    for (enter(root); !stack.empty();) {
      const TaskId task = stack.back().first;
      const size_t next = stack.back().second++;
      if (next < leaders[task].size()) {
        enter(leaders[task][next]);
        continue;
      }
      rank[task] = byRank.size();
      byRank.push_back(task);
      stack.pop_back();
    }
  }

  void becomeReady(TaskId task) {
    if (graph.tasks[task].writes.empty()) {
      order.push_back({task});
      isDone[task] = true;
    } else {
      ready[graph.tasks[task].step].insert(rank[task]);
    }
  }

  [[nodiscard]] uint64_t writtenUnits(const TaskGraph::Task &task) const {
    uint64_t units = 0;
    for (const BufferId buffer : task.writes)
      units += graph.sizes[buffer];
    return units;
  }

  /// An input that only this task reads leaves its room to the results.
  [[nodiscard]] uint64_t addedUnits(const TaskGraph::Task &task) const {
    uint64_t units = writtenUnits(task);
    for (const TaskGraph::Read &read : task.reads)
      if (inputReaders[read.buffer] == 1)
        units -= std::min<uint64_t>(units, graph.sizes[read.buffer]);
    return units;
  }

  /// Launches the first ready tasks of the same step as `model`: those of the window, which ends
  /// at rank `end`, and later ones as far as they round the launch up to an efficient width.
  void launch(const TaskGraph::Task &model, uint32_t end) {
    uint64_t most = std::max<uint64_t>(launchUnits / (writtenUnits(model) + model.scratch), 1);
    if (most > model.widthMultiple)
      most -= most % model.widthMultiple;
    std::set<uint32_t> &waiting = ready[model.step];
    std::vector<TaskId> tasks;
    while (!waiting.empty() && tasks.size() < most &&
           (*waiting.begin() < end || tasks.size() % model.widthMultiple != 0))
      tasks.push_back(byRank[waiting.extract(waiting.begin()).value()]);
    order.push_back(tasks);
    for (const TaskId task : tasks) {
      isDone[task] = true;
      for (const TaskId follower : followers[task])
        if (--waitsFor[follower] == 0)
          becomeReady(follower);
    }
  }

  const TaskGraph &graph;
  uint64_t launchUnits;
  std::vector<uint32_t> inputReaders;
  std::vector<TaskId> writer;
  std::vector<uint32_t> rank;
  std::vector<TaskId> byRank;
  std::vector<uint32_t> waitsFor;
  std::vector<std::vector<TaskId>> leaders;
  std::vector<std::vector<TaskId>> followers;
  std::vector<bool> isDone;
  std::map<uint32_t, std::set<uint32_t>> ready; ///< Ranks, by step.
  LaunchOrder order;
};

} // namespace

LaunchOrder batchTasks(const TaskGraph &graph, uint64_t launchUnits) {
  return Batcher(graph, launchUnits).run();
}

} // namespace ringsmith
