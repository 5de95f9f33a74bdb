#include "runtime/schemes/Entry.h"
#include "runtime/schemes/tfhe/Tfhe.h"

constinit const RsScheme rs_scheme_tfhe = {nullptr, ringsmith::tfhe::open};
