// RUN: ringsmith-opt %s | ringsmith-opt | FileCheck %s
// RUN: ringsmith-opt %s -mlir-print-op-generic | ringsmith-opt | FileCheck %s

// CHECK: circuit.inputs = [#circuit.port<"x" : i4>, #circuit.port<"k" : !circuit.array<2 x i4>, public = true>]
// CHECK-SAME: circuit.outputs = [#circuit.port<"y" : i4>]
module attributes {
  circuit.inputs = [#circuit.port<"x" : i4>, #circuit.port<"k" : !circuit.array<2 x i4>, public = true>],
  circuit.outputs = [#circuit.port<"y" : i4>]
} {
  // CHECK-LABEL: @gates
  func.func @gates(%a: i2, %b: i2) -> i4 {
    // CHECK-NEXT: %0 = circuit.constant 1 : i2
    // CHECK-NEXT: %1 = circuit.xor %arg0, %0 : i2
    // CHECK-NEXT: %2 = circuit.and %1, %arg1 : i2
    // CHECK-NEXT: %3 = circuit.or %2, %arg0 : i2
    // CHECK-NEXT: %4 = circuit.not %3 : i2
    // CHECK-NEXT: %5 = circuit.lookup %4 : i2 -> i4 in dense<[7, 0, 2, 5]> : tensor<4xi4>
    %0 = circuit.constant 1 : i2
    %1 = circuit.xor %a, %0 : i2
    %2 = circuit.and %1, %b : i2
    %3 = circuit.or %2, %a : i2
    %4 = circuit.not %3 : i2
    %5 = circuit.lookup %4 : i2 -> i4 in dense<[7, 0, 2, 5]> : tensor<4xi4>
    return %5 : i4
  }

  // CHECK-LABEL: @wiring
  func.func @wiring(%x: i4, %i: index) -> i8 {
    // CHECK-NEXT: %0 = circuit.extract %arg0[%arg1] : i4 -> i2
    // CHECK-NEXT: %1 = circuit.concat %0, %0 : (i2, i2) -> i4
    // CHECK-NEXT: %2 = circuit.shift rotate_left %1 by %arg1 : i4
    // CHECK-NEXT: %3 = circuit.array %1, %2 : !circuit.array<2 x i4>
    // CHECK-NEXT: %4 = circuit.insert %arg0 into %3[%arg1] : i4 into !circuit.array<2 x i4>
    // CHECK-NEXT: %5 = circuit.cast %4 : !circuit.array<2 x i4> -> i8
    %0 = circuit.extract %x[%i] : i4 -> i2
    %1 = circuit.concat %0, %0 : (i2, i2) -> i4
    %2 = circuit.shift rotate_left %1 by %i : i4
    %3 = circuit.array %1, %2 : !circuit.array<2 x i4>
    %4 = circuit.insert %x into %3[%i] : i4 into !circuit.array<2 x i4>
    %5 = circuit.cast %4 : !circuit.array<2 x i4> -> i8
    return %5 : i8
  }

  // CHECK-LABEL: @generate
  func.func @generate(%x: i4) -> !circuit.array<4 x i1> {
    // CHECK-NEXT: circuit.generate : !circuit.array<4 x i1> {
    // CHECK-NEXT: ^bb0(%[[I:.*]]: index):
    // CHECK-NEXT:   circuit.extract %arg0[%[[I]]]
    %0 = circuit.generate : !circuit.array<4 x i1> {
    ^bb0(%i: index):
      %bit = circuit.extract %x[%i] : i4 -> i1
      circuit.yield %bit : i1
    }
    return %0 : !circuit.array<4 x i1>
  }

  // CHECK-LABEL: @control
  func.func @control(%x: i4, %from: index, %to: index) -> i4 {
    // CHECK-NEXT: circuit.for %arg1 to %arg2(%arg0) : (i4) -> i4 {
    // CHECK-NEXT: ^bb0(%[[I:.*]]: index, %[[STATE:.*]]: i4):
    // CHECK-NEXT:   %[[FIRST:.*]] = circuit.index eq %[[I]], %arg1
    // CHECK-NEXT:   circuit.if %[[FIRST]] -> i4 {
    // CHECK-NEXT:     circuit.from_index %[[I]] : i4
    // CHECK:        } else {
    // CHECK-NEXT:     circuit.yield %[[STATE]] : i4
    %0 = circuit.for %from to %to (%x) : (i4) -> i4 {
    ^bb0(%i: index, %state: i4):
      %first = circuit.index eq %i, %from
      %next = circuit.if %first -> i4 {
        %bits = circuit.from_index %i : i4
        circuit.yield %bits : i4
      } else {
        circuit.yield %state : i4
      }
      circuit.yield %next : i4
    }
    return %0 : i4
  }
}
