#include "runtime/schemes/gentry_halevi/GentryHalevi.h"
#include "runtime/schemes/Entry.h"

extern "C" constinit const RsScheme rs_scheme_gentry_halevi = {nullptr,
                                                               ringsmith::gentry_halevi::open};
