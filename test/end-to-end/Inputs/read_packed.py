"""Decrypts one row of one packed port by docs/files.md alone: read_packed.py SECRET.key FILE."""

import sys

from stored import Stored, multiply, unpack

RANK, DEGREE, MASK_BITS, BODY_BITS = 4, 256, 11, 8
MODULUS = 1 << MASK_BITS
MASK_BYTES = RANK * DEGREE * MASK_BITS // 8

key = Stored(sys.argv[1]).words()[-RANK * DEGREE :]
bits = []
for record in Stored(sys.argv[2]).records:
    mask = unpack(int.from_bytes(record[:MASK_BYTES], "little"), MASK_BITS, RANK * DEGREE)
    products = [
        multiply(mask[at : at + DEGREE], key[at : at + DEGREE], MODULUS)
        for at in range(0, len(mask), DEGREE)
    ]
    for i, body in enumerate(record[MASK_BYTES:]):
        phase = (body << MASK_BITS - BODY_BITS) - sum(product[i] for product in products)
        bits.append((phase + MODULUS // 4) % MODULUS // (MODULUS // 2))
print(hex(sum(bit << i for i, bit in enumerate(bits))))
