// RUN: ringsmith-opt %s -exec-fuse | FileCheck %s --implicit-check-not=exec.kernel \
// RUN:   --implicit-check-not=exec.add
// RUN: ringsmith-opt %s -exec-fuse=fuse=false | grep 'exec.batch #exec.pointwise' | count 4
// RUN: ringsmith-opt %s -exec-fuse=code-limit=0 | not grep exec.add
!poly = !exec.poly<coeff, 2>

// Two regions of two operations each, with the same shape.
// CHECK:     func.func private @kernel_0({{.*}}) -> i32 attributes {exec.kernel
// CHECK:     arith.addi
// CHECK:     func.func @main
// CHECK-DAG: exec.batch #exec.pointwise<limbs = 2, kernel = 0> x 1(%0#{{.}}, %0#{{.}})
// CHECK-DAG: exec.batch #exec.pointwise<limbs = 2, kernel = 0> x 1(%1#{{.}}, %1#{{.}})
// CHECK:     exec.sink output
func.func @main() {
  %a:2 = exec.source input noise 1.0 : !poly, !poly
  %b:2 = exec.source input noise 1.0 : !poly, !poly
  %0 = exec.add %a#0, %a#1 : (!poly, !poly) -> !poly
  %1 = exec.add_one %0 : (!poly) -> !poly
  %2 = exec.add %b#0, %b#1 : (!poly, !poly) -> !poly
  %3 = exec.add_one %2 : (!poly) -> !poly
  exec.sink output %1, %3 limbs 2 noise 1.0 : !poly, !poly
  return
}
