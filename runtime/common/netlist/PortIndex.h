#pragma once

#include "runtime/common/netlist/Netlist.h"

#include <map>

namespace ringsmith {

/// Finds ports by name, as a netlist may have tens of thousands. They must outlive this.
class PortIndex {
public:
  explicit PortIndex(std::span<const Port> ports) {
    for (size_t position = 0; position < ports.size(); ++position)
      positions.emplace(ports[position].name, position);
  }

  [[nodiscard]] std::optional<size_t> find(std::string_view name) const {
    const auto match = positions.find(name);
    return match != positions.end() ? std::optional(match->second) : std::nullopt;
  }

private:
  std::map<std::string_view, size_t> positions;
};

} // namespace ringsmith
