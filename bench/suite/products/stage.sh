#!/bin/sh
# Each stage of the harness is a link to this file, and gets the name of a size.
set -eu
program=submission/programs/$1
io=io/$1
# A GPU takes longer to open than few rows take on the CPU.
case $1 in single | small) device=cpu ;; *) device=auto ;; esac

case ${0##*/} in
client_key_generation)
  "$program" keygen --device $device --keys "$io/secret_key"
  mkdir "$io/public_keys" "$io/ciphertexts_upload" "$io/ciphertexts_download" "$io/cleartext_output"
  mv "$io/secret_key/eval.key" "$io/secret_key/public.key" "$io/public_keys"
  ;;
client_encode_encrypt_input)
  { echo lhs,rhs && paste -d, "datasets/$1/lhs.txt" "datasets/$1/rhs.txt"; } >"$io/rows.csv"
  exec "$program" encrypt --device $device --key "$io/secret_key/secret.key" \
    --input "$io/rows.csv" --output "$io/ciphertexts_upload/factors.ct"
  ;;
server_encrypted_compute)
  exec "$program" eval --device $device --key "$io/public_keys/eval.key" \
    --input "$io/ciphertexts_upload/factors.ct" --output "$io/ciphertexts_download/products.ct"
  ;;
client_decrypt_decode)
  exec "$program" decrypt --device $device --key "$io/secret_key/secret.key" \
    --input "$io/ciphertexts_download/products.ct" --output "$io/products.csv"
  ;;
client_postprocess)
  tail -n +2 "$io/products.csv" >"$io/cleartext_output/out.txt"
  ;;
esac
