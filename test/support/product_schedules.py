"""Schedules of bare products with relinearization, at the parameters of other libraries."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

PLAIN_MODULUS = 786433
PRIME_BITS = {32: 30, 64: 60}  # By the bits of a word.


@dataclass(frozen=True)
class Sizes:
    log_dimension: int
    chain_bits: int  # At least this many, in `limbs` primes.
    total_bits: int  # At most this many, special primes included.
    limbs: int
    special: int  # Also the limbs in a digit.
    word: int = 32


# Phantom's rows, within the limits of 128-bit security. At 2^12, BGV and BFV need 83 bits.
PHANTOM = [
    Sizes(12, 72, 106, 3, 1),
    Sizes(13, 172, 214, 6, 1),
    Sizes(14, 344, 430, 12, 3),
    Sizes(15, 688, 864, 24, 6),
    Sizes(16, 1376, 1728, 47, 12),
]
CHEDDAR = [Sizes(16, 29 * limbs, 1747, limbs, 12) for limbs in (48, 24)]
# Two of Phantom's rows again, in half as many limbs.
WIDE_WORDS = [Sizes(15, 688, 864, 12, 3, word=64), Sizes(16, 1376, 1728, 24, 6, word=64)]


def is_prime(number: int) -> bool:
    """Miller and Rabin's test, with bases that decide every odd number from 39 to 2^64."""
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    powers = [(number - 1) >> shift for shift in range(1, twos + 1)]
    return all(
        pow(base, powers[-1], number) == 1
        or any(pow(base, power, number) == number - 1 for power in powers)
        for base in (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
    )


def ntt_primes(log_dimension: int, start: float, direction: int) -> Iterator[int]:
    """The primes that suit the ring, upwards or downwards from 2^start."""
    step = 2 << log_dimension
    candidate = (int(2**start) // step + direction) * step + 1
    while True:
        if is_prime(candidate):
            yield candidate
        candidate += direction * step


def take(primes: Iterator[int], count: int, taken: list[int]) -> list[int]:
    fresh = (prime for prime in primes if prime not in taken)
    return [next(fresh) for _ in range(count)]


def bits(primes: list[int]) -> float:
    return sum(map(math.log2, primes))


def parameters(scheme: str, sizes: Sizes) -> str:
    size, limbs, prime_bits = sizes.log_dimension, sizes.limbs, PRIME_BITS[sizes.word]
    chain_bits = max(sizes.chain_bits, 0 if scheme == "ckks" else 83)
    chain = take(ntt_primes(size, chain_bits / limbs, 1), limbs, [])
    special_bits = min(prime_bits, (sizes.total_bits - bits(chain)) / sizes.special)
    special = take(ntt_primes(size, special_bits, -1), sizes.special, chain)
    text = f'word = {sizes.word}, scheme = "{scheme}"'
    if scheme != "ckks":
        text += f", plain = [{PLAIN_MODULUS}]"
    if scheme == "bfv":
        wide_bits = bits(chain) + math.log2(2 * PLAIN_MODULUS << size)
        count = math.ceil(wide_bits / (prime_bits - 0.15))
        chain += take(ntt_primes(size, prime_bits, -1), count, chain + special)
        text += f", auxiliary = {count}"
    return (
        f"#fhe.parameters<ring = {2 << size}, batch = {1 << (size - 1)},"
        f" chain = {chain}, special = {special},"
        f" keys = [#fhe.key<chain = {limbs}, special = {sizes.special}, digit = {sizes.special}>],"
        f" {text}>"
    )


def product_schedule(scheme: str, sizes: Sizes, count: int) -> str:
    """`count` independent products x[i] * y[i], from coefficient form to coefficient form.

    The parameters count as stored ones, since they may have no room to protect a result.
    """
    is_real = scheme == "ckks"
    number = '<real, "-1", "1">' if is_real else f'<mod, "0", "{PLAIN_MODULUS - 1}">'
    port = f"!circuit.array<{count} x !circuit.number{number}>"
    precision = ' within "0.01"' if is_real else ""
    scale = 2 ** (32 if sizes.log_dimension == 12 else 40) if is_real else 1

    def value(degree: int, form: str, factor: int) -> str:
        return f'!fhe.ct<{degree}, {form}, {sizes.limbs}, factor "{factor}">'

    fresh, values = value(1, "coeff", scale), value(1, "ntt", scale)
    tensor, result = value(2, "product", scale**2), value(1, "coeff", scale**2)
    body = "".join(
        f"    %a{i} = fhe.to_ntt %x{i} : ({fresh}) -> {values}\n"
        f"    %b{i} = fhe.to_ntt %y{i} : ({fresh}) -> {values}\n"
        f"    %p{i} = fhe.mul %a{i}, %b{i} : ({values}, {values}) -> {tensor}\n"
        f"    %z{i} = fhe.relinearize %p{i} {{key = 0 : i32, special = {sizes.special} : i32}}"
        f" : ({tensor}) -> {result}\n"
        for i in range(count)
    )
    arguments = ", ".join(f"%{name}{i}: {fresh}" for name in "xy" for i in range(count))
    results = ", ".join([result] * count)
    return (
        f'module attributes {{circuit.inputs = [#circuit.port<"x" : {port}>,'
        f' #circuit.port<"y" : {port}>],\n'
        f'    circuit.outputs = [#circuit.port<"z" : {port}{precision}>],\n'
        f"    fhe.stored, fhe.parameters = {parameters(scheme, sizes)}}} {{\n"
        f"  func.func @main({arguments}) -> ({results}) {{\n{body}"
        f"    return {', '.join(f'%z{i}' for i in range(count))} : {results}\n  }}\n}}\n"
    )


def all_schedules() -> dict[str, str]:
    """By the name of the benchmark."""
    schedules = {
        f"product-{family}-{scheme}-{sizes.log_dimension}": product_schedule(scheme, sizes, 1)
        for family, rows in (("phantom", PHANTOM), ("word64", WIDE_WORDS))
        for sizes in rows
        for scheme in ("bgv", "bfv", "ckks")
    }
    for sizes in CHEDDAR:
        for count in (1, 16):
            name = f"product-cheddar-{sizes.limbs}-times-{count}"
            schedules[name] = product_schedule("ckks", sizes, count)
    return schedules
