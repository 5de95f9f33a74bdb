// RUN: ringsmith-opt %s -canonicalize | FileCheck %s
!ntt = !exec.poly<ntt, 2>
!product = !exec.poly<product, 2>

// CHECK-LABEL: @one_term
// CHECK-NEXT:  return %arg0
func.func @one_term(%a: !ntt) -> !ntt {
  %0 = exec.add %a : (!ntt) -> !ntt
  return %0 : !ntt
}

// CHECK-LABEL: @one_term_of_another_form
// CHECK-NEXT:  exec.add %arg0
func.func @one_term_of_another_form(%a: !ntt) -> !product {
  %0 = exec.add %a : (!ntt) -> !product
  return %0 : !product
}
