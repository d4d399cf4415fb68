"""From a prompt to a decision, with no I/O.

The hook loads this on every prompt, so it does without `typing`, `dataclasses` and `pathlib`, and
imports `re` only after a cheap test shows that a pattern could match.
"""
