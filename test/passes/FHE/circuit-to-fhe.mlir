// RUN: ringsmith-opt %s -circuit-to-fhe | FileCheck %s

module attributes {
    circuit.inputs = [#circuit.port<"s" : i1>, #circuit.port<"p" : i2, public = true>],
    circuit.outputs = [#circuit.port<"y" : i2>]} {
  // CHECK:      @main(%arg0: !fhe.ct<1, ?, ?>, %arg1: i1, %arg2: i1)
  // CHECK-NEXT: %[[CLEAR:.*]] = circuit.and %arg1, %arg2
  // CHECK-NEXT: %[[ENCODED:.*]] = fhe.encode %[[CLEAR]] : (i1) -> !fhe.ct<0, ?, ?>
  // CHECK-NEXT: %[[PRODUCT:.*]] = fhe.mul %arg0, %[[ENCODED]]
  // CHECK-NEXT: %[[SUM:.*]] = fhe.add %[[PRODUCT]], %[[ENCODED]]
  // CHECK-NEXT: %[[NOT:.*]] = fhe.not %[[SUM]]
  // CHECK-NEXT: return %[[NOT]], %[[ENCODED]]
  func.func @main(%s: i1, %p: i1, %q: i1) -> (i1, i1) {
    %clear = circuit.and %p, %q : i1
    %0 = circuit.and %s, %clear : i1
    %1 = circuit.xor %0, %clear : i1
    %2 = circuit.not %1 : i1
    %dead = circuit.and %2, %s : i1
    return %2, %clear : i1, i1
  }
}
