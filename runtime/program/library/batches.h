/* Evaluation one batch at a time, in any order and by any number of processes. Private to the
 * Python package of the same version. The conventions are those of circuit.h. */
#pragma once

#include "runtime/program/library/circuit.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A file of public rows, checked and counted. */
typedef struct rs_circuit_rows rs_circuit_rows;
/* An evaluation in progress. Its key must outlive it, and serve nothing else meanwhile. */
typedef struct rs_circuit_job rs_circuit_job;

/* `is_needed_whole` tells whether a job takes all the rows at its start, and none with a batch. */
int rs_circuit_private_open_rows(const char *path, rs_circuit_rows **rows, uint64_t *count,
                                 int *is_needed_whole);
int rs_circuit_private_read_rows(rs_circuit_rows *rows, uint64_t batch, ringsmith_bytes *text);
void rs_circuit_private_close_rows(rs_circuit_rows *rows);

/* Each of `heads` is a ciphertext file up to its first batch, and has one of `names`.
 * `public_count` is 0 if there are no public rows. Gives the output file up to its first batch. */
int rs_circuit_private_start_job(rs_circuit_key *key, const ringsmith_bytes *heads,
                                 const char *const *names, size_t count, uint64_t public_count,
                                 ringsmith_bytes all_public_rows, const char *rename,
                                 rs_circuit_job **job, uint64_t *batches, ringsmith_bytes *head);
/* `parts` has each file's records of the batch, and the result is the output file's. If the circuit
 * sums over its rows, the result is instead the batch's totals, except that the last batch takes
 * the `totals` of all the others. */
int rs_circuit_private_eval_batch(rs_circuit_job *job, uint64_t batch, const ringsmith_bytes *parts,
                                  ringsmith_bytes public_rows, ringsmith_bytes totals,
                                  ringsmith_bytes *result);
void rs_circuit_private_end_job(rs_circuit_job *job);

/* Needs no key. */
int rs_circuit_private_add_totals(ringsmith_bytes first, ringsmith_bytes second,
                                  ringsmith_bytes *sum);

#ifdef __cplusplus
}
#endif
