// RUN: ringsmith-opt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @constants
// CHECK-NEXT: %[[RESULT:.*]] = circuit.constant 6 : i4
// CHECK-NEXT: return %[[RESULT]]
func.func @constants() -> i4 {
  %two = circuit.constant 2 : index
  %four = circuit.index mul %two, %two
  %0 = circuit.from_index %four : i4
  %1 = circuit.not %0 : i4
  %2 = circuit.extract %1[%two] : i4 -> i2
  %3 = circuit.lookup %2 : i2 -> i4 in dense<[0, 1, 6, 3]> : tensor<4xi4>
  return %3 : i4
}

// CHECK-LABEL: @identities
// CHECK-NEXT: return %arg0
func.func @identities(%x: i4) -> i4 {
  %zero = circuit.constant 0 : index
  %0 = circuit.cast %x : i4 -> !circuit.array<2 x i2>
  %1 = circuit.cast %0 : !circuit.array<2 x i2> -> i4
  %2 = circuit.shift left %1 by %zero : i4
  %3 = circuit.array %2 : !circuit.array<1 x i4>
  %4 = circuit.extract %3[%zero] : !circuit.array<1 x i4> -> i4
  %5 = circuit.or %4, %x : i4
  return %5 : i4
}

// What is undefined stays, to be reported if it is ever reached.
// CHECK-LABEL: @undefined
// CHECK: circuit.index div
// CHECK: circuit.from_index
func.func @undefined() -> (index, i1) {
  %zero = circuit.constant 0 : index
  %two = circuit.constant 2 : index
  %0 = circuit.index div %two, %zero
  %1 = circuit.from_index %two : i1
  return %0, %1 : index, i1
}
