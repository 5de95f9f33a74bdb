"""Evaluates a circuit for clients over HTTP. See docs/serving.md."""

from ringsmith.serve._application import application
from ringsmith.serve._limits import Limits

__all__ = ["Limits", "application"]
