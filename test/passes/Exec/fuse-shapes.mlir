// RUN: ringsmith-opt %s -exec-fuse=code-limit=0 | FileCheck %s --check-prefix=SMALL
// RUN: ringsmith-opt %s -exec-fuse | FileCheck %s
!poly = !exec.poly<coeff, 2>

// The same region with its gates and operands in another order shares the kernel.
// CHECK:     func.func private @kernel_0
// CHECK-NOT: func.func private
// CHECK:     func.func @main
// SMALL-COUNT-6: exec.batch #exec.pointwise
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
