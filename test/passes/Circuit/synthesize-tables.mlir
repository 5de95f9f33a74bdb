// RUN: ringsmith-opt %s -circuit-synthesize-tables | FileCheck %s --implicit-check-not=circuit.and

// The majority of three bits has three monomials, but needs one AND.
// CHECK-LABEL: @majority
// CHECK: circuit.and
func.func @majority(%x: i3) -> i1 {
  %0 = circuit.lookup %x : i3 -> i1 in dense<[0, 0, 0, 1, 0, 1, 1, 1]> : tensor<8xi1>
  return %0 : i1
}

// CHECK-LABEL: @gray_code
// CHECK: %[[LOW:.*]] = circuit.xor
// CHECK: circuit.concat %{{.*}}, %[[LOW]]
func.func @gray_code(%x: i2) -> i2 {
  %0 = circuit.lookup %x : i2 -> i2 in dense<[0, 1, 3, 2]> : tensor<4xi2>
  return %0 : i2
}
