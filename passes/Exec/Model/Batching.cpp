#include "passes/Exec/Model/Batching.h"

#include <algorithm>
#include <map>
#include <set>

namespace ringsmith {
namespace {

constexpr TaskId kNoTask = UINT32_MAX;

class Batcher {
public:
  Batcher(const TaskGraph &graph, uint64_t launchUnits)
      : graph(graph), launchUnits(launchUnits), writer(graph.sizes.size(), kNoTask),
        rank(graph.tasks.size(), kNoTask), waitsFor(graph.tasks.size()),
        followers(graph.tasks.size()), isDone(graph.tasks.size()) {
    for (TaskId task = 0; task < graph.tasks.size(); ++task) {
      for (const TaskGraph::Read &read : graph.tasks[task].reads)
        if (writer[read.buffer] != kNoTask) {
          ++waitsFor[task];
          followers[writer[read.buffer]].push_back(task);
        }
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
    for (const TaskId task : byRank)
      if (!isDone[task])
        launch(graph.tasks[task]);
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
      if (next < graph.tasks[task].reads.size()) {
        enter(writer[graph.tasks[task].reads[next].buffer]);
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

  /// Launches the first tasks that are ready among those like `model`, which is the very first.
  void launch(const TaskGraph::Task &model) {
    uint64_t units = model.scratch;
    for (const BufferId buffer : model.writes)
      units += graph.sizes[buffer];
    std::set<uint32_t> &waiting = ready[model.step];
    uint64_t width = std::clamp<uint64_t>(launchUnits / units, 1, waiting.size());
    if (width < waiting.size() && width > model.widthMultiple)
      width -= width % model.widthMultiple;
    std::vector<TaskId> tasks;
    while (tasks.size() < width)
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
  std::vector<TaskId> writer;
  std::vector<uint32_t> rank;
  std::vector<TaskId> byRank;
  std::vector<uint32_t> waitsFor;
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
