// Whether keys and results of BGV can be switched to a program's TFHE. Each check throws an Error
// that says what to do instead.
#pragma once

#include "runtime/program/Fit.h"

namespace ringsmith {

/// `what` is the command or the option that needs it.
void requireTfhe(const Program &program, const std::string &what);

/// For `keygen --switch-from`: the secret key must be no stronger than the program.
SwitchSource describeSwitchSource(const Program &program, const RecordReader &secret);

/// Returns what `key` switches from, under which `results` must be, with room for the noise.
const SwitchSource &checkSwitchable(const RecordReader &results, const RecordReader &key);

} // namespace ringsmith
