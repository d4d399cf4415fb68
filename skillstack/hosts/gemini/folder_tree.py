"""The size of the tree that Gemini CLI shows its model for each folder in `includeDirectories`."""

import os
from collections import deque
from contextlib import suppress
from pathlib import Path

_MAX_ITEMS = 200
_HEADING_CHARS = 130  # The heading has 45 characters, or 190 if the tree is cut.
_INDENT_CHARS = 4


def characters(folder: Path) -> int:
    """Estimate the tree's length. It has the first files and folders, level by level, and no links."""
    lines: list[int] = []
    waiting = deque([(str(folder), 1)])
    while waiting and len(lines) < _MAX_ITEMS:
        path, depth = waiting.popleft()
        with suppress(OSError):
            for entry in sorted(os.scandir(path), key=lambda entry: entry.name):
                if entry.is_symlink():
                    continue
                lines.append(_INDENT_CHARS * depth + len(f"{entry.name}/\n"))
                if entry.is_dir():
                    waiting.append((entry.path, depth + 1))
    return _HEADING_CHARS + 2 * len(str(folder)) + sum(lines[:_MAX_ITEMS])
