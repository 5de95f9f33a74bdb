#include "passes/Model/gates/Schedule.h"

#include <map>
#include <queue>

namespace ringsmith::gates {
namespace {

class Scheduler {
public:
  Scheduler(const GateProgram &program, uint32_t wave, uint32_t rows, bool defers,
            const std::function<bool(const Gate &)> &isTaken)
      : gates(program.gates), wave(wave), rows(rows), defers(defers), users(gates.size()),
        waiting(gates.size()), heights(gates.size()) {
    std::vector<uint32_t> gateOf; // For each wire after the sources.
    for (uint32_t gate = 0; gate < gates.size(); ++gate) {
      for (const Wire operand : gates[gate].operands)
        if (operand >= program.sources) {
          users[gateOf[operand - program.sources]].push_back(gate);
          ++waiting[gate];
        }
      gateOf.insert(gateOf.end(), gates[gate].results(), gate);
    }
    for (uint32_t gate = gates.size(); gate-- > 0;) {
      for (const uint32_t user : users[gate])
        heights[gate] = std::max(heights[gate], heights[user] + weightOf(user));
      if (waiting[gate] == 0 && (!isTaken || isTaken(gates[gate])))
        makeReady(gate);
    }
  }

  std::vector<Launch> run() {
    while (!cheap.empty() || !refreshing.empty())
      if (!cheap.empty() && (refreshing.empty() || cheap.top().first >= refreshing.top().first))
        launchCheap();
      else
        launchRefreshing();
    return std::move(launches);
  }

private:
  /// By height, then the earliest in the program.
  using Queue = std::priority_queue<std::pair<uint32_t, int64_t>>;

  [[nodiscard]] uint32_t weightOf(uint32_t gate) const { return gates[gate].refreshes() ? 1 : 0; }

  void makeReady(uint32_t gate) {
    // A cheap gate is as urgent as the most urgent gate that refreshes after it.
    (gates[gate].refreshes() ? refreshing : cheap)
        .emplace(heights[gate] + weightOf(gate), -int64_t{gate});
  }

  static uint32_t take(Queue &queue) {
    const auto gate = static_cast<uint32_t>(-queue.top().second);
    queue.pop();
    return gate;
  }

  void launchCheap() {
    std::map<Gate::Kind, Launch> byKind;
    for (const uint32_t due = cheap.top().first; !cheap.empty() && cheap.top().first == due;) {
      const uint32_t gate = take(cheap);
      byKind[gates[gate].kind].push_back(gate);
    }
    for (auto &[kind, launch] : byKind)
      finish(std::move(launch));
  }

  void launchRefreshing() {
    Launch launch;
    const uint32_t due = refreshing.top().first;
    while (!refreshing.empty() && refreshing.top().first == due)
      launch.push_back(take(refreshing));
    if (const uint64_t whole = launch.size() * rows / wave * wave / rows; defers && whole != 0) {
      for (; launch.size() > whole; launch.pop_back())
        makeReady(launch.back());
      return finish(std::move(launch));
    }
    const uint64_t room = (launch.size() * rows + wave - 1) / wave * wave / rows;
    while (!refreshing.empty() && launch.size() < room)
      launch.push_back(take(refreshing));
    finish(std::move(launch));
  }

  void finish(Launch launch) {
    for (const uint32_t gate : launch)
      for (const uint32_t user : users[gate])
        if (--waiting[user] == 0)
          makeReady(user);
    launches.push_back(std::move(launch));
  }

  const std::vector<Gate> &gates;
  uint32_t wave;
  uint32_t rows;
  bool defers; ///< Whether gates that are due wait, rather than start a wave that stays part empty.
  std::vector<std::vector<uint32_t>> users;
  std::vector<uint32_t> waiting;
  std::vector<uint32_t> heights; ///< The most gates that refresh between a gate and an output.
  Queue cheap;
  Queue refreshing;
  std::vector<Launch> launches;
};

} // namespace

std::vector<Launch> scheduleLaunches(const GateProgram &program, const GateModel &model,
                                     uint32_t rows,
                                     const std::function<bool(const Gate &)> &isTaken) {
  std::vector<Launch> prompt = Scheduler(program, model.wave(), rows, false, isTaken).run();
  if (rows >= model.wave())
    return prompt;
  std::vector<Launch> deferred = Scheduler(program, model.wave(), rows, true, isTaken).run();
  return predictMicroseconds(program, deferred, model, rows) <
                 predictMicroseconds(program, prompt, model, rows)
             ? deferred
             : prompt;
}

double predictMicroseconds(const GateProgram &program, const std::vector<Launch> &launches,
                           const GateModel &model, uint32_t rows) {
  double time = 0;
  for (const Launch &launch : launches)
    time += model.launchMicroseconds(program.gates[launch.front()].kind, launch.size() * rows);
  return time;
}

uint32_t widestLaunch(const std::vector<Launch> &launches) {
  return launches.empty() ? 0 : std::ranges::max_element(launches, {}, &Launch::size)->size();
}

Places placeWires(const GateProgram &program, const std::vector<Launch> &launches) {
  std::vector<uint32_t> reads(program.wires);
  for (const Gate &gate : program.gates)
    for (const Wire operand : gate.operands)
      ++reads[operand];
  for (const Wire output : program.outputs)
    ++reads[output];

  Places places{std::vector(program.wires, Places::kNone)};
  for (Wire source = 0; source < program.sources; ++source)
    if (reads[source] != 0)
      places.ofWire[source] = places.count++;
  std::vector<uint32_t> free;
  for (const Launch &launch : launches) {
    std::vector<uint32_t> freed;
    for (const uint32_t position : launch) {
      const Gate &gate = program.gates[position];
      for (Wire result = gate.firstResult; result < gate.firstResult + gate.results(); ++result) {
        if (free.empty())
          free.push_back(places.count++);
        places.ofWire[result] = free.back();
        free.pop_back();
        if (reads[result] == 0)
          freed.push_back(places.ofWire[result]);
      }
      for (const Wire operand : gate.operands)
        if (--reads[operand] == 0)
          freed.push_back(places.ofWire[operand]);
    }
    free.insert(free.end(), freed.begin(), freed.end());
  }
  return places;
}

} // namespace ringsmith::gates
