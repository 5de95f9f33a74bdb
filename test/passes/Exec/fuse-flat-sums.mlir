// Within this limit the two sums must share a flat kernel. It adds both ones, although they cancel
// modulo 2: another kernel may hold the rest of the same tensor product, and must see equal words.
// RUN: ringsmith-opt %s -exec-fuse=code-limit=8 | FileCheck %s --implicit-check-not=exec.kernel
!poly = !exec.poly<ntt, 2>

// CHECK:         @kernel_0({{.*}}) -> i32 attributes {exec.kernel
// CHECK-COUNT-4: arith.addi
// CHECK-NOT:     arith.addi
// CHECK:         func.func @main
func.func @main() {
  %a:3 = exec.source input noise 1.0 : !poly, !poly, !poly
  %0 = exec.add_one %a#0 : (!poly) -> !poly
  %1 = exec.add_one %a#1 : (!poly) -> !poly
  %2 = exec.add %0, %1, %a#2 : (!poly, !poly, !poly) -> !poly

  %b:3 = exec.source input noise 1.0 : !poly, !poly, !poly
  %3 = exec.add_one %b#0 : (!poly) -> !poly
  %4 = exec.add %3, %b#1, %b#2 : (!poly, !poly, !poly) -> !poly
  %5 = exec.add_one %4 : (!poly) -> !poly

  %y:2 = exec.batch #exec.pointwise<limbs = 2, kernel = 9> x 2 (%2, %5)
      : (!poly, !poly) -> (!exec.poly<coeff, 2>, !exec.poly<coeff, 2>)
  exec.sink output %y#0, %y#1 limbs 2 noise 1.0 : !exec.poly<coeff, 2>, !exec.poly<coeff, 2>
  return
}
