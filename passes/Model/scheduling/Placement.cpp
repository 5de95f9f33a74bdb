#include "passes/Model/scheduling/Placement.h"

#include <algorithm>
#include <utility>

namespace ringsmith {
namespace {

/// The units that a launch needs of each buffer that it reads.
std::map<BufferId, uint32_t> readsOf(const TaskGraph &graph, const std::vector<TaskId> &launch) {
  std::map<BufferId, uint32_t> reads;
  for (const TaskId task : launch)
    for (const TaskGraph::Read &read : graph.tasks[task].reads)
      reads[read.buffer] = std::max(reads[read.buffer], read.units);
  return reads;
}

uint64_t scratchUnits(const TaskGraph &graph, const LaunchOrder &order) {
  uint64_t most = 0;
  for (const std::vector<TaskId> &launch : order) {
    uint64_t units = 0;
    for (const TaskId task : launch)
      units += graph.tasks[task].scratch;
    most = std::max(most, units);
  }
  return most;
}

/// The most that a launch needs at once, beside the buffers that are there for good.
uint64_t workingUnits(const TaskGraph &graph, const LaunchOrder &order,
                      const std::set<BufferId> &pinned) {
  const auto sizeOf = [&](BufferId id) { return pinned.contains(id) ? 0 : graph.sizes[id]; };
  uint64_t most = 0;
  for (const std::vector<TaskId> &launch : order) {
    uint64_t units = 0;
    for (const auto &[buffer, read] : readsOf(graph, launch))
      units += sizeOf(buffer);
    for (const TaskId task : launch)
      for (const BufferId buffer : graph.tasks[task].writes)
        units += sizeOf(buffer);
    most = std::max(most, units);
  }
  return most + scratchUnits(graph, order);
}

class Planner {
public:
  Planner(const TaskGraph &graph, const LaunchOrder &order, uint64_t capacity)
      : graph(graph), order(order), capacity(capacity), device(capacity),
        buffers(graph.sizes.size()) {
    const auto end = static_cast<uint32_t>(order.size());
    for (const TaskGraph::Read &output : graph.outputs)
      addUse(output.buffer, end, output.units);
    for (uint32_t time = end; time-- > 0;)
      for (const auto &[buffer, units] : readsOf(graph, order[time]))
        addUse(buffer, time, units);
    if (const uint64_t scratch = scratchUnits(graph, order); scratch != 0)
      device.allocate(scratch);

    findLasting();
    // Keys stay on the device if that leaves the launches room, and else live on the host.
    uint64_t keyUnits = 0;
    for (const BufferId key : lasting)
      keyUnits += graph.sizes[key];
    keysStay = workingUnits(graph, order, {lasting.begin(), lasting.end()}) + keyUnits <= capacity;
  }

  Placement run() {
    placeLasting();
    placeInputs(graph.uniformInputs);
    for (now = 0;; ++now) {
      if (now == placement.onceLaunches)
        startBatches();
      if (now == order.size())
        break;
      Placement::Launch &launch = placement.launches.emplace_back();
      const std::map<BufferId, uint32_t> reads = readsOf(graph, order[now]);
      std::vector<BufferId> writes;
      for (const TaskId task : order[now])
        std::ranges::copy(graph.tasks[task].writes, std::back_inserter(writes));
      if (!writes.empty())
        bringIn(reads, writes, launch);
      launch.liveUnits = capacity - device.available();
      for (const TaskId task : order[now]) {
        for (const TaskGraph::Read &read : graph.tasks[task].reads)
          launch.rows.push_back(addressOf(read.buffer));
        for (const BufferId buffer : graph.tasks[task].writes)
          launch.rows.push_back(addressOf(buffer));
      }
      for (const auto &[buffer, units] : reads) {
        evictable.erase({nextUse(buffer), buffer});
        buffers[buffer].uses.pop_back();
        trim(buffer);
      }
      for (const BufferId buffer : writes) {
        buffers[buffer].isUnsaved = true;
        trim(buffer);
      }
    }
    for (const TaskGraph::Read &output : graph.outputs)
      placement.outputs.push_back(addressOf(output.buffer));
    placement.arenaUnits = device.extent();
    placement.hostUnits = host.extent();
    return std::move(placement);
  }

private:
  struct Use {
    uint32_t time;
    uint32_t units; ///< The most that this use or a later one reads.
  };
  struct Copy {
    uint64_t offset = 0;
    uint32_t units = 0; ///< 0 if there is no such copy.
  };
  struct Buffer {
    std::vector<Use> uses; ///< The next one last.
    Copy onDevice;
    Copy onHost;
    bool isKey = false;     ///< Or anything else that lasts from batch to batch.
    bool isUnsaved = false; ///< Written, and not yet spilled.
  };

  void addUse(BufferId buffer, uint32_t time, uint32_t units) {
    buffers[buffer].uses.push_back({time, std::max(units, stillNeeded(buffer))});
  }
  [[nodiscard]] uint32_t stillNeeded(BufferId buffer) const {
    return buffers[buffer].uses.empty() ? 0 : buffers[buffer].uses.back().units;
  }
  [[nodiscard]] uint32_t nextUse(BufferId buffer) const {
    return buffers[buffer].uses.empty() ? UINT32_MAX : buffers[buffer].uses.back().time;
  }
  [[nodiscard]] Address addressOf(BufferId id) const {
    const Buffer &buffer = buffers[id];
    return buffer.onDevice.units != 0 ? static_cast<Address>(buffer.onDevice.offset)
                                      : -1 - static_cast<Address>(buffer.onHost.offset);
  }

  static bool tryAllocate(Arena &arena, Copy &copy, uint32_t units) {
    const std::optional<uint64_t> offset = arena.allocate(units);
    if (offset)
      copy = {*offset, units};
    return offset.has_value();
  }
  static void shrink(Arena &arena, Copy &copy, uint32_t units) {
    if (units < copy.units) {
      arena.release(copy.offset + units, copy.units - units);
      copy.units = units;
    }
  }

  void findLasting() {
    std::vector<BufferId> early = graph.uniformInputs;
    size_t &end = placement.onceLaunches;
    for (; end < order.size() && graph.tasks[order[end].front()].isOnce; ++end)
      for (const TaskId task : order[end])
        std::ranges::copy(graph.tasks[task].writes, std::back_inserter(early));
    lasting = graph.keys;
    for (const BufferId id : early)
      if (!buffers[id].uses.empty() && buffers[id].uses.front().time >= end)
        lasting.push_back(id);
  }

  void placeLasting() {
    for (const BufferId key : lasting) {
      Buffer &buffer = buffers[key];
      buffer.isKey = true;
      tryAllocate(keysStay ? device : host, keysStay ? buffer.onDevice : buffer.onHost,
                  graph.sizes[key]);
      placement.initial[key] = addressOf(key);
    }
  }

  /// Every batch must find the same state: nothing in the arenas but what lasts.
  void startBatches() {
    Placement::Launch end;
    while (!evictable.empty())
      evict(evictable.begin()->second, end);
    placement.onceSpills = std::move(end.spills);
    placeInputs(graph.inputs);
  }

  [[nodiscard]] bool isPinned(BufferId id) const { return buffers[id].isKey && keysStay; }

  void placeInputs(std::vector<BufferId> inputs) {
    std::erase_if(inputs, [&](BufferId input) {
      return buffers[input].uses.empty() || buffers[input].isKey;
    });
    std::ranges::stable_sort(inputs, {}, [&](BufferId input) { return nextUse(input); });
    for (const BufferId input : inputs) {
      if (!tryAllocate(device, buffers[input].onDevice, graph.sizes[input]))
        tryAllocate(host, buffers[input].onHost, graph.sizes[input]);
      placement.initial[input] = addressOf(input);
    }
    for (const BufferId input : inputs)
      trim(input);
  }

  /// Gives back what no later launch reads.
  void trim(BufferId id) {
    Buffer &buffer = buffers[id];
    if (isPinned(id))
      return;
    shrink(device, buffer.onDevice, stillNeeded(id));
    if (!buffer.isKey)
      shrink(host, buffer.onHost, stillNeeded(id));
    if (buffer.onDevice.units != 0)
      evictable.emplace(nextUse(id), id);
  }

  void evict(BufferId id, Placement::Launch &launch) {
    Buffer &buffer = buffers[id];
    evictable.erase({nextUse(id), id});
    if (std::exchange(buffer.isUnsaved, false) || buffer.onHost.units == 0) {
      if (buffer.onHost.units == 0)
        tryAllocate(host, buffer.onHost, buffer.onDevice.units);
      launch.spills.push_back(transferOf(buffer));
    }
    shrink(device, buffer.onDevice, 0);
  }

  Transfer transferOf(const Buffer &buffer) {
    placement.movedUnits += buffer.onDevice.units;
    return {static_cast<int64_t>(buffer.onDevice.offset),
            static_cast<int64_t>(buffer.onHost.offset), buffer.onDevice.units};
  }

  /// Makes room by evicting what is needed last (Belady), but nothing that is needed now.
  bool makeRoom(BufferId id, uint32_t units, Placement::Launch &launch) {
    while (!tryAllocate(device, buffers[id].onDevice, units)) {
      if (evictable.empty() || evictable.rbegin()->first == now)
        return false;
      evict(evictable.rbegin()->second, launch);
    }
    return true;
  }

  void bringIn(const std::map<BufferId, uint32_t> &reads, const std::vector<BufferId> &writes,
               Placement::Launch &launch) {
    std::vector<BufferId> filled;
    auto attempt = [&] {
      for (const auto &[buffer, units] : reads)
        if (buffers[buffer].onDevice.units == 0) {
          if (!makeRoom(buffer, stillNeeded(buffer), launch))
            return false;
          filled.push_back(buffer);
        }
      return std::ranges::all_of(writes, [&](BufferId buffer) {
        return isPinned(buffer) || makeRoom(buffer, graph.sizes[buffer], launch);
      });
    };
    if (!attempt()) {
      // The launch's own operands have split the free space. Start again from an empty arena.
      for (const std::vector<BufferId> &list : {writes, std::exchange(filled, {})})
        for (const BufferId buffer : list)
          if (!isPinned(buffer))
            shrink(device, buffers[buffer].onDevice, 0);
      while (!evictable.empty())
        evict(evictable.begin()->second, launch);
      attempt();
    }
    for (const BufferId buffer : filled)
      launch.fills.push_back(transferOf(buffers[buffer]));
  }

  const TaskGraph &graph;
  const LaunchOrder &order;
  uint64_t capacity;
  Arena device;
  Arena host;
  std::vector<Buffer> buffers;
  std::set<std::pair<uint32_t, BufferId>> evictable; ///< By next use.
  std::vector<BufferId> lasting;
  bool keysStay = true;
  uint32_t now = 0;
  Placement placement;
};

} // namespace

uint64_t leastArenaUnits(const TaskGraph &graph, const LaunchOrder &order) {
  return workingUnits(graph, order, {});
}

Placement placeBuffers(const TaskGraph &graph, const LaunchOrder &order, uint64_t capacity) {
  return Planner(graph, order, capacity).run();
}

} // namespace ringsmith
