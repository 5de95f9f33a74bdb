// RUN: ringsmith-opt %s -circuit-remove-dead-gates | FileCheck %s

// CHECK:      @main(%arg0: i1, %arg1: i1)
// CHECK-NEXT:   %0 = circuit.not %arg0
// CHECK-NEXT:   return %0
func.func @main(%a: i1, %unused: i1) -> i1 {
  %0 = circuit.not %a : i1
  %1 = circuit.and %0, %unused : i1
  %2 = circuit.xor %1, %a : i1
  return %0 : i1
}
