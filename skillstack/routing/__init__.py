"""The code that decides which skills to hint for a prompt. It does no I/O.

The hook loads this on every prompt, so it does not import `typing`, `dataclasses` or `pathlib`. It
imports `re` only after a cheap test shows that a pattern could match.
"""
