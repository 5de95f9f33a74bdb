// The cases of scheme-bench. Each returns whether what it timed gave the right result.
#pragma once

#include "bench/schemes/Trial.h"
#include "runtime/ring/Twiddles.h"
#include "runtime/schemes/bfv/ProductEnds.h"

namespace ringsmith::bench {

/// The steps of key generation that are timed. Each ends with its key ready for use.
struct KeySteps {
  bool secret = false;
  bool publicKey = false;
  bool relinearization = false;
};

// Under BFV.
bool makeKeys(Trial &trial, KeySteps steps);
bool encrypt(Trial &trial);
bool decrypt(Trial &trial);
bool add(Trial &trial);

/// From and to coefficient form, but for CKKS, which stays in NTT form.
bool multiply(Trial &trial, SchemeKind scheme, bfv::Method method);
/// From and to coefficient form.
bool multiplyAndRelinearize(Trial &trial, SchemeKind scheme, bfv::Method method);

enum class Encryption { SecretKey, PublicKey };
/// Counts the bits of precision of CKKS after encryption, and after each of three squarings.
bool measurePrecision(Trial &trial, Encryption encryption);

// On one polynomial.
bool transform(Trial &trial, Direction direction);
bool reduceToOnePrime(Trial &trial);
bool decompose(Trial &trial);
bool reconstruct(Trial &trial);
bool extendBase(Trial &trial);
bool divideAndFloor(Trial &trial);

} // namespace ringsmith::bench
