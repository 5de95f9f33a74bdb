"""Reads and edits key and ciphertext files by docs/files.md alone, as a curious party could."""

import cmath
import ctypes
import json
import math
import struct
from fractions import Fraction
from pathlib import Path

XXH3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits_withSeed
XXH3.restype = ctypes.c_uint64
XXH3.argtypes = (ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64)


class Stored:
    def __init__(self, path):
        data = Path(path).read_bytes()
        self.magic, self.version, length = struct.unpack_from("<8sII", data)
        self.header = json.loads(data[16 : 16 + length])
        self.body = data[24 + length :]
        self.records = []
        at = 0
        while at < len(self.body):
            (size,) = struct.unpack_from("<Q", self.body, at + 8)
            self.records.append(self.body[at + 16 : at + 16 + size])
            at += 24 + size
        self.parameters = self.header["parameters"]
        self.ports = self.header.get("ports")

    def save(self, path):
        text = json.dumps(self.header).encode()
        start = struct.pack("<8sII", self.magic, self.version, len(text))
        checksum = struct.pack("<Q", XXH3(text, len(text), self.version))
        Path(path).write_bytes(start + text + checksum + self.body)

    def words(self, record=0):
        return [word for (word,) in struct.iter_unpack("<i", self.records[record])]

    def dimension(self):
        if axes := self.parameters.get("ring_axes"):
            return math.prod((m - 1) // len({pow(2, k, m) for k in range(m)}) for m in axes)
        index = self.parameters["ring_index"]
        return sum(math.gcd(each, index) == 1 for each in range(index))

    def primes(self, record=0):
        limbs = [each for port in self.ports for each in port["limbs"] if each]
        return self.parameters["chain_primes"][: limbs[record % len(limbs)]]

    def polynomials(self, record=0):
        """c0 and c1, each with its coefficients modulo the product of the primes."""
        data, primes, count = self.records[record], self.primes(record), self.dimension()
        modulus = math.prod(primes)
        halves = []
        for _ in range(2):
            total = [0] * count
            for prime in primes:
                bits, others = prime.bit_length(), modulus // prime
                size = (count * bits + 7) // 8
                limb, data = unpack(int.from_bytes(data[:size], "little"), bits, count), data[size:]
                unit = others * pow(others, -1, prime)
                total = [sum_ + value * unit for sum_, value in zip(total, limb, strict=True)]
            halves.append([value % modulus for value in total])
        return halves

    def phase(self, secret, record=0):
        """c0 + c1 s on a power-of-two ring, centred."""
        modulus = math.prod(self.primes(record))
        c0, c1 = self.polynomials(record)
        product = multiply(c1, [value % modulus for value in secret.words()], modulus)
        return [centred(a + b, modulus) for a, b in zip(c0, product, strict=True)]

    def noise(self, secret, record=0):
        """That of a ciphertext whose slots all hold 0, or of any under BGV and BFV."""
        phase, modulus = self.phase(secret, record), math.prod(self.primes(record))
        plain = math.prod(self.parameters["plain_factors"])
        if self.header["scheme"] == "bfv":
            return [centred(value * plain, modulus) / plain for value in phase]
        return [value / plain for value in phase]

    def real_slots(self, secret, count):
        """The first slots of the first ciphertext, under CKKS."""
        phase, index = self.phase(secret), self.parameters["ring_index"]
        roots = [cmath.exp(2j * cmath.pi * power / index).real for power in range(index)]
        scale = Fraction(self.ports[0]["factors"][0])
        values = [float(value / scale) for value in phase]
        return [
            math.fsum(value * roots[i * power % index] for i, value in enumerate(values))
            for power in (pow(5, slot, index) for slot in range(count))
        ]


def centred(value, modulus):
    return (value + modulus // 2) % modulus - modulus // 2


def unpack(number, bits, count):
    digits = f"{number:0{bits * count}b}"[::-1]
    return [int(digits[at : at + bits][::-1], 2) for at in range(0, bits * count, bits)]


def multiply(first, second, modulus):
    """Modulo X^N + 1, as one product of integers."""
    count = len(first)
    size = (count * modulus**2).bit_length() // 8 + 1
    a, b = (
        int.from_bytes(b"".join(value.to_bytes(size, "little") for value in each), "little")
        for each in (first, second)
    )
    terms = unpack(a * b, 8 * size, 2 * count)
    return [low - high for low, high in zip(terms[:count], terms[count:], strict=True)]
