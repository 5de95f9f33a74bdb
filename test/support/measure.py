"""Prints the cost of a circuit, and its outputs for each further argument, such as `0x12,3`."""

import sys

from bristol import Circuit

circuit = Circuit(sys.argv[1])
print(f"depth {circuit.depth()}, {circuit.count_ands()} ANDs, {circuit.count_fed_products()} fed")
for row in sys.argv[2:]:
    print(",".join(map(hex, circuit.evaluate(*(int(value, 0) for value in row.split(","))))))
