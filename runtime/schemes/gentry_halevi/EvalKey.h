#pragma once

#include "runtime/rlwe/KeyRecords.h"
#include "runtime/schemes/gentry_halevi/Keys.h"

namespace ringsmith::gentry_halevi {

/// Block k is the progression x_k 2^(32 l) modulo d, and one element of each adds up to `halfOfW`.
/// Element l is in row l / columns and column l % columns.
///
/// The first record is d. Each block then has one: x_k, and its *selectors*, which encrypt for each
/// row and then each column whether the chosen element is in it.
void writeEvalKey(const Set &set, const KeyPair &keys, SecretRandom &random,
                  const RecordSink &sink);

} // namespace ringsmith::gentry_halevi
