/* What generated code gives the runtime, and what it calls. Private to one version of Ringsmith:
 * a program is always linked with the runtime of the compiler that made it.
 *
 * An evaluation works in one arena. Offsets into it and sizes are in units (Ring::unitWords).
 * `table` is the index in RsProgram::table of `count` rows of offsets, one for each polynomial. */
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct RsEvaluation RsEvaluation;
typedef struct RsScheme RsScheme;

/* The CPU variants of a generated kernel: any x86-64, then AVX2. */
enum { RS_CPU_VARIANTS = 2, RS_CPU_LANES = 8, RS_GPU_THREADS = 128 };

/* Computes words [begin, end), both multiples of RS_CPU_LANES, of one limb of one instance. Word i
 * of polynomial k is limb[row[k] * unit_words + i]. `inverse` is 1 / prime modulo 2^32.
 *
 * The GPU's kernel k is `ringsmith_kernel_k(arena, rows, const Modulus *chain, uint64_t
 * unit_words)` on a grid of (instances, words in a limb / lanes / RS_GPU_THREADS, limbs). */
typedef void (*RsCpuKernel)(uint32_t *limb, const uint32_t *row, uint64_t unit_words,
                            uint32_t prime, uint32_t inverse, uint64_t begin, uint64_t end);

typedef struct RsProgram {
  const RsScheme *scheme;
  const uint8_t *manifest; /* See runtime/manifest/Manifest.h. */
  uint64_t manifest_size;
  const uint32_t *table;
  uint64_t table_size;
  const char *ptx;                /* A module for each kernel, each ending in a zero byte. */
  const RsCpuKernel *cpu_kernels; /* [kernel][variant] */
  void (*evaluate)(RsEvaluation *);
} RsProgram;

/* A program names its scheme by one of these, so that the linker takes no other. */
extern const RsScheme rs_scheme_bgv;

/* The whole command line of a compiled program. Returns its exit status. */
int rs_main(int argc, char **argv, const RsProgram *program);

/* Launches. None throws: after a failure the rest do nothing, and the runtime reports it. */

/* Rows: the kernel's inputs, then its outputs. */
void rs_pointwise(RsEvaluation *, uint32_t table, uint32_t count, uint32_t limbs, uint32_t kernel);
/* Rows: from, to. */
void rs_to_ntt(RsEvaluation *, uint32_t table, uint32_t count, uint32_t limbs);
void rs_to_coefficients(RsEvaluation *, uint32_t table, uint32_t count, uint32_t limbs,
                        uint32_t scratch);
void rs_mod_switch(RsEvaluation *, uint32_t table, uint32_t count, uint32_t limbs, uint32_t kept);
/* Rows: c0, c1, c2, then the two results. `key` indexes Parameters::keys, and lies at `key_at`. */
void rs_relinearize(RsEvaluation *, uint32_t table, uint32_t count, uint32_t limbs, uint32_t kept,
                    uint32_t special, uint32_t key, uint32_t key_at, uint32_t scratch);
/* Rows: offset in the arena, offset in the host arena, size. To the host, and back. */
void rs_spill(RsEvaluation *, uint32_t table, uint32_t count);
void rs_fill(RsEvaluation *, uint32_t table, uint32_t count);

#ifdef __cplusplus
}
#endif
