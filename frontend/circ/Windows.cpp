#include "frontend/circ/Windows.h"

#include "dialects/Circuit/CircuitTypes.h"

using namespace mlir;

namespace ringsmith::circ {

static int64_t countWindows(Location loc, StringRef name, const WindowAxis &axis) {
  const auto check = [&](StringRef what, int64_t value, int64_t least) {
    if (value < least || value > circuit::kMaxWires)
      fail(loc, "the ", what, " of '", name, "' must be from ", least, " to ", circuit::kMaxWires,
           ", not ", value);
  };
  check("kernel", axis.kernel, 1);
  check("stride", axis.stride, 1);
  check("dilation", axis.dilation, 1);
  check("padding", axis.before, 0);
  check("padding", axis.after, 0);
  const int64_t padded = axis.before + axis.size + axis.after;
  const int64_t room = padded - axis.span() + (axis.roundsUp ? axis.stride - 1 : 0);
  if (room < 0)
    fail(loc, "a window of '", name, "' spans ", axis.span(), " elements, but the input has only ",
         padded, " with its padding");
  const int64_t last = room / axis.stride;
  return axis.roundsUp && last > 0 && last * axis.stride >= axis.before + axis.size ? last
                                                                                    : last + 1;
}

Windows::Windows(Location loc, StringRef name, ArrayRef<WindowAxis> axes) {
  for (const WindowAxis &axis : axes) {
    const int64_t count = countWindows(loc, name, axis);
    if (count * axis.kernel > circuit::kMaxWires / std::ssize(positions))
      fail(loc, "the windows of '", name, "' hold over ", circuit::kMaxWires, " numbers");
    addAxis(axis, count);
  }
}

void Windows::addAxis(const WindowAxis &axis, int64_t windows) {
  std::vector<int64_t> grown;
  grown.reserve(positions.size() * windows * axis.kernel);
  for (int64_t window = 0; window < count() * windows; ++window)
    for (const int64_t outer : (*this)[window / windows])
      for (int64_t tap = 0; tap < axis.kernel; ++tap) {
        const int64_t at = window % windows * axis.stride + tap * axis.dilation - axis.before;
        const int64_t inner = at >= axis.size + axis.after ? kPastPadding
                              : at < 0 || at >= axis.size  ? kPadding
                                                           : at;
        grown.push_back(outer < 0 || inner < 0 ? std::min(outer, inner)
                                               : outer * axis.size + inner);
      }
  positions = std::move(grown);
  counts.push_back(windows);
  tapCount *= axis.kernel;
  elements *= axis.size;
}

LinearMap Windows::toMap(int64_t channels, int64_t filters, int64_t groups) const {
  LinearMap map;
  map.channels = channels;
  map.area = area();
  map.filters = filters;
  map.groups = groups;
  map.taps = taps();
  map.positions.clear();
  for (const int64_t at : positions)
    map.positions.push_back(at < 0 ? LinearMap::kPadding : static_cast<int32_t>(at));
  map.bias.resize(filters * count());
  return map;
}

} // namespace ringsmith::circ
