// RUN: ringsmith-opt %s | ringsmith-opt | FileCheck %s
// RUN: ringsmith-opt %s -mlir-print-op-generic | ringsmith-opt | FileCheck %s
!coeff = !exec.poly<coeff, 2>
!ntt = !exec.poly<ntt, 2>
!product = !exec.poly<product, 1>

// CHECK-LABEL: @on_values
func.func @on_values() {
  // CHECK-NEXT: %0:2 = exec.source input noise 2.850000e+01 : !exec.poly<coeff, 2>, !exec.poly<coeff, 2>
  // CHECK-NEXT: %1:2 = exec.batch #exec.to_ntt<limbs = 2> x 2(%0#0, %0#1)
  // CHECK-NEXT: %2 = exec.mul %1#0, %1#1 : {{.*}} -> !exec.poly<product, 1>
  // CHECK-NEXT: %3 = exec.add %2, %1#0
  // CHECK-NEXT: %4 = exec.add_one %3
  // CHECK-NEXT: exec.sink output %0#0, %0#1 limbs 1 noise 3.000000e+00
  %a:2 = exec.source input noise 28.5 : !coeff, !coeff
  %t:2 = exec.batch #exec.to_ntt<limbs = 2> x 2 (%a#0, %a#1) : (!coeff, !coeff) -> (!ntt, !ntt)
  %product = exec.mul %t#0, %t#1 : (!ntt, !ntt) -> !product
  %sum = exec.add %product, %t#0 : (!product, !ntt) -> !product
  %next = exec.add_one %sum : (!product) -> !product
  exec.sink output %a#0, %a#1 limbs 1 noise 3.0 : !coeff, !coeff
  return
}

// CHECK-LABEL: @on_memory
func.func @on_memory() {
  // CHECK-NEXT: exec.place input [4, -1] limbs 2 noise 1.000000e+00
  // CHECK-NEXT: exec.launch #exec.relinearize<limbs = 2, kept = 1, key = 1, special = 3> x 1 [0, 4, 8, 12, 13] {keysAt = array<i32: 20>}
  exec.place input [4, -1] limbs 2 noise 1.0
  exec.launch #exec.relinearize<limbs = 2, kept = 1, key = 1, special = 3> x 1 [0, 4, 8, 12, 13]
      {keysAt = array<i32: 20>}
  return
}
