// RUN: ringsmith-opt %s -circuit-simplify | FileCheck %s

// CHECK-LABEL: @shared
// CHECK-NEXT: %0 = circuit.and %arg0, %arg1
// CHECK-NEXT: return %0, %0
func.func @shared(%a: i1, %b: i1) -> (i1, i1) {
  %0 = circuit.and %a, %b : i1
  %1 = circuit.and %b, %a : i1
  return %0, %1 : i1, i1
}

// CHECK-LABEL: @folded
// CHECK-NEXT: circuit.constant true
// CHECK-NEXT: %[[INVERSE:.*]] = circuit.not %arg0
// CHECK-NEXT: %[[ZERO:.*]] = circuit.constant false
// CHECK-NEXT: return %[[INVERSE]], %[[ZERO]], %arg1, %arg0
func.func @folded(%a: i1, %b: i1) -> (i1, i1, i1, i1) {
  %one = circuit.constant true
  %0 = circuit.xor %one, %a : i1
  %1 = circuit.and %0, %a : i1
  %2 = circuit.xor %1, %b : i1
  %3 = circuit.xor %0, %one : i1
  return %0, %1, %2, %3 : i1, i1, i1, i1
}

// CHECK-LABEL: @not_reassociated
// CHECK-NEXT: %0 = circuit.xor %arg0, %arg1
// CHECK-NEXT: %1 = circuit.xor %0, %arg0
func.func @not_reassociated(%a: i1, %b: i1) -> i1 {
  %0 = circuit.xor %a, %b : i1
  %1 = circuit.xor %0, %a : i1
  return %1 : i1
}
