"""Follows secrets through the machine code of CUDA kernels, and lists each that reaches a branch,
an address, the guard of a memory access or a division.

All that a kernel loads from memory counts as secret, but for the tables named below and the
counters that blocks wait on. So does shared memory, once a secret is stored anywhere in it.
Parameters are public, but for ChaCha20's key.
"""

import argparse
import heapq
import re
from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path

from sass import Instruction, Kernel, read_kernels

# By part of a kernel's name: the offsets among its parameters of pointers to public tables.
PUBLIC_TABLES = {
    "gpu::pipeline<": [8],  # DeviceRing::lazyPrimes
    "matrixKernel": [0, 72],  # DeviceRing::primes, rows
    "WeightedSums": [8],  # table
    "AddCosetValues": [16],  # cosetOf
    "GatherBits": [16],  # positions
    "SlotSelectors": [24],  # powers
    "TiledDiagonals": [56],  # slotAt
    "SumListedProducts": [72],  # table
}
SECRET_PARAMETERS = {"Keystream": range(8, 40)}
# TFHE keeps its secrets on the host. Its kernels see only ciphertexts and the evaluation key.
# So do those of CKKS bootstrapping. The probe is empty.
PUBLIC_KERNELS = ("ringsmith::tfhe::", "ringsmith::ckks::", "ringsmith::gpu::probe(")

LOADS = {"LD", "LDG", "LDL", "ATOM", "ATOMG"}
SHARED_LOADS = {"LDS", "LDSM", "ATOMS"}
SHARED_STORES = {"ST", "STS", "STSM", "ATOM", "ATOMS"}  # ST and ATOM may reach any memory.
STORES = {"ST", "STG"}
JUMPS = {"BRA", "BRX", "BRXU", "JMP", "JMX", "CALL"}
CONTROL = JUMPS | {"RET", "EXIT", "BREAK", "BAR", "BSYNC", "WARPSYNC", "NANOSLEEP"}


class Taint(IntEnum):
    TABLE = 0  # It points into a public table.
    PUBLIC = 1
    SECRET = 2


# By register or spill slot. "R4@P0" is what R4 holds in the threads where P0 is set, and
# "R4#3" is its bit 3: short of predicates, the compiler keeps them in the bits of a used register.
State = dict[str, Taint]


def opposite(guard: str) -> str:
    return guard[1:] if guard.startswith("!") else f"!{guard}"


def read(state: State, place: str, guard: str | None) -> Taint:
    return state.get(f"{place}@{guard}", state.get(place, Taint.PUBLIC))


def write(state: State, place: str, guard: str | None, taint: Taint) -> None:
    kept = read(state, place, opposite(guard)) if guard else taint
    for key in [key for key in state if "@" in key or "#" in key]:
        if place in re.split("@!?|#", key):
            del state[key]
    state[place] = max(taint, kept)
    if guard and guard.lstrip("!") != place and taint != kept:
        state[f"{place}@{guard}"] = taint
        state[f"{place}@{opposite(guard)}"] = kept


def join(first: State, second: State) -> State:
    def of(state: State, key: str) -> Taint:
        return state.get(key, state.get(re.split("[@#]", key)[0], Taint.PUBLIC))

    return {key: max(of(first, key), of(second, key)) for key in first | second}


def combine(taints: list[Taint]) -> Taint:
    return Taint.SECRET if Taint.SECRET in taints else min(taints, default=Taint.PUBLIC)


def masking(line: Instruction) -> tuple[str, str, int, bool] | None:
    """For an AND or an OR with a constant: the result, the operand, the constant, whether AND."""
    pattern = r"\s*(R\d+|P\d, RZ), (R\d+)(?:\.reuse)?, (0x\w+), RZ, 0x(c0|fc), !PT\s*"
    match = re.fullmatch(pattern, line.operands) if line.family == "LOP3" else None
    return match and (match[1].partition(",")[0], match[2], int(match[3], 16), match[4] == "c0")


def public_bits(state: State, line: Instruction) -> list[int]:
    """The bits of a `masking` line's result that are public, whatever the others are."""
    to, source, constant, is_and = masking(line)
    if line.guard and (to != source or read(state, line.guard.lstrip("!"), None) == Taint.SECRET):
        return []
    return [
        bit
        for bit in range(32)
        if state.get(f"{source}#{bit}") == Taint.PUBLIC
        or (not line.guard and (constant >> bit & 1) != is_and)
    ]


def registers_in(text: str, line: Instruction) -> list[str]:
    """Those of `text` that the line reads, with the upper halves of pairs."""
    named = []
    for kind, number, pair in re.findall(r"\b(U?R)(\d+)(\.64)?", text):
        named += [f"{kind}{int(number) + k}" for k in range(2 if pair or kind == "UR" else 1)]
    return [register for register in named if register in line.reads]


def address_of(line: Instruction) -> list[str]:
    if line.family == "SHFL":
        return registers_in(line.operands.split(",", 3)[3], line)
    return registers_in(" ".join(re.findall(r"\[.*?]", line.operands)), line)


def spill_slots(line: Instruction) -> list[str]:
    """The words of the stack that the line saves registers to, or restores them from."""
    match = re.search(r"\[R1(?:\+(\w+))?]", line.operands)
    if not match or "SpillRefill" not in line.operands:
        return []
    bits = re.search(r"\.(64|128)", line.opcode)
    first = int(match[1] or "0", 16)
    return [f"stack {first + 4 * k}" for k in range(int(bits[1]) // 32 if bits else 1)]


class Analysis:
    def __init__(self, kernel: Kernel, shared: Taint) -> None:
        self.shared = shared
        self.shares_secrets = False
        self.kernel = kernel
        self.code = kernel.code
        start = {8: 0x160, 9: 0x210}.get(kernel.architecture // 10, 0x380)
        self.parameters: dict[int, Taint] = {}
        for part, offsets in PUBLIC_TABLES.items():
            for offset in offsets if part in kernel.name else ():
                self.parameters |= dict.fromkeys([start + offset, start + offset + 4], Taint.TABLE)
        for part, offsets in SECRET_PARAMETERS.items():
            if part in kernel.name:
                self.parameters |= {start + offset: Taint.SECRET for offset in offsets}
        self.leaks: dict[int, str] = {}
        self.secret_stores: set[int] = set()
        self.propagate()

    def callee(self, line: Instruction) -> int | None:
        """Where the function starts that the line calls. A call of a local label is a jump."""
        match = re.search(r"`\(([^.].*?)\)", line.operands) if line.family == "CALL" else None
        return self.kernel.labels[match[1]] if match else None

    def successors(self, index: int) -> Iterator[int]:
        line = self.code[index]
        if line.family in CONTROL:
            yield from (
                self.kernel.labels[name] for name in re.findall(r"\.L_x_\d+", line.operands)
            )
        is_conditional = line.guard or (line.family == "BRA" and "," in line.operands)
        if is_conditional or self.callee(line) or line.family not in JUMPS | {"RET", "EXIT"}:
            yield index + 1

    def acquires(self, index: int) -> bool:
        """Whether the load is of a counter: only after those is the cache invalidated."""
        following = self.code[index + 1 : index + 5]
        others = [line.opcode for line in following if line.family not in ("ISETP", "IADD3")]
        return others[:1] == ["CCTL.IVALL"]

    def result_of(self, index: int, state: State) -> Taint:
        line = self.code[index]
        if line.family in SHARED_LOADS:
            return self.shared
        if line.family in LOADS:
            address = combine([read(state, name, line.guard) for name in address_of(line)])
            return Taint.PUBLIC if address == Taint.TABLE or self.acquires(index) else Taint.SECRET
        taints = [read(state, name, line.guard) for name in line.reads]
        for offset in re.findall(r"c\[0x0]\[(0x\w+)]", line.operands):
            taints.append(self.parameters.get(int(offset, 16), Taint.PUBLIC))
        return combine(taints)

    def inspect(self, index: int, state: State) -> None:
        line = self.code[index]
        secrets = {name for name in line.reads if read(state, name, line.guard) == Taint.SECRET}
        if line.family in ("LDGSTS", "UBLKCP") or (secrets and line.family in SHARED_STORES):
            self.shares_secrets = True
        if not secrets:
            return
        if line.family in CONTROL:
            self.leaks[index] = "branch"
        elif line.family == "MUFU":
            self.leaks[index] = "division"
        elif secrets.intersection(address_of(line)):
            self.leaks[index] = "address"
        elif "[" in line.operands and line.family[:2] in ("LD", "ST", "AT", "RE"):
            if any("P" in name for name in secrets):
                self.leaks[index] = "guarded access"
            elif line.family in STORES:
                self.secret_stores.add(index)

    def execute(self, index: int, state: State) -> None:
        line = self.code[index]
        slots = spill_slots(line)
        if slots and line.family == "STL":
            saved = [name for name in line.reads if name[0] == "R" and name != "R1"] or ["RZ"] * 4
            moves = [
                (to, read(state, name, line.guard)) for to, name in zip(slots, saved, strict=False)
            ]
        elif slots:
            moves = [
                (to, read(state, slot, line.guard))
                for to, slot in zip(line.writes, slots, strict=True)
            ]
        elif masking(line) and self.result_of(index, state) == Taint.SECRET:
            to, bits = masking(line)[0], public_bits(state, line)
            write(state, to, line.guard, Taint.PUBLIC if len(bits) == 32 else Taint.SECRET)
            state |= {f"{to}#{bit}": Taint.PUBLIC for bit in bits if to[0] == "R"}
            return
        else:
            result = self.result_of(index, state)
            moves = [(to, result) for to in line.writes]
        for place, taint in moves:
            write(state, place, line.guard, taint)

    def call(self, index: int, state: State) -> None:
        """Runs a function in place. Only one without branches can be, such as a warp's barrier."""
        at = self.callee(self.code[index])
        while at and self.code[at].family != "RET":
            if self.code[index].guard or self.code[at].family in JUMPS:
                self.leaks[index] = "a call that cannot be followed"
                return
            self.inspect(at, state)
            self.execute(at, state)
            at += 1

    def propagate(self) -> None:
        """Runs each block again until what it may start with stops growing."""
        starts = {*self.kernel.labels.values()}
        entries: dict[int, State] = {0: {}}
        pending = [0]
        while pending:
            index = heapq.heappop(pending)
            state = dict(entries[index])
            while True:
                self.inspect(index, state)
                self.execute(index, state)
                if self.code[index].family in CONTROL or index + 1 in starts:
                    break
                index += 1
            self.call(index, state)
            for target in self.successors(index):
                joined = join(entries.get(target, state), state)
                if joined != entries.get(target):
                    entries[target] = joined
                    if target not in pending:
                        heapq.heappush(pending, target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    leaks = 0
    for kernel in read_kernels(parser.parse_args().binary):
        if any(part in kernel.name for part in PUBLIC_KERNELS):
            print(f"sm_{kernel.architecture} {kernel.name}: sees no secret")
            continue
        analysis = Analysis(kernel, Taint.PUBLIC)
        if analysis.shares_secrets:
            analysis = Analysis(kernel, Taint.SECRET)
        kinds = ", ".join(sorted(set(analysis.leaks.values())))
        verdict = f"LEAKS by {kinds}" if kinds else "constant time"
        stores = len(analysis.secret_stores)
        print(f"sm_{kernel.architecture} {kernel.name}: {verdict}, {stores} stores of secrets")
        for index, kind in sorted(analysis.leaks.items())[:4]:
            line = kernel.code[index]
            print(f"  {kind} at {line.offset}: {line.opcode}{line.operands}")
        leaks += len(analysis.leaks)
    raise SystemExit(1 if leaks else 0)


main()
