// RUN: ringsmith-opt %s -circuit-inline -split-input-file -verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=func.func

func.func private @identity(%x: i1) -> i1 { return %x : i1 }
func.func private @nand(%a: i1, %b: i1) -> i1 {
  %0 = circuit.and %a, %b : i1
  %1 = circuit.not %0 : i1
  %2 = call @identity(%1) : (i1) -> i1
  return %2 : i1
}
// CHECK:      func.func @main
// CHECK-NEXT:   %0 = circuit.and %arg0, %arg1
// CHECK-NEXT:   %1 = circuit.not %0
// CHECK-NEXT:   %2 = circuit.and %1, %arg0
// CHECK-NEXT:   %3 = circuit.not %2
// CHECK-NEXT:   return %3
func.func @main(%a: i1, %b: i1) -> i1 {
  %0 = call @nand(%a, %b) : (i1, i1) -> i1
  %1 = call @nand(%0, %a) : (i1, i1) -> i1
  return %1 : i1
}

// -----
func.func @main(%x: i1) -> i1 {
  // expected-error @below {{@main is recursive}}
  %0 = call @main(%x) : (i1) -> i1
  return %0 : i1
}

// -----
func.func private @external(i1) -> i1
func.func @main(%x: i1) -> i1 {
  // expected-error @below {{@external needs a body of one block}}
  %0 = call @external(%x) : (i1) -> i1
  return %0 : i1
}

// -----
// expected-error @below {{a circuit needs a function @main}}
module {}
