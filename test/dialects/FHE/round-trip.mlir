// RUN: ringsmith-opt %s | ringsmith-opt | FileCheck %s
// RUN: ringsmith-opt %s -mlir-print-op-generic | ringsmith-opt | FileCheck %s

// CHECK: #fhe.parameters<ring = 257, batch = 16, chain = [65537, 12289], special = [40961], keys = [#fhe.key<chain = 2, special = 1, digit = 1>]>
module attributes {fhe.parameters = #fhe.parameters<
    ring = 257, batch = 16, chain = [65537, 12289], special = [40961],
    keys = [#fhe.key<chain = 2, special = 1, digit = 1>]>} {
  // CHECK-LABEL: @undecided
  func.func @undecided(%a: !fhe.ct<1, ?, ?>) {
    // CHECK-NEXT: fhe.mul %arg0, %arg0 : (!fhe.ct<1, ?, ?>, !fhe.ct<1, ?, ?>) -> !fhe.ct<?, ?, ?>
    %0 = fhe.mul %a, %a : (!fhe.ct<1, ?, ?>, !fhe.ct<1, ?, ?>) -> !fhe.ct<?, ?, ?>
    return
  }

  // CHECK-LABEL: @decided
  func.func @decided(%a: !fhe.ct<1, coeff, 2>, %p: i1) {
    // CHECK-NEXT: %0 = fhe.encode %arg1 : (i1) -> !fhe.ct<0, coeff, 2>
    // CHECK-NEXT: %1 = fhe.lift %0 : (!fhe.ct<0, coeff, 2>) -> !fhe.ct<1, coeff, 2>
    // CHECK-NEXT: %2 = fhe.to_ntt %arg0 : (!fhe.ct<1, coeff, 2>) -> !fhe.ct<1, ntt, 2>
    // CHECK-NEXT: %3 = fhe.mul %2, %2 : {{.*}} -> !fhe.ct<2, product, 2>
    // CHECK-NEXT: %4 = fhe.add %3, %2 : {{.*}} -> !fhe.ct<2, product, 2>
    // CHECK-NEXT: %5 = fhe.relinearize %4 {key = 0 : i32, special = 1 : i32}
    // CHECK-NEXT: %6 = fhe.mod_switch %5 : (!fhe.ct<1, coeff, 2>) -> !fhe.ct<1, coeff, 1>
    // CHECK-NEXT: %7 = fhe.not %6
    // CHECK-NEXT: %8 = fhe.drop %1 : (!fhe.ct<1, coeff, 2>) -> !fhe.ct<1, coeff, 1>
    %0 = fhe.encode %p : (i1) -> !fhe.ct<0, coeff, 2>
    %1 = fhe.lift %0 : (!fhe.ct<0, coeff, 2>) -> !fhe.ct<1, coeff, 2>
    %2 = fhe.to_ntt %a : (!fhe.ct<1, coeff, 2>) -> !fhe.ct<1, ntt, 2>
    %3 = fhe.mul %2, %2 : (!fhe.ct<1, ntt, 2>, !fhe.ct<1, ntt, 2>) -> !fhe.ct<2, product, 2>
    %4 = fhe.add %3, %2 : (!fhe.ct<2, product, 2>, !fhe.ct<1, ntt, 2>) -> !fhe.ct<2, product, 2>
    %5 = fhe.relinearize %4 {key = 0 : i32, special = 1 : i32}
        : (!fhe.ct<2, product, 2>) -> !fhe.ct<1, coeff, 2>
    %6 = fhe.mod_switch %5 : (!fhe.ct<1, coeff, 2>) -> !fhe.ct<1, coeff, 1>
    %7 = fhe.not %6 : (!fhe.ct<1, coeff, 1>) -> !fhe.ct<1, coeff, 1>
    %8 = fhe.drop %1 : (!fhe.ct<1, coeff, 2>) -> !fhe.ct<1, coeff, 1>
    return
  }

  // CHECK-LABEL: @product_with_a_public_value
  func.func @product_with_a_public_value(%a: !fhe.ct<1, product, 2>) {
    // CHECK-NEXT: fhe.to_coeff %arg0 : (!fhe.ct<1, product, 2>) -> !fhe.ct<1, coeff, 2>
    %0 = fhe.to_coeff %a : (!fhe.ct<1, product, 2>) -> !fhe.ct<1, coeff, 2>
    return
  }
}
