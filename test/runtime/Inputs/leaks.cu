// Kernels that check_constant_time.py must refuse, and one that it must not.
#include "runtime/ring/Modular.h"

using namespace ringsmith;

extern "C" {

__global__ void reducesInALoop(Word *words, Word q) {
  Word x = words[threadIdx.x];
#pragma unroll 1
  while (x >= q)
    x = x / 2 - q;
  words[threadIdx.x] = x;
}

__global__ void looksUp(Word *words, const Word *table, ShoupFactor w, Word q) {
  words[threadIdx.x] = table[mulMod(words[threadIdx.x], w, q)];
}

__global__ void looksUpThroughSharedMemory(Word *words, const Word *table) {
  __shared__ Word tile[32];
  tile[threadIdx.x] = words[threadIdx.x];
  __syncthreads();
  words[threadIdx.x] = table[tile[31 - threadIdx.x]];
}

__global__ void looksUpARoundLater(Word *words, const Word *table, uint32_t rounds) {
  Word index = 0;
#pragma unroll 1
  for (uint32_t round = 0; round < rounds; ++round)
    index += table[index];
  words[threadIdx.x] = index;
}

__global__ void skipsZeros(Word *words, Word *counts, Word q) {
  const Word x = words[threadIdx.x];
  if (x != 0)
    counts[threadIdx.x] = 1;
  words[threadIdx.x] = reduceOnce(x, q);
}

__global__ void testsOneBit(Word *words, Word *counts) {
  if ((words[threadIdx.x] & 4) != 0)
    counts[threadIdx.x] = 1;
}

__global__ void divides(Word *words, Word q) { words[threadIdx.x] = q / words[threadIdx.x]; }

__global__ void multiplies(Word *words, ShoupFactor w, Modulus q) {
  const Word x = words[threadIdx.x];
  words[threadIdx.x] = montgomeryReduce(uint64_t{x} * mulMod(x, w, q.value), q);
}
}
