// A schedule written by hand passes, and each edit of it is refused.
// RUN: ringsmith-opt %s -fhe-check=insecure | FileCheck %s
// CHECK: #fhe.checked<security_bits = 0, {{.*}}log2_failure = -{{.*}}, failure_rows = 1099511627776,
// RUN: not ringsmith-opt %s -fhe-check 2>&1 | grep 'error: the primes have 150 bits in all'

// DEFINE: %{refused} = not ringsmith-opt -fhe-check=insecure 2>&1 | grep
// RUN: sed 's/key = 0/key = 1/' %s | %{refused} "error: .* one of the module's 1 keys"
// RUN: sed 's/special = 2 :/special = 3 :/' %s | %{refused} 'error: key 0 serves at most 2 limbs'
// RUN: sed 's/coeff, 3>/coeff, 4>/' %s | %{refused} 'error: this value has 4 limbs'
// RUN: sed 's/"x" : i1/"x" : i2/' %s | %{refused} "error: the module's ports have 2 input"
// RUN: sed 's/"x" : i1/&, public = true/' %s | %{refused} 'error: a public input must be an i1'
// RUN: sed 's/fhe.parameters =/fhe.other =/' %s | %{refused} 'error: the module lacks'
// RUN: sed 's/^.output = .*/!output = !fhe.ct<1, ntt, 2>/; s/mod_switch %%3/to_ntt %%3/' %s \
// RUN:   | %{refused} 'error: this is an output'
// RUN: sed 's/mod_switch %%3/drop %%3/; s/chain = .1073707009/chain = [12289/' %s \
// RUN:   | %{refused} 'error: this value has .* bits of noise'
// RUN: sed 's/special = 2 :/special = 1 :/; s/1073698817/12289/' %s \
// RUN:   | %{refused} 'error: this value has .* bits of noise'

!input = !fhe.ct<1, coeff, 3>
!coeff = !fhe.ct<1, coeff, 2>
!ntt = !fhe.ct<1, ntt, 2>
!product = !fhe.ct<2, product, 2>
!output = !fhe.ct<1, coeff, 1>
module attributes {
    circuit.inputs = [#circuit.port<"x" : i1>], circuit.outputs = [#circuit.port<"y" : i1>],
    fhe.parameters = #fhe.parameters<
        ring = 257, batch = 16, chain = [1073707009, 1073692673, 1073643521],
        special = [1073698817, 1073479681], keys = [#fhe.key<chain = 2, special = 2, digit = 2>]>} {
  func.func @main(%x: !input) -> !output {
    %0 = fhe.mod_switch %x : (!input) -> !coeff
    %1 = fhe.to_ntt %0 : (!coeff) -> !ntt
    %2 = fhe.mul %1, %1 : (!ntt, !ntt) -> !product
    %3 = fhe.relinearize %2 {key = 0 : i32, special = 2 : i32} : (!product) -> !coeff
    %4 = fhe.mod_switch %3 : (!coeff) -> !output
    return %4 : !output
  }
}
