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
 * of polynomial k is limb[(int32_t)row[k] * unit_words + i]. `inverse` is 1 / prime modulo 2^32. If
 * entry k is a weight, its word for this limb is row[row[k] + limb_index].
 *
 * The GPU's kernel k is `ringsmith_kernel_k(arena, rows, const Modulus *chain, uint64_t
 * unit_words)` on a grid of (instances, words in a limb / lanes / RS_GPU_THREADS, limbs). */
typedef void (*RsCpuKernel)(uint32_t *limb, const uint32_t *row, uint64_t unit_words,
                            uint32_t prime, uint32_t inverse, uint64_t begin, uint64_t end,
                            uint64_t limb_index);
/* The real type of `cpu_kernels` in a program of 64-bit words. There 2^64 takes the place of 2^32
 * throughout, and a weight's word is two entries of the table, the low half first. */
typedef void (*RsCpuKernel64)(uint64_t *limb, const uint32_t *row, uint64_t unit_words,
                              uint64_t prime, uint64_t inverse, uint64_t begin, uint64_t end,
                              uint64_t limb_index);

typedef struct RsProgram {
  const RsScheme *scheme;
  const uint8_t *manifest; /* See runtime/common/manifest/Manifest.h. */
  uint64_t manifest_size;
  const uint32_t *table;
  uint64_t table_size;
  const char *ptx;                /* A module for each kernel, each ending in a zero byte. */
  const RsCpuKernel *cpu_kernels; /* [kernel][variant] */
  void (*evaluate)(RsEvaluation *);
} RsProgram;

/* A program names its scheme by one of these, so that the linker takes no other. */
extern const RsScheme rs_scheme_bgv; /* Bits. */
extern const RsScheme rs_scheme_ntru;
extern const RsScheme rs_scheme_bgv_numbers;
extern const RsScheme rs_scheme_bfv;
extern const RsScheme rs_scheme_ckks;
extern const RsScheme rs_scheme_ckks_lookup;
extern const RsScheme rs_scheme_tfhe;
extern const RsScheme rs_scheme_gentry_halevi;

/* A library has this instead of `main`. A client's program has no code: `evaluate` is null. */
extern const RsProgram rs_program;

/* The whole command line of a compiled program. Returns its exit status. */
int rs_main(int argc, char **argv, const RsProgram *program);

/* Launches. None throws: after a failure the rest do nothing, and the runtime reports it. */

/* Rows: the kernel's inputs, then its outputs. */
void rs_pointwise(RsEvaluation *, uint32_t table, uint32_t count, uint32_t limbs, uint32_t kernel);
/* Rows: the inputs, the outputs, then the distance to the weights' residues, as
 * [limb][output][input]. An output is the sum of the inputs times their weights / 2^32, all in one
 * form. */
void rs_matrix(RsEvaluation *, uint32_t table, uint32_t count, uint32_t limbs, uint32_t inputs,
               uint32_t outputs);
/* Rows: from, to. */
void rs_to_ntt(RsEvaluation *, uint32_t table, uint32_t count, uint32_t limbs);
void rs_to_coefficients(RsEvaluation *, uint32_t table, uint32_t count, uint32_t limbs,
                        uint32_t scratch);
void rs_mod_switch(RsEvaluation *, uint32_t table, uint32_t count, uint32_t limbs, uint32_t kept);
/* Rows: c0, c1, c2, then the two results. `key` indexes Parameters::keys, and lies at `key_at`. */
void rs_relinearize(RsEvaluation *, uint32_t table, uint32_t count, uint32_t limbs, uint32_t kept,
                    uint32_t special, uint32_t key, uint32_t key_at, uint32_t scratch);
/* The same with results in NTT form, on a decomposition ring. */
void rs_relinearize_ntt(RsEvaluation *, uint32_t table, uint32_t count, uint32_t limbs,
                        uint32_t kept, uint32_t special, uint32_t key, uint32_t key_at,
                        uint32_t scratch);
/* The same where a ciphertext is one polynomial. Rows: from, to. */
void rs_relinearize_single(RsEvaluation *, uint32_t table, uint32_t count, uint32_t limbs,
                           uint32_t kept, uint32_t special, uint32_t key, uint32_t key_at,
                           uint32_t scratch);
/* The same from c0, c1 and c2 in coefficient form, with `sharedSwitchScratchUnits` for each row. */
void rs_relinearize_coefficients(RsEvaluation *, uint32_t table, uint32_t count, uint32_t limbs,
                                 uint32_t special, uint32_t key, uint32_t key_at, uint32_t scratch);
/* The table begins with `keys` pairs: an index in Parameters::keys, and that key's offset. The keys
 * differ only in their automorphisms. Rows: c0, c1, then two results for each key, all in
 * coefficient form. Each row has `sharedSwitchScratchUnits`. */
void rs_rotate(RsEvaluation *, uint32_t table, uint32_t count, uint32_t limbs, uint32_t special,
               uint32_t keys, uint32_t scratch);
/* The same table, but a row has two results in all: the operand plus all its rotations. Each row
 * has `hoistingScratchUnits`. Only a program that sums over rows in lanes may call this. */
void rs_add_rotations(RsEvaluation *, uint32_t table, uint32_t count, uint32_t limbs,
                      uint32_t special, uint32_t keys, uint32_t scratch);

/* The two ends of BFV's product. Q is the first `limbs` primes of the chain, and B the rest of its
 * first `wide`. Rows: from, to. Each row has 2 * wide + 2 units of scratch.
 *
 * BEHZ takes the last prime of B as its redundant one, and needs no more room than HPS. But it does
 * not round: `rs_scale_down` gives x / Q less a sum of `limbs` fractions, each in [0, 1). */
enum { RS_METHOD_HPS = 0, RS_METHOD_BEHZ = 1 };
/* In coefficient form, from x modulo Q to its centred value modulo Q B. */
void rs_extend(RsEvaluation *, uint32_t table, uint32_t count, uint32_t limbs, uint32_t wide,
               uint32_t method, uint32_t scratch);
/* From x modulo Q B in product form to round(x / Q) modulo Q in coefficient form, for |x| < Q B
 * / 4. The compiler has multiplied by the plaintext modulus already. */
void rs_scale_down(RsEvaluation *, uint32_t table, uint32_t count, uint32_t wide, uint32_t limbs,
                   uint32_t method, uint32_t scratch);

/* Rows: from, to, in coefficient form. Each row of each such launch has a total of its own, which
 * is 0 before the first batch. Adds `from` to it, unless an earlier pass has completed it, and
 * copies it to `to`. */
void rs_accumulate(RsEvaluation *, uint32_t table, uint32_t count, uint32_t limbs);
/* Rows: offset in the arena, offset in the host arena, size. To the host, and back. */
void rs_spill(RsEvaluation *, uint32_t table, uint32_t count);
void rs_fill(RsEvaluation *, uint32_t table, uint32_t count);

/* Scheme switching. Each slot of a CKKS ciphertext is looked up, modulo 1, in
 * `tables` tables. Each result is repacked at `kept` limbs: a slot is the value plus an integer.
 * The table begins with `keys` pairs as for `rs_rotate`, for rotations by 1, 2, 4 and so on. Then
 * come the factors of the operand and of the results, as doubles, and the tables. Rows: c0, c1, and
 * two results for each table, in coefficient form. The launch has the scratch of one rotation. */
void rs_lookup(RsEvaluation *, uint32_t table, uint32_t count, uint32_t limbs, uint32_t kept,
               uint32_t special, uint32_t keys, uint32_t tables, uint32_t scratch);

/* One stage of CKKS bootstrapping, by its position in the plan. The table begins with the offset of
 * each of its keys. Rows: `inputs` ciphertexts, then `outputs`, each two polynomials in coefficient
 * form. */
void rs_ckks_bootstrap(RsEvaluation *, uint32_t table, uint32_t count, uint32_t stage,
                       uint32_t inputs, uint32_t outputs, uint32_t scratch);

/* The one launch of a scheme with a ciphertext for each bit: `count` gates of one kind, on all the
 * rows of the batch. Operands are numbers of wires, and no gate of a launch writes a wire that any
 * of them reads. The table begins with each gate's distance from `table` to its entries:
 *
 *   NOT, RECRYPT  from, to
 *   XOR, AND      two operands, to
 *   BOOTSTRAP     terms, results, offset, a wire and a signed weight for each term, and then a wire
 *                 and a table for each result
 *
 * Of a torus with C cells, a bootstrap's phase lies in cell (2 (weighted sum) + offset) / 2 modulo
 * C, where an odd offset is the middle of a cell and an even one its start. In cell i < C / 2 a
 * result is bit i of its table, and in cell C / 2 + i the opposite. A lone result has the noise of
 * one sample from a rotated table. Each of several is a signed sum of such samples, one for each
 * change of its value in half a turn. */
enum {
  RS_GATE_NOT = 0,
  RS_GATE_BOOTSTRAP = 1,
  RS_GATE_XOR = 2,
  RS_GATE_AND = 3,
  RS_GATE_RECRYPT = 4
};
void rs_gates(RsEvaluation *, uint32_t table, uint32_t count, uint32_t kind);

#ifdef __cplusplus
}
#endif
