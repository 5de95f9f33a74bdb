// RUN: ringsmith-opt %s -split-input-file -verify-diagnostics

func.func @f(%a: !exec.poly<coeff, 2>, %b: !exec.poly<coeff, 1>) {
  // expected-error @below {{reads 2 limbs of an operand that has 1}}
  %0 = exec.add %a, %b : (!exec.poly<coeff, 2>, !exec.poly<coeff, 1>) -> !exec.poly<coeff, 2>
  return
}

// -----
func.func @f(%a: !exec.poly<product, 2>, %b: !exec.poly<ntt, 2>) {
  // expected-error @below {{cannot take an operand in product form}}
  %0 = exec.add %a, %b : (!exec.poly<product, 2>, !exec.poly<ntt, 2>) -> !exec.poly<ntt, 2>
  return
}

// -----
func.func @f(%a: !exec.poly<ntt, 2>) {
  // expected-error @below {{cannot take an operand in ntt form}}
  %0 = exec.add_one %a : (!exec.poly<ntt, 2>) -> !exec.poly<coeff, 2>
  return
}

// -----
func.func @f(%a: !exec.poly<ntt, 2>, %b: !exec.poly<ntt, 2>) {
  // expected-error @below {{gives a result in product form}}
  %0 = exec.mul %a, %b : (!exec.poly<ntt, 2>, !exec.poly<ntt, 2>) -> !exec.poly<ntt, 2>
  return
}

// -----
func.func @f(%a: !exec.poly<ntt, 2>, %b: !exec.poly<product, 2>) {
  // expected-error @below {{cannot take an operand in product form}}
  %0 = exec.mul %a, %b : (!exec.poly<ntt, 2>, !exec.poly<product, 2>) -> !exec.poly<product, 2>
  return
}

// -----
func.func @f(%a: !exec.poly<coeff, 2>) {
  // expected-error @below {{as many operands and results for one instance as for another}}
  %0 = exec.batch #exec.to_ntt<limbs = 2> x 2 (%a)
      : (!exec.poly<coeff, 2>) -> !exec.poly<ntt, 2>
  return
}

// -----
func.func @f(%a: !exec.poly<coeff, 2>) {
  // expected-error @below {{gives results in ntt form}}
  %0 = exec.batch #exec.to_ntt<limbs = 2> x 1 (%a)
      : (!exec.poly<coeff, 2>) -> !exec.poly<coeff, 2>
  return
}

// -----
func.func @f(%a: !exec.poly<coeff, 2>) {
  // expected-error @below {{cannot keep 1 of 2 limbs}}
  %0 = exec.batch #exec.extend<limbs = 2, kept = 1> x 1 (%a)
      : (!exec.poly<coeff, 2>) -> !exec.poly<ntt, 1>
  return
}

// -----
func.func @f(%a: !exec.poly<coeff, 2>) {
  // expected-error @below {{cannot keep 2 of 2 limbs}}
  %0 = exec.batch #exec.mod_switch<limbs = 2, kept = 2> x 1 (%a)
      : (!exec.poly<coeff, 2>) -> !exec.poly<coeff, 2>
  return
}

// -----
func.func @f(%a: !exec.poly<coeff, 3>) {
  // expected-error @below {{gives results of 2 limbs}}
  %0 = exec.batch #exec.mod_switch<limbs = 3, kept = 2> x 1 (%a)
      : (!exec.poly<coeff, 3>) -> !exec.poly<coeff, 1>
  return
}

// -----
func.func @f(%a: !exec.poly<product, 2>) {
  // expected-error @below {{needs 3 operands and 2 results}}
  %0 = exec.batch #exec.relinearize<limbs = 2, kept = 2, key = 0, special = 1> x 1 (%a, %a)
      : (!exec.poly<product, 2>, !exec.poly<product, 2>) -> !exec.poly<coeff, 2>
  return
}

// -----
func.func @f(%a: !exec.poly<coeff, 2>) {
  // expected-error @below {{cannot spill: values have no places yet}}
  %0 = exec.batch #exec.spill x 1 (%a)
      : (!exec.poly<coeff, 2>) -> !exec.poly<coeff, 2>
  return
}

// -----
// expected-error @below {{needs a row of the same length for each instance}}
exec.launch #exec.to_ntt<limbs = 1> x 2 [0, 1, 2]

// -----
// expected-error @below {{cannot keep 3 of 2 limbs}}
exec.launch #exec.relinearize<limbs = 2, kept = 3, key = 0, special = 1> x 1 [0, 4, 8, 12, 15]

// -----
func.func @f(%a: !exec.poly<coeff, 1>) {
  // expected-error @below {{reads 2 limbs of an operand that has 1}}
  exec.sink output %a limbs 2 noise 1.0 : !exec.poly<coeff, 1>
  return
}

// -----
func.func @f(%a: !exec.poly<coeff, 1>) {
  // expected-error @below {{needs 1 weights for each instance}}
  %0 = exec.batch #exec.matrix<limbs = 1, inputs = 1, outputs = 1> x 1 (%a)
      : (!exec.poly<coeff, 1>) -> !exec.poly<coeff, 1>
  return
}

// -----
// expected-error @below {{needs an offset for each of its keys}}
exec.launch #exec.rotate<limbs = 1, special = 1, keys = [0, 1]> x 1 [0, 1] {keysAt = array<i32: 9>}

// -----
// expected-error @below {{cannot be 4}}
module attributes {exec.memory = 4} {}
