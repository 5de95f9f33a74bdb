// The circuit in the clear, which `simulate` prints and `bench` checks against.
#pragma once

#include "runtime/common/io/NumberRows.h"
#include "runtime/common/manifest/Manifest.h"

namespace ringsmith {

/// The outputs for rows of the written inputs. Throws Error if the manifest has no reference.
NumberRows throughReference(const Manifest &manifest, const NumberRows &inputs);

} // namespace ringsmith
