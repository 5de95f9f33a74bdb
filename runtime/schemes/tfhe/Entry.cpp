#include "runtime/schemes/tfhe/Tfhe.h"
#include "runtime/schemes/Entry.h"

constinit const RsScheme rs_scheme_tfhe = {nullptr, ringsmith::tfhe::open};
