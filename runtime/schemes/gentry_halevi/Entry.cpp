#include "runtime/schemes/Entry.h"
#include "runtime/schemes/gentry_halevi/GentryHalevi.h"

extern "C" constinit const RsScheme rs_scheme_gentry_halevi = {nullptr,
                                                               ringsmith::gentry_halevi::open};
