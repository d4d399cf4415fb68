"""From a prompt to a decision, with no I/O.

The hook loads this on every prompt, so it does without `typing`, `dataclasses` and `pathlib`, and
compiles a pattern only after a cheap test shows that it could match.
"""
