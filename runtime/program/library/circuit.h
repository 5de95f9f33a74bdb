/* Written by `ringsmith compile --shared`: the interface of one compiled circuit.
 *
 * Keys and ciphertexts are the bytes of their files, and rows are CSV text, as the commands of a
 * compiled program read and write them. Rows that are given may also be the bytes of NumPy's .npy
 * or .npz. A function that returns an int gives a ringsmith_status, and fills its results only with
 * RINGSMITH_OK. None prints, exits or throws. Any thread may call; calls on the same key take
 * turns. */
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifndef RINGSMITH_COMMON_TYPES
#define RINGSMITH_COMMON_TYPES

enum ringsmith_status {
  RINGSMITH_OK = 0,
  RINGSMITH_BAD_INPUT = 1, /* Rows, a key or a ciphertext. */
  RINGSMITH_BAD_USAGE = 2,
  RINGSMITH_NO_RESOURCE = 3 /* Memory or the device failed. */
};

/* An argument is read only during the call; {NULL, 0} stands for none. A result belongs to the
 * caller, and has a zero byte after its `size`, so that text is a C string. */
typedef struct {
  const void *data;
  size_t size;
} ringsmith_bytes;

#endif

/* A key on an open device. A child of fork must load its own. */
typedef struct rs_circuit_key rs_circuit_key;

/* After a failure, its cause. After a success, any notes and warnings, a line each. It is about
 * this thread's last call, and lasts until its next. */
const char *rs_circuit_message(void);
/* Wipes and frees a result, and leaves {NULL, 0}. */
void rs_circuit_free(ringsmith_bytes *result);

/* Ports, parameters and sizes, as JSON. */
int rs_circuit_info(ringsmith_bytes *json);

/* `device` is "auto", "cuda" or "cpu"; NULL is "auto". Given a secret key `from`, it keeps that
 * and makes the other two. */
int rs_circuit_keygen(const char *device, ringsmith_bytes from, ringsmith_bytes *secret_key,
                      ringsmith_bytes *public_key, ringsmith_bytes *eval_key);

/* Gives an evaluation key of format version 1 the public key that it lacks. */
int rs_circuit_migrate(ringsmith_bytes eval_key, ringsmith_bytes public_key,
                       ringsmith_bytes *migrated);

/* Takes a key of any kind. An evaluation key also takes all the memory that evaluation needs. */
int rs_circuit_load_key(const char *device, ringsmith_bytes key, rs_circuit_key **loaded);
void rs_circuit_unload_key(rs_circuit_key *key);

/* With the public or the secret key. `ports` is a list such as "a,b", or NULL for all the secret
 * ports. */
int rs_circuit_encrypt(rs_circuit_key *key, ringsmith_bytes rows, const char *ports,
                       ringsmith_bytes *ciphertext);

/* With the evaluation key. The `count` inputs hold the secret ports, and those of the same ports
 * are joined. `rename` is a list such as "y=x,z=w", or NULL. */
int rs_circuit_eval(rs_circuit_key *key, const ringsmith_bytes *inputs, size_t count,
                    ringsmith_bytes public_rows, const char *rename, ringsmith_bytes *output);

/* Leaves a ciphertext on the device of an evaluation key. `eval` with that key then takes the
 * `ticket` in its place, until it is released or the key is unloaded. */
int rs_circuit_keep(rs_circuit_key *key, ringsmith_bytes ciphertext, ringsmith_bytes *ticket);
int rs_circuit_release(rs_circuit_key *key, ringsmith_bytes ticket);

/* With the secret key. */
int rs_circuit_decrypt(rs_circuit_key *key, ringsmith_bytes ciphertext, ringsmith_bytes *rows);
/* The same, but it gives the bytes of an .npz file. */
int rs_circuit_decrypt_arrays(rs_circuit_key *key, ringsmith_bytes ciphertext,
                              ringsmith_bytes *arrays);

/* Evaluates rows of all ports in the clear, and gives the bytes of an .npz file. */
int rs_circuit_simulate(ringsmith_bytes rows, ringsmith_bytes *arrays);

#ifdef __cplusplus
}
#endif
