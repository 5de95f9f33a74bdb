// RUN: ringsmith-opt %s -canonicalize | FileCheck %s
!three = !fhe.ct<1, coeff, 3>
!two = !fhe.ct<1, coeff, 2>
!one = !fhe.ct<1, coeff, 1>

// CHECK-LABEL: @identities
// CHECK-NEXT:  return %arg0
func.func @identities(%a: !three) -> !three {
  %0 = fhe.add %a : (!three) -> !three
  %1 = fhe.not %0 : (!three) -> !three
  %2 = fhe.not %1 : (!three) -> !three
  %3 = fhe.drop %2 : (!three) -> !three
  return %3 : !three
}

// CHECK-LABEL: @two_drops
// CHECK-NEXT:  fhe.drop %arg0 : (!fhe.ct<1, coeff, 3>) -> !fhe.ct<1, coeff, 1>
// CHECK-NEXT:  return
func.func @two_drops(%a: !three) -> !one {
  %0 = fhe.drop %a : (!three) -> !two
  %1 = fhe.drop %0 : (!two) -> !one
  return %1 : !one
}

// CHECK-LABEL: @a_switch_is_no_drop
// CHECK-NEXT:  fhe.mod_switch
// CHECK-NEXT:  fhe.drop
// CHECK-NEXT:  fhe.not
func.func @a_switch_is_no_drop(%a: !three) -> !one {
  %0 = fhe.mod_switch %a : (!three) -> !two
  %1 = fhe.drop %0 : (!two) -> !one
  %2 = fhe.not %1 : (!one) -> !one
  return %2 : !one
}
