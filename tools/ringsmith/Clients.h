// Clients that are linked from a header alone, with no circuit. Failures throw Error.
#pragma once

#include "tools/ringsmith/Options.h"

namespace ringsmith {

/// `ringsmith decrypt`. Returns its exit status.
int decryptAlone(const Options &options);

/// `ringsmith client`: the library of `ringsmith.connect`, from the header that a server describes
/// its inputs by. Nothing in that is trusted.
void linkClientLibrary(const Options &options);

} // namespace ringsmith
