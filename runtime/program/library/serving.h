/* What a server needs beside circuit.h, whose conventions these follow. Private to the Python
 * package of the same version. */
#pragma once

#include "runtime/program/library/circuit.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* All that a client may know, as JSON: its `info`, and the `header` of a file of all inputs. There
 * the public ports have no limbs, the rows are the most that the circuit takes, and the last port
 * is the check of ranges if results have one. */
int rs_circuit_private_describe(ringsmith_bytes *info, ringsmith_bytes *header);

/* The columns of the public ports alone, out of rows that may have secret ones too. */
int rs_circuit_private_public_columns(ringsmith_bytes rows, ringsmith_bytes *text);

/* `eval`, which fails soon after another thread has set `*cancel`. Unload the key after that. */
int rs_circuit_private_eval(int *cancel, rs_circuit_key *key, const ringsmith_bytes *inputs,
                            size_t count, ringsmith_bytes public_rows, const char *rename,
                            ringsmith_bytes *output);

/* These two read only the header of `eval_key`, and open no device. */

/* Whether a ciphertext is whole, and has the parameters and the key. */
int rs_circuit_private_check(ringsmith_bytes eval_key, ringsmith_bytes ciphertext);
/* Matches the inputs as `eval` would, and gives the bytes of the records of its output. */
int rs_circuit_private_measure(ringsmith_bytes eval_key, const ringsmith_bytes *inputs,
                               size_t count, ringsmith_bytes public_rows, const char *rename,
                               double *bytes);

#ifdef __cplusplus
}
#endif
