// RUN: ringsmith-opt %s -circuit-measure | FileCheck %s

// A product that reaches no output is counted, but adds no depth.
// CHECK: fhe.source = #fhe.source<depth = 2, multiplications = 3>
func.func @main(%a: i1, %b: i1, %c: i1) -> i1 {
  %0 = circuit.and %a, %b : i1
  %1 = circuit.xor %0, %c : i1
  %2 = circuit.and %1, %a : i1
  %dead = circuit.and %2, %c : i1
  return %2 : i1
}
