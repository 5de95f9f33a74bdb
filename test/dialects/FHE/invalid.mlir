// RUN: ringsmith-opt %s -split-input-file -verify-diagnostics

// expected-error @below {{the degree must be 0 to 2}}
func.func private @f(!fhe.ct<3, coeff, 1>)

// -----
// expected-error @below {{the number of limbs must be 1 to}}
func.func private @f(!fhe.ct<1, coeff, 0>)

// -----
func.func @f(%a: i1) {
  // expected-error @below {{needs a result of degree 0, not 1}}
  %0 = fhe.encode %a : (i1) -> !fhe.ct<1, coeff, 2>
  return
}

// -----
func.func @f(%a: !fhe.ct<1, coeff, 2>) {
  // expected-error @below {{needs an operand of degree 0, not 1}}
  %0 = fhe.lift %a : (!fhe.ct<1, coeff, 2>) -> !fhe.ct<1, coeff, 2>
  return
}

// -----
func.func @f() {
  // expected-error @below {{needs at least one term}}
  %0 = fhe.add  : () -> !fhe.ct<1, coeff, 2>
  return
}

// -----
func.func @f(%a: !fhe.ct<1, coeff, 2>, %b: !fhe.ct<1, coeff, 3>) {
  // expected-error @below {{a modulus switch or a drop is missing}}
  %0 = fhe.add %a, %b : (!fhe.ct<1, coeff, 2>, !fhe.ct<1, coeff, 3>) -> !fhe.ct<1, coeff, 2>
  return
}

// -----
func.func @f(%a: !fhe.ct<1, coeff, 2>, %b: !fhe.ct<1, ntt, 2>) {
  // expected-error @below {{needs an operand in coeff form, not ntt}}
  %0 = fhe.add %a, %b : (!fhe.ct<1, coeff, 2>, !fhe.ct<1, ntt, 2>) -> !fhe.ct<1, coeff, 2>
  return
}

// -----
func.func @f(%a: !fhe.ct<2, product, 2>, %b: !fhe.ct<1, coeff, 2>) {
  // expected-error @below {{needs an operand in ntt form, not coeff}}
  %0 = fhe.add %a, %b : (!fhe.ct<2, product, 2>, !fhe.ct<1, coeff, 2>) -> !fhe.ct<2, product, 2>
  return
}

// -----
func.func @f(%a: !fhe.ct<2, product, 2>, %b: !fhe.ct<1, ntt, 2>) {
  // expected-error @below {{needs a result of degree 2, not 1}}
  %0 = fhe.add %a, %b : (!fhe.ct<2, product, 2>, !fhe.ct<1, ntt, 2>) -> !fhe.ct<1, product, 2>
  return
}

// -----
func.func @f(%a: !fhe.ct<1, ntt, 2>) {
  // expected-error @below {{needs a result in ntt form, not coeff}}
  %0 = fhe.not %a : (!fhe.ct<1, ntt, 2>) -> !fhe.ct<1, coeff, 2>
  return
}

// -----
func.func @f(%a: !fhe.ct<2, product, 2>, %b: !fhe.ct<1, ntt, 2>) {
  // expected-error @below {{not 2: relinearize it first}}
  %0 = fhe.mul %a, %b : (!fhe.ct<2, product, 2>, !fhe.ct<1, ntt, 2>) -> !fhe.ct<2, product, 2>
  return
}

// -----
func.func @f(%a: !fhe.ct<1, ntt, 2>, %b: !fhe.ct<1, coeff, 2>) {
  // expected-error @below {{needs an operand in ntt form, not coeff}}
  %0 = fhe.mul %a, %b : (!fhe.ct<1, ntt, 2>, !fhe.ct<1, coeff, 2>) -> !fhe.ct<2, product, 2>
  return
}

// -----
func.func @f(%a: !fhe.ct<1, ntt, 2>, %b: !fhe.ct<0, ntt, 2>) {
  // expected-error @below {{needs a result of degree 1, not 2}}
  %0 = fhe.mul %a, %b : (!fhe.ct<1, ntt, 2>, !fhe.ct<0, ntt, 2>) -> !fhe.ct<2, product, 2>
  return
}

// -----
func.func @f(%a: !fhe.ct<1, product, 2>) {
  // expected-error @below {{needs an operand of degree 2, not 1}}
  %0 = fhe.relinearize %a : (!fhe.ct<1, product, 2>) -> !fhe.ct<1, coeff, 2>
  return
}

// -----
func.func @f(%a: !fhe.ct<2, product, 2>) {
  // expected-error @below {{relinearize it first}}
  %0 = fhe.mod_switch %a : (!fhe.ct<2, product, 2>) -> !fhe.ct<1, coeff, 1>
  return
}

// -----
func.func @f(%a: !fhe.ct<1, coeff, 2>) {
  // expected-error @below {{cannot go from 2 limbs to 2}}
  %0 = fhe.mod_switch %a : (!fhe.ct<1, coeff, 2>) -> !fhe.ct<1, coeff, 2>
  return
}

// -----
func.func @f(%a: !fhe.ct<1, coeff, 2>) {
  // expected-error @below {{cannot go from 2 limbs to 3}}
  %0 = fhe.drop %a : (!fhe.ct<1, coeff, 2>) -> !fhe.ct<1, coeff, 3>
  return
}

// -----
func.func @f(%a: !fhe.ct<1, product, 2>) {
  // expected-error @below {{needs an operand in coeff form, not product}}
  %0 = fhe.to_ntt %a : (!fhe.ct<1, product, 2>) -> !fhe.ct<1, ntt, 2>
  return
}

// -----
func.func @f(%a: !fhe.ct<2, product, 2>) {
  // expected-error @below {{relinearize it first}}
  %0 = fhe.to_coeff %a : (!fhe.ct<2, product, 2>) -> !fhe.ct<2, coeff, 2>
  return
}

// -----
// expected-error @below {{the batch must have 1 to}}
#p = #fhe.parameters<ring = 257, batch = 0, chain = [65537], special = [], keys = []>

// -----
// expected-error @below {{513 is not a prime}}
#p = #fhe.parameters<ring = 257, batch = 1, chain = [513], special = [], keys = []>

// -----
// expected-error @below {{occurs twice}}
#p = #fhe.parameters<ring = 257, batch = 1, chain = [65537], special = [65537], keys = []>

// -----
// expected-error @below {{must be a #fhe.key}}
#p = #fhe.parameters<ring = 257, batch = 1, chain = [65537], special = [], keys = [1]>

// -----
// expected-error @below {{does not fit 1 + 0 primes}}
#p = #fhe.parameters<ring = 257, batch = 1, chain = [65537], special = [], keys = [#fhe.key<chain = 1, special = 1, digit = 1>]>
