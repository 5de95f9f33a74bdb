#pragma once

#include "frontend/onnx/Node.h"

namespace ringsmith::onnx_import {

/// The trees of an ensemble, with each split already made, as an exact 1 or 0.
struct Forest {
  struct Vertex {
    bool isLeaf = false;
    Scalar test; ///< It leads to `whenTrue` if it is 1.
    size_t whenTrue = 0;
    size_t whenFalse = 0;
    std::map<int64_t, double> weights; ///< A leaf's, by its class or target.
  };

  /// `prefix` begins the names of the leaves' attributes: `class` or `target`. Fails unless the
  /// vertices make up trees, and each weight is for one of `scores`.
  Forest(const Node &node, const std::string &prefix, int64_t scores);

  std::vector<Vertex> vertices;
  /// Each lists its vertices from the root on, so that all follow their parents.
  std::vector<std::vector<size_t>> trees;
};

} // namespace ringsmith::onnx_import
