// Ports in words, for messages and listings.
#pragma once

#include "runtime/common/netlist/Netlist.h"

namespace ringsmith {

/// Such as "128 bits", "[4][2] of 8 bits" or "[3] of int<0, 9>".
std::string describeType(const Port &held);
/// How it holds each value, such as "a word" or "3 one-hot digits of 4 bits".
std::string describeForm(const Port &port);

} // namespace ringsmith
