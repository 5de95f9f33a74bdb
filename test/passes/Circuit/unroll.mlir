// RUN: ringsmith-opt %s -circuit-unroll -split-input-file -verify-diagnostics | FileCheck %s

// The carried values swap, so both must be read before either is replaced.
// CHECK-LABEL: @loop
// CHECK-NEXT: %[[FIRST:.*]] = circuit.not %arg0
// CHECK-NEXT: %[[TWO:.*]] = circuit.constant 2 : i4
// CHECK-NEXT: %[[SECOND:.*]] = circuit.xor %arg1, %[[TWO]]
// CHECK-NEXT: return %[[FIRST]], %[[SECOND]]
func.func @loop(%a: i4, %b: i4) -> (i4, i4) {
  %one = circuit.constant 1 : index
  %three = circuit.constant 3 : index
  %0:2 = circuit.for %one to %three (%a, %b) : (i4, i4) -> (i4, i4) {
  ^bb0(%i: index, %x: i4, %y: i4):
    %first = circuit.index eq %i, %one
    %next = circuit.if %first -> i4 {
      %inverse = circuit.not %x : i4
      circuit.yield %inverse : i4
    } else {
      %bits = circuit.from_index %i : i4
      %sum = circuit.xor %x, %bits : i4
      circuit.yield %sum : i4
    }
    circuit.yield %y, %next : i4, i4
  }
  return %0#0, %0#1 : i4, i4
}

// CHECK-LABEL: @generate
// CHECK-NEXT: %[[ZERO:.*]] = circuit.constant 0 : i4
// CHECK-NEXT: %[[ONE:.*]] = circuit.constant 1 : i4
// CHECK-NEXT: circuit.array %[[ZERO]], %[[ONE]]
func.func @generate() -> !circuit.array<2 x i4> {
  %0 = circuit.generate : !circuit.array<2 x i4> {
  ^bb0(%i: index):
    %bits = circuit.from_index %i : i4
    circuit.yield %bits : i4
  }
  return %0 : !circuit.array<2 x i4>
}

// -----
func.func @unknown(%n: index) -> i4 {
  // expected-error @below {{this depends on an integer that is not a constant}}
  %0 = circuit.from_index %n : i4
  return %0 : i4
}
