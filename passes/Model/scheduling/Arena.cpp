#include "passes/Model/scheduling/Arena.h"

namespace ringsmith {

void Arena::remove(std::map<uint64_t, uint64_t>::iterator hole) {
  bySize.erase({hole->second, hole->first});
  unused -= hole->second;
  holes.erase(hole);
}

std::optional<uint64_t> Arena::allocate(uint64_t size) {
  const auto best = bySize.lower_bound({size, 0});
  if (best == bySize.end())
    return std::nullopt;
  const auto [room, offset] = *best;
  remove(holes.find(offset));
  release(offset + size, room - size);
  highest = std::max(highest, offset + size);
  return offset;
}

void Arena::release(uint64_t offset, uint64_t size) {
  if (size == 0)
    return;
  if (const auto after = holes.find(offset + size); after != holes.end()) {
    size += after->second;
    remove(after);
  }
  if (auto before = holes.lower_bound(offset); before != holes.begin()) {
    --before;
    if (before->first + before->second == offset) {
      offset = before->first;
      size += before->second;
      remove(before);
    }
  }
  unused += size;
  holes.emplace(offset, size);
  bySize.emplace(size, offset);
}

} // namespace ringsmith
