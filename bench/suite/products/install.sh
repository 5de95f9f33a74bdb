#!/usr/bin/env bash
# usage: install.sh CHECKOUT
# Makes this folder the submission of a checkout of fhe-benchmarking/Zn-multiplication. Its harness
# stays as it is, and builds with the `ringsmith` that is on the PATH.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
stages=$1/submission/target/release
mkdir -p "$stages"
ln -sf "$here/build.sh" "$1/scripts/build_task.sh"
ln -sf "$here/product.circ" "$stages"
for stage in client_preprocess_input client_key_generation client_encode_encrypt_input \
  server_encrypted_compute client_decrypt_decode client_postprocess; do
  ln -sf "$here/stage.sh" "$stages/$stage"
done
