// RUN: ringsmith-opt %s -split-input-file -verify-diagnostics

// expected-error @below {{an array cannot hold 'f32'}}
func.func private @f(!circuit.array<2 x f32>)

// -----
// expected-error @below {{must have 1 to 524288 elements, got 0}}
func.func private @f(!circuit.array<0 x i8>)

// -----
// expected-error @below {{a port must be a bit vector, a number or an array of them, got 'index'}}
module attributes {circuit.inputs = [#circuit.port<"x" : index>]} {}

// -----
// expected-error @below {{'circuit.inputs' has two ports named x}}
module attributes {circuit.inputs = [#circuit.port<"x" : i1>, #circuit.port<"x" : i2>]} {}

// -----
// expected-error @below {{the output y cannot be public}}
module attributes {circuit.outputs = [#circuit.port<"y" : i1, public = true>]} {}

// -----
module attributes {circuit.inputs = [#circuit.port<"x" : i2>]} {
  // expected-error @below {{'circuit.inputs' lists 2 wires, but @main has 1}}
  func.func @main(%x: i1) -> i1 { return %x : i1 }
}

// -----
func.func @f(%x: i2) {
  // expected-error @below {{expects a table of 'tensor<4xi4>', got 'tensor<2xi4>'}}
  %0 = circuit.lookup %x : i2 -> i4 in dense<[1, 2]> : tensor<2xi4>
  return
}

// -----
func.func @f(%x: i2) {
  // expected-error @below {{expects 2 elements, got 1}}
  %0 = circuit.array %x : !circuit.array<2 x i2>
  return
}

// -----
func.func @f(%x: i2) {
  // expected-error @below {{joins 4 items, but returns 'i5'}}
  %0 = circuit.concat %x, %x : (i2, i2) -> i5
  return
}

// -----
func.func @f(%x: i2, %i: index) {
  // expected-error @below {{expects an item or a run of items of 'i2', got 'i3'}}
  %0 = circuit.extract %x[%i] : i2 -> i3
  return
}

// -----
func.func @f(%x: i2) {
  // expected-error @below {{cannot regroup 2 wires as 3}}
  %0 = circuit.cast %x : i2 -> !circuit.array<3 x i1>
  return
}

// -----
func.func @f(%x: i2, %n: index) {
  // expected-error @below {{must yield ('i2'), got ('index')}}
  %0 = circuit.for %n to %n (%x) : (i2) -> i2 {
  ^bb0(%i: index, %state: i2):
    circuit.yield %i : index
  }
  return
}

// -----
func.func @f(%x: i2) {
  // expected-error @below {{expects a body that takes one index}}
  %0 = circuit.generate : !circuit.array<2 x i2> {
    circuit.yield %x : i2
  }
  return
}

// -----
// expected-error @below {{'0.5' to '1' is not a range of int}}
func.func private @f(!circuit.number<int, "0.5", "1">)

// -----
// expected-error @below {{residues run from 0 to at least 1}}
func.func private @f(!circuit.number<mod, "1", "6">)

// -----
// expected-error @below {{the port x needs a range}}
module attributes {circuit.inputs = [#circuit.port<"x" : !circuit.number<int>>]} {}

// -----
// expected-error @below {{the port y needs a precision}}
module attributes {circuit.outputs = [#circuit.port<"y" : !circuit.number<real>>]} {}

// -----
!int = !circuit.number<int>
func.func @f(%x: !int) {
  // expected-error @below {{expects an integer, got '1/2'}}
  %0 = circuit.sum %x by ["1/2"] plus "0" : (!int) -> !int
  return
}

// -----
!int = !circuit.number<int>
func.func @f(%x: !int) {
  // expected-error @below {{has 1 terms, but 0 coefficients}}
  %0 = circuit.sum %x by [] plus "0" : (!int) -> !int
  return
}

// -----
!real = !circuit.number<real>
func.func @f(%x: !real) {
  // expected-error @below {{cannot make '!circuit.number<int>' from '!circuit.number<real>'}}
  %0 = circuit.product %x, %x : (!real, !real) -> !circuit.number<int>
  return
}

// -----
// expected-error @below {{'circuit.thresholds' must have an i64 in range for each element}}
module attributes {circuit.thresholds = array<i64: 10>, circuit.inputs = [
    #circuit.port<"#thresholds0" : !circuit.number<int, "0", "9">, public = true>]} {}

// -----
// expected-error @below {{'circuit.thresholds' must have an i64 in range for each element}}
module attributes {circuit.thresholds = array<i64: 1, 2>, circuit.inputs = [
    #circuit.port<"#thresholds0" : !circuit.number<int, "0", "9">, public = true>]} {}

// -----
// expected-error @below {{the last inputs, which are public numbers named '#thresholds...'}}
module attributes {circuit.thresholds = array<i64: 1>, circuit.inputs = [
    #circuit.port<"#thresholds0" : !circuit.number<int, "0", "9">, public = true>,
    #circuit.port<"x" : !circuit.number<int, "0", "9">>]} {}
