// RUN: ringsmith-opt %s -split-input-file -fhe-cancel-sums | FileCheck %s

// CHECK-LABEL: @main
// CHECK-NEXT:  %[[SUM:.*]] = fhe.add %arg0, %arg2 :
// CHECK-NEXT:  %[[NOT:.*]] = fhe.not %[[SUM]]
// CHECK-NEXT:  return %[[NOT]]
!ct = !fhe.ct<1, coeff, ?>
func.func @main(%a: !ct, %b: !ct, %c: !ct) -> !ct {
  %0 = fhe.add %a, %b : (!ct, !ct) -> !ct
  %1 = fhe.not %b : (!ct) -> !ct
  %2 = fhe.add %1, %c : (!ct, !ct) -> !ct
  %3 = fhe.add %0, %2 : (!ct, !ct) -> !ct
  return %3 : !ct
}

// -----

// Nothing repeats.
// CHECK-LABEL: @main
// CHECK-NEXT:  %[[SUM:.*]] = fhe.add %arg0, %arg1 :
// CHECK-NEXT:  fhe.add %[[SUM]], %arg2 :
!ct = !fhe.ct<1, coeff, ?>
func.func @main(%a: !ct, %b: !ct, %c: !ct) -> !ct {
  %0 = fhe.add %a, %b : (!ct, !ct) -> !ct
  %1 = fhe.add %0, %c : (!ct, !ct) -> !ct
  return %1 : !ct
}

// -----

// What remains would be no ciphertext.
// CHECK-LABEL: @main
// CHECK-NEXT:  fhe.encode
// CHECK-NEXT:  fhe.add %arg0, %0, %arg0 :
!ct = !fhe.ct<1, coeff, ?>
!plain = !fhe.ct<0, coeff, ?>
func.func @main(%a: !ct, %p: i1) -> !ct {
  %0 = fhe.encode %p : (i1) -> !plain
  %1 = fhe.add %a, %0, %a : (!ct, !plain, !ct) -> !ct
  return %1 : !ct
}
