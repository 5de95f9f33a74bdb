// BGV with plaintext modulus 2: (c0, c1) decrypts to c0 + c1 s, centred, modulo 2.
#include "runtime/rlwe/RingLwe.h"
#include "runtime/schemes/Entry.h"
#include "runtime/schemes/bgv/BitScheme.h"

constinit const RsScheme rs_scheme_bgv = {ringsmith::bits::BitScheme<ringsmith::RingLwe>::open};
