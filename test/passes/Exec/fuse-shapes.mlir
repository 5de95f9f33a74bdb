// RUN: ringsmith-opt %s -split-input-file -exec-fuse=code-limit=0 | FileCheck %s --check-prefix=SMALL
// RUN: ringsmith-opt %s -split-input-file -exec-fuse=code-limit=9 | FileCheck %s --check-prefix=FLAT
// RUN: ringsmith-opt %s -split-input-file -exec-fuse | FileCheck %s
!poly = !exec.poly<coeff, 2>

// The same region with its gates and operands in another order shares the kernel.
// CHECK:     func.func private @kernel_0
// CHECK-NOT: func.func private
// CHECK:     func.func @main
// SMALL-COUNT-6: exec.batch <pointwise
// FLAT:      func.func @main
func.func @main() {
  %a:3 = exec.source input noise 1.0 : !poly, !poly, !poly
  %b:3 = exec.source input noise 1.0 : !poly, !poly, !poly
  %0 = exec.add %a#0, %a#1 : (!poly, !poly) -> !poly
  %1 = exec.add %0, %a#2 : (!poly, !poly) -> !poly
  %2 = exec.add_one %a#0 : (!poly) -> !poly
  %3 = exec.add_one %b#2 : (!poly) -> !poly
  %4 = exec.add %b#1, %b#2 : (!poly, !poly) -> !poly
  %5 = exec.add %b#0, %4 : (!poly, !poly) -> !poly
  exec.sink output %1, %2, %3, %5 limbs 2 noise 1.0 : !poly, !poly, !poly, !poly
  return
}

// -----
!poly = !exec.poly<ntt, 2>

// Too large to share one kernel, each sum is made flat. It must still add one twice: as the factor
// of a product, it has to be the same words in every kernel that computes it.
// FLAT:         func.func private @kernel_0
// FLAT-COUNT-2: arith.constant 1 : i32
// FLAT:         func.func @main
func.func @main() {
  %a:4 = exec.source input noise 1.0 : !poly, !poly, !poly, !poly
  %0 = exec.add_one %a#0 : (!poly) -> !poly
  %1 = exec.add_one %0 : (!poly) -> !poly
  %2 = exec.add %1, %a#1 : (!poly, !poly) -> !poly
  %3 = exec.add %1, %a#2 : (!poly, !poly) -> !poly
  %4 = exec.add %1, %a#3 : (!poly, !poly) -> !poly
  exec.sink output %2, %3, %4 limbs 2 noise 1.0 : !poly, !poly, !poly
  return
}
