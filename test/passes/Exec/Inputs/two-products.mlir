// y = (a & b) ++ (a & a), scheduled by hand.
!input = !fhe.ct<1, coeff, 2>
!ntt = !fhe.ct<1, ntt, 2>
!product = !fhe.ct<2, product, 2>
!output = !fhe.ct<1, coeff, 1>
module attributes {
    circuit.inputs = [#circuit.port<"a" : i1>, #circuit.port<"b" : i1>],
    circuit.outputs = [#circuit.port<"y" : i2>],
    fhe.parameters = #fhe.parameters<
        ring = 257, batch = 16, chain = [1073707009, 1073692673],
        special = [1073698817, 1073479681], keys = [#fhe.key<chain = 2, special = 2, digit = 2>]>} {
  func.func @main(%a: !input, %b: !input) -> (!output, !output) {
    %ta = fhe.to_ntt %a : (!input) -> !ntt
    %tb = fhe.to_ntt %b : (!input) -> !ntt
    %0 = fhe.mul %ta, %ta : (!ntt, !ntt) -> !product
    %1 = fhe.relinearize %0 {key = 0 : i32, special = 2 : i32} : (!product) -> !input
    %2 = fhe.mod_switch %1 : (!input) -> !output
    %3 = fhe.mul %ta, %tb : (!ntt, !ntt) -> !product
    %4 = fhe.relinearize %3 {key = 0 : i32, special = 2 : i32} : (!product) -> !input
    %5 = fhe.mod_switch %4 : (!input) -> !output
    return %2, %5 : !output, !output
  }
}
