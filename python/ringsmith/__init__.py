"""Compiles a circuit, and evaluates it on encrypted data. See docs/python.md."""

from ringsmith._compiler import compile
from ringsmith._errors import BadInput, BadUsage, Error, NoResource, SecurityWarning
from ringsmith._keys import Key, Keys
from ringsmith._program import Program
from ringsmith._remote import Remote, Stored, connect

__all__ = [
    "BadInput",
    "BadUsage",
    "Error",
    "Key",
    "Keys",
    "NoResource",
    "Program",
    "Remote",
    "SecurityWarning",
    "Stored",
    "compile",
    "connect",
]
