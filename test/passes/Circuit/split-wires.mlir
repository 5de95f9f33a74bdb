// RUN: ringsmith-opt %s -circuit-split-wires -split-input-file -verify-diagnostics | FileCheck %s

// Element 0 comes first, and a cast puts it highest.
// CHECK-LABEL: @wiring
// CHECK-NEXT: return %arg1, %arg2, %arg3, %arg0 :
func.func @wiring(%x: !circuit.array<2 x i2>) -> i4 {
  %one = circuit.constant 1 : index
  %0 = circuit.cast %x : !circuit.array<2 x i2> -> i4
  %1 = circuit.shift rotate_left %0 by %one : i4
  return %1 : i4
}

// CHECK-LABEL: @mask
// CHECK-NEXT: %[[ZERO:.*]] = circuit.constant false
// CHECK-NEXT: return %arg0, %[[ZERO]]
func.func @mask(%x: i2) -> i2 {
  %mask = circuit.constant 1 : i2
  %0 = circuit.and %x, %mask : i2
  return %0 : i2
}

// CHECK-LABEL: @or
// CHECK-NEXT: %0 = circuit.not %arg0
// CHECK-NEXT: %1 = circuit.not %arg1
// CHECK-NEXT: %2 = circuit.and %0, %1
// CHECK-NEXT: %3 = circuit.not %2
func.func @or(%a: i1, %b: i1) -> i1 {
  %0 = circuit.or %a, %b : i1
  return %0 : i1
}

// CHECK-LABEL: @flat
// CHECK: circuit.and
func.func @flat(%a: i1) -> i1 {
  %one = circuit.constant true
  %0 = circuit.and %a, %one : i1
  return %0 : i1
}

// -----
func.func @table(%x: i1) -> i2 {
  // expected-error @below {{cannot split 'circuit.lookup' into bits}}
  %0 = circuit.lookup %x : i1 -> i2 in dense<[1, 2]> : tensor<2xi2>
  return %0 : i2
}
