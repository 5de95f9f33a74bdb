// Clients that are linked from a header alone, with no circuit. Failures throw Error.
#pragma once

#include "tools/ringsmith/Options.h"

namespace ringsmith {

/// `ringsmith decrypt`. Returns its exit status.
int decryptAlone(const Options &options);

} // namespace ringsmith
