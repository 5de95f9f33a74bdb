#include "sbox.h"

int main(void) {
  ringsmith_bytes none = {0}, secret, public, eval;
  return sbox_keygen("cpu", none, &secret, &public, &eval);
}
