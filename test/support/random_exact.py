"""Random circuits that mix every exact operation, each with its meaning in Python."""

import operator
import random
from collections.abc import Callable
from dataclasses import dataclass

COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
WIDTH = 4


@dataclass
class Expr:
    """`value` takes a row, or for a total all rows. No value exceeds `size`, with either sign."""

    text: str
    value: Callable
    size: int = 1


def lift(text, function, size, *operands):
    return Expr(
        text.format(*(each.text for each in operands)),
        lambda row: int(function(*(each.value(row) for each in operands))),
        size,
    )


def array(items):
    text = "[" + ", ".join(f"{item.text} as integer" for item in items) + "]"
    return Expr(text, lambda row: [item.value(row) for item in items], max(i.size for i in items))


def signed(vector):
    return vector - (vector >> WIDTH - 1 << WIDTH)


class Expressions:
    """Draws integers, bits and vectors from some leaves of the first kind and of the last."""

    def __init__(self, rng, integers, vectors, most):
        self.rng, self.integers, self.vectors, self.most = rng, integers, vectors, most

    def constant(self, size):
        value = self.rng.choice(
            [0, 1, -1, size, -size, *(self.rng.randint(-size, size) for _ in range(6))]
        )
        return Expr(f"({value} as integer)", lambda _: value, max(abs(value), 1))

    def clamped(self, depth, count):
        text = f"min(max({{}}, 0), {count - 1})"
        return lift(text, lambda i: min(max(i, 0), count - 1), count, self.integer(depth))

    def divisor(self, depth):
        if self.rng.random() < 0.6:
            value = self.rng.choice([1, 2, 3, 4, 5, 7, 8, 10, 100, -1, -3, -4])
            return Expr(f"({value})", lambda _: value, abs(value))
        other = self.integer(depth)
        if self.rng.random() < 0.7:
            return lift("max({}, 1)", lambda d: max(d, 1), other.size, other)
        return lift("min({}, -2)", lambda d: min(d, -2), other.size + 2, other)

    def integer(self, depth):
        if depth <= 0:
            return self.rng.choice(self.integers)
        made = self._integer(depth - 1)
        return made if made.size <= self.most else lift("({} % 61)", lambda a: a % 61, 61, made)

    def _integer(self, depth):  # noqa: PLR0911
        rng = self.rng
        a = self.integer(depth)
        b = self.constant(a.size) if rng.random() < 0.3 else self.integer(rng.randint(0, depth))
        items = array([a, b, *(self.integer(0) for _ in range(rng.randint(0, 2)))])
        count = len(items.text.split(" as integer,"))
        greater = max(a.size, b.size)
        match rng.randrange(15):
            case 0:
                k = rng.randint(-5, 5)
                return lift(f"({{}} + {k} * {{}})", lambda x, y: x + k * y, 6 * greater, a, b)
            case 1:
                return lift("({} * {})", operator.mul, a.size * b.size, a, b)
            case 2:
                name = rng.choice([min, max])
                return lift(name.__name__ + "({}, {})", name, greater, a, b)
            case 3:
                name, function = rng.choice(
                    [
                        ("abs", abs),
                        ("relu", lambda x: max(x, 0)),
                        ("sign", lambda x: (x > 0) - (x < 0)),
                    ]
                )
                return lift(name + "({})", function, a.size, a)
            case 4 | 5:
                choose = lambda c, x, y: x if c else y  # noqa: E731
                return lift("({} ? {} : {})", choose, greater, self.bit(depth), a, b)
            case 6:
                return lift("div({}, {})", operator.floordiv, a.size, a, self.divisor(depth))
            case 7:
                divisor = self.divisor(depth)
                return lift("({} % {})", operator.mod, divisor.size, a, divisor)
            case 8:
                table = rng.choices(range(-40, 90), k=rng.choice([2, 5, 16, 70]))
                return lift(
                    f"{table}[{{}}]", table.__getitem__, 90, self.clamped(depth, len(table))
                )
            case 9:
                return lift("{}[{}]", operator.getitem, items.size, items, self.clamped(depth, 2))
            case 10:
                name = rng.choice([min, max])
                if rng.random() < 0.5:
                    return lift(name.__name__ + "({})", name, items.size, items)
                return lift(f"arg{name.__name__}({{}})", lambda v: v.index(name(v)), count, items)
            case 11:
                at = rng.randrange(2)
                return lift(f"sort({{}})[{at}]", lambda v: sorted(v)[at], items.size, items)
            case 12:
                return lift("({} * {})", operator.mul, a.size, self.bit(depth), a)
            case 13:
                bits = self.bit(depth), self.bit(depth)
                return lift("({} as integer + {})", operator.add, 2, *bits)
        if rng.random() < 0.5:
            return lift("({} as integer)", int, 2**WIDTH, self.vector(depth))
        return lift("(signed({}) as integer)", signed, 2**WIDTH, self.vector(depth))

    def bit(self, depth):
        rng = self.rng
        symbol, function = rng.choice(list(COMPARISONS.items()))
        match rng.randrange(9) if depth > 0 else 8:
            case 0 | 1:
                symbol, function = rng.choice(
                    [("&", operator.and_), ("|", operator.or_), ("^", operator.xor)]
                )
                return lift(
                    f"({{}} {symbol} {{}})", function, 1, self.bit(depth - 1), self.bit(depth)
                )
            case 2:
                sides = self.vector(depth - 1), self.vector(0)
                if rng.random() < 0.5:
                    return lift(f"({{}} {symbol} {{}})", function, 1, *sides)
                text = f"(signed({{}}) {symbol} signed({{}}))"
                return lift(text, lambda x, y: function(signed(x), signed(y)), 1, *sides)
            case 3:
                sides = [array([self.integer(depth - 1), self.integer(0)]) for _ in range(2)]
                return lift("({} == {})", operator.eq, 1, *sides)
        a = self.integer(depth)
        b = self.constant(a.size) if rng.random() < 0.6 else self.integer(depth)
        # An `int` that stands for two constants would not be a bit.
        return lift(f"(({{}} {symbol} {{}}) as bit)", function, 1, a, b)

    def vector(self, depth):
        rng, mask = self.rng, 2**WIDTH - 1
        if depth <= 0 and self.vectors:
            return rng.choice(self.vectors)
        if depth <= 0 or rng.random() < 0.3:
            text = f"(({{}} % {mask + 1}) as bits<{WIDTH}>)"
            return lift(text, lambda n: n & mask, mask, self.integer(depth))
        symbol, function = rng.choice(
            [
                ("+", operator.add),
                ("-", operator.sub),
                ("*", operator.mul),
                ("^", operator.xor),
                ("/", lambda x, y: x // y if y else mask),
                ("%", lambda x, y: x % y if y else x),
                (">>", operator.rshift),
            ]
        )
        sides = self.vector(depth - 1), self.vector(0)
        return lift(f"({{}} {symbol} {{}})", lambda x, y: function(x, y) & mask, mask, *sides)


def draw_total(rng, each, depth, max_rows):
    def over(name, function, item, size):
        value = lambda rows: int(function([item.value(row) for row in rows]))  # noqa: E731
        return Expr(f"({name}({item.text} over rows) as integer)", value, size)

    item = each.integer(depth)
    extreme = rng.choice([min, max])
    return rng.choice(
        [
            over("sum", sum, item, item.size * max_rows),
            over("sum", sum, each.bit(depth), max_rows),
            over(extreme.__name__, extreme, item, item.size),
            over("arg" + extreme.__name__, lambda v: v.index(extreme(v)), item, max_rows),
            over("any", any, each.bit(depth), 1),
            over("all", all, each.bit(depth), 1),
        ]
    )


@dataclass
class Case:
    source: str
    rows: str
    expected: list[list[int]]
    ports: int


def draw_case(seed, *, depth, rows, max_rows=0, compares_totals=False, widest=300):
    """Half of the values in the rows are ends of their ranges or ties with another column."""
    rng = random.Random(seed)
    ports, ranges = [], {}
    for name in "abc":
        low = rng.choice([0, 0, 1, -1, -8, -widest // 3, 1000])
        ranges[name] = low, low + rng.choice([1, 2, 7, 12, 50, widest])
        role = "secret" if name == "a" else rng.choice(["secret", "secret", "public", "uniform"])
        ports.append(f"{role} {name}: int<{ranges[name][0]}, {ranges[name][1]}>")
    ranges["v"] = 0, 2**WIDTH - 1
    ports.append(f"secret v: bits<{WIDTH}>")
    leaves = {
        name: Expr(name, operator.itemgetter(name), max(map(abs, ends)))
        for name, ends in ranges.items()
    }
    each = Expressions(rng, [leaves[name] for name in "aabc"], [leaves["v"]], 20 * widest)

    if max_rows:
        outputs = [draw_total(rng, each, depth, max_rows) for _ in range(3)]
        if compares_totals:
            count = Expr("len(rows)", len, max_rows)
            outputs[0] = Expressions(rng, [*outputs, count], [], 20 * widest).integer(1)
        types = ["integer"] * 3
    else:
        outputs = [each.integer(depth), each.bit(depth), each.vector(depth - 1)]
        types = ["integer", "bit", f"bits<{WIDTH}>"]

    table = []
    for _ in range(rows):
        row = {}
        for (name, (low, high)), port in zip(ranges.items(), ports, strict=True):
            tie = min(max(row.get("a", 0), low), high)
            row[name] = rng.choice([low, high, tie, *(rng.randint(low, high) for _ in range(3))])
            if port.startswith("uniform") and table:
                row[name] = table[0][name]
        table.append(row)
    source = (
        f"circuit c({', '.join(ports)}) {f'over {max_rows} rows' if max_rows else ''}\n"
        f"    -> ({', '.join(f'y{i}: {type_}' for i, type_ in enumerate(types))}) {{\n  return "
        + ",\n    ".join(output.text for output in outputs)
        + ";\n}\n"
    )
    lines = [list(ranges), *(row.values() for row in table)]
    return Case(
        source,
        "".join(",".join(map(str, line)) + "\n" for line in lines),
        [[output.value(row) for output in outputs] for row in ([table] if max_rows else table)],
        len(ports),
    )
