// RUN: ringsmith-opt %s -split-input-file -verify-diagnostics

// expected-error @below {{fhe.lanes must be an integer}}
module attributes {fhe.lanes = "8"} {}

// -----
// expected-error @below {{fhe.given must be a #fhe.parameters}}
module attributes {fhe.given = 257} {}

// -----
// expected-error @below {{fhe.input_noise must be an array<f64>}}
module attributes {fhe.input_noise = [1.0]} {}
