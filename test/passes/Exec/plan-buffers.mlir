// RUN: ringsmith-opt %s -exec-plan-buffers | FileCheck %s
// RUN: not ringsmith-opt %s -exec-plan-buffers=memory-limit=1000 2> %t
// RUN: least=$(sed -En 's/.*the least that would do is --memory-limit ([0-9]+)kB/\1/p' %t); \
// RUN:   ringsmith-opt %s -exec-plan-buffers=memory-limit=${least}000 \
// RUN:     | FileCheck %s --check-prefix=TIGHT && \
// RUN:   not ringsmith-opt %s -exec-plan-buffers=memory-limit=$((least - 1))000
!coeff = !exec.poly<coeff, 1>

// Four values are alive at most, and a dead one's place is used again.
// CHECK:      #exec.memory<arena = 4, host = 0>
// CHECK:      exec.place input {{\[}}[[A:[0-3]]], [[B:[0-3]]]] limbs 1
// CHECK-NEXT: exec.place input [] limbs 0
// CHECK-NEXT: exec.launch #exec.pointwise<{{.*}}> x 1 {{\[}}[[A]], [[C:[0-3]]]]
// CHECK-NEXT: exec.launch #exec.pointwise<{{.*}}> x 1 {{\[}}[[C]], [[D:[0-3]]]]
// CHECK-NEXT: exec.launch #exec.pointwise<{{.*}}> x 1 {{\[}}[[D]], [[C]]]
// CHECK-NEXT: exec.launch #exec.pointwise<{{.*}}> x 1 {{\[}}[[A]], [[D]]]
// CHECK-NEXT: exec.place output {{\[}}[[C]], [[D]]]

// TIGHT: #exec.memory<arena = 2, host = {{[1-9]}}>
// TIGHT: exec.launch #exec.spill
// TIGHT: exec.launch #exec.fill
module attributes {fhe.parameters = #fhe.parameters<
    ring = 257, batch = 16, chain = [65537], special = [], keys = []>} {
  func.func @main() {
    %a:2 = exec.source input noise 1.0 : !coeff, !coeff
    %unused:2 = exec.source input noise 1.0 : !coeff, !coeff
    %0 = exec.batch #exec.pointwise<limbs = 1, kernel = 0> x 1 (%a#0) : (!coeff) -> !coeff
    %1 = exec.batch #exec.pointwise<limbs = 1, kernel = 0> x 1 (%0) : (!coeff) -> !coeff
    %2 = exec.batch #exec.pointwise<limbs = 1, kernel = 0> x 1 (%1) : (!coeff) -> !coeff
    %3 = exec.batch #exec.pointwise<limbs = 1, kernel = 0> x 1 (%a#0) : (!coeff) -> !coeff
    exec.sink output %2, %3 limbs 1 noise 1.0 : !coeff, !coeff
    exec.sink output %a#0, %a#1 limbs 1 noise 1.0 : !coeff, !coeff
    return
  }
}
