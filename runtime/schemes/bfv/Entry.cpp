// BFV's keys and encodings are BGV's up to a scalar. Only its product is its own.
#include "runtime/schemes/Entry.h"
#include "runtime/schemes/bgv/IntegerScheme.h"

constinit const RsScheme rs_scheme_bfv = {ringsmith::bgv::open};
