#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace ringsmith {

/// An affine map between tensors, as a grouped convolution over any windows. Its input is
/// [channel][position], and its output [filter][window].
///
/// A matrix has one position, one window and one tap. A pooling has a group for each channel. A
/// choice of elements has one channel and one tap.
struct LinearMap {
  static constexpr int32_t kPadding = -1;

  uint32_t channels = 1;
  uint32_t area = 1; ///< The positions of a channel.
  uint32_t filters = 1;
  uint32_t groups = 1; ///< A filter reads only the channels of its own group.
  uint32_t taps = 1;
  std::vector<int32_t> positions = {0}; ///< [window][tap]. At `kPadding` the input is 0.
  std::vector<double> weights = {1};    ///< [filter][channel of its group][tap]
  std::vector<double> bias = {0};       ///< [filter][window]

  /// Each element times a weight of its own, plus its bias.
  static LinearMap scaling(std::vector<double> weights, std::vector<double> bias);
  /// Each of `rows` rows of the input, times a matrix of `inner` rows.
  static LinearMap timesMatrix(std::span<const double> matrix, size_t inner, size_t rows);

  [[nodiscard]] size_t windows() const { return positions.size() / taps; }
  [[nodiscard]] size_t inputs() const { return size_t{channels} * area; }
  [[nodiscard]] size_t outputs() const { return bias.size(); }
  /// The terms of one output.
  [[nodiscard]] size_t fanIn() const { return size_t{channels / groups} * taps; }
  [[nodiscard]] size_t firstChannel(size_t filter) const {
    return filter / (filters / groups) * (channels / groups);
  }
  [[nodiscard]] std::span<const double> weightsOf(size_t filter) const {
    return std::span(weights).subspan(filter * fanIn(), fanIn());
  }
  /// The element that one of an output's terms reads, unless that is padding.
  [[nodiscard]] std::optional<size_t> inputOf(size_t output, size_t term) const {
    const int32_t at = positions[output % windows() * taps + term % taps];
    if (at == kPadding)
      return std::nullopt;
    return (firstChannel(output / windows()) + term / taps) * area + at;
  }

  /// Whether the sizes agree, and every number is finite.
  [[nodiscard]] bool isValid() const;
  /// The most that an output moves if no input moves by more than 1.
  [[nodiscard]] double gain() const;
  void apply(std::span<const double> input, std::span<double> output) const;
  /// This map and then a `scaling` of its outputs, if that gives each filter one scale.
  [[nodiscard]] std::optional<LinearMap> scaled(std::span<const double> scales,
                                                std::span<const double> shifts) const;
};

} // namespace ringsmith
