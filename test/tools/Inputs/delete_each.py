"""Deletes each operation of one kind from a schedule, as a user would: delete_each.py FILE OP."""

import re
import subprocess
import sys
from pathlib import Path


def assert_refused_at(lines: list[str], culprits: list[int]) -> None:
    command = ["ringsmith", "compile", "-", "--report", "-"]
    done = subprocess.run(command, input="".join(lines), capture_output=True, text=True)
    assert done.returncode == 1 and not done.stdout, done
    error = re.match(r".*?:(\d+):\d+: error: ", done.stderr)
    assert error and int(error[1]) - 1 in culprits, (culprits, done.stderr)


lines = Path(sys.argv[1]).read_text().splitlines(keepends=True)
deleted = 0
for index, line in enumerate(lines):
    op = re.match(rf" *(%\w+) = {sys.argv[2]} (%\w+).*: \((.*)\) -> (.*)", line)
    if not op:
        continue
    result, operand, operand_type, result_type = op.groups()
    use = re.compile(rf"{result}\b")
    users = [i for i in range(index + 1, len(lines)) if use.search(lines[i])]
    edited = [*lines[:index], "\n", *lines[index + 1 :]]
    assert_refused_at(edited, users)
    for user in users:  # The uses take the operand instead,
        edited[user] = use.sub(operand, edited[user])
    assert_refused_at(edited, users)
    for user in users:  # and then its type too.
        edited[user] = edited[user].replace(result_type, operand_type, 1)
    assert_refused_at(edited, users)
    if sys.argv[2] == "fhe.mod_switch":  # A drop has the same type, so only the noise tells.
        edited = [*lines[:index], line.replace("mod_switch", "drop"), *lines[index + 1 :]]
        assert_refused_at(edited, [index])
    deleted += 1
print(f"{deleted} deleted")
