"""The one renderer. Whatever it is given stays text: no markup is read, and no control character gets through."""

import io
import os
import re
import sys
import textwrap
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from skillstack import files, locations
from skillstack.errors import SkillstackError

if TYPE_CHECKING:
    from rich.console import Console

Item = TypeVar("Item")
PROGRESS_FROM = 150
COLUMNS_VARIABLE = "SKILLSTACK_COLUMNS"
SEVERITY_STYLES = {"error": "red", "warning": "yellow", "info": "dim", "ok": "green"}


def prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # It was closed.
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


@cache
def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    colors = None if os.environ.get("NO_COLOR") else "auto"
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, color_system=colors)  # type: ignore[arg-type]


def _is_terminal(stderr: bool = False) -> bool:
    return (sys.stderr if stderr else sys.stdout).isatty()


def _width(stderr: bool = False) -> int:
    """Outside a terminal nothing is wrapped or cut, unless SKILLSTACK_COLUMNS asks for it."""
    if (given := os.environ.get(COLUMNS_VARIABLE, "")).isdecimal():
        return max(20, int(given))
    return console(stderr).width if _is_terminal(stderr) else sys.maxsize


def clean(text: object) -> str:
    # The two joiners are part of Persian words and of emoji, and the wide space of Japanese names.
    return "".join(
        c if c.isprintable() or c in "\u200c\u200d\u3000" else " " if c.isspace() else "\ufffd" for c in str(text)
    )


def tilde(text: object) -> str:
    """Shorten paths in the home folder."""
    home = locations.home().rstrip(os.sep)
    return re.sub(rf"(?<![^ (]){re.escape(home + os.sep)}", lambda _: "~" + os.sep, str(text)) if home else str(text)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(names: Sequence[str], limit: int = 5) -> str:
    return ", ".join(names[:limit]) + (f" and {len(names) - limit:,} more" if len(names) > limit else "")


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def fitted(text: str, width: int) -> str:
    """As clean text of at most so many columns."""
    from rich.cells import cell_len, set_cell_size

    text = clean(text)
    return text if cell_len(text) <= width else set_cell_size(text, max(1, width - 1)) + "…"


def padded(text: str, width: int) -> str:
    """In exactly so many columns. A long name loses its middle, since names differ at both ends."""
    from rich.cells import cell_len, set_cell_size

    text = clean(text)
    if cell_len(text) > width:
        ending = set_cell_size(text[::-1], width // 2)[::-1]
        text = set_cell_size(text, width - width // 2 - 1) + "…" + ending
    return set_cell_size(text, width)


def column_width(cells: Iterable[str]) -> int:
    from rich.cells import cell_len

    widest = max(map(cell_len, map(clean, cells)), default=0)
    return min(widest, max(16, _width() * 2 // 5))


def verbatim(line: str = "", style: str = "", *, stderr: bool = False) -> None:
    """One line, never wrapped, so that it can be copied."""
    if _is_terminal(stderr):
        console(stderr).print(clean(line), style=style or None, soft_wrap=True)
    else:
        print(clean(line), file=sys.stderr if stderr else sys.stdout, flush=stderr)


def say(text: str = "", style: str = "", *, indent: int = 0, hang: int = 0, stderr: bool = False) -> None:
    """A paragraph. In a terminal it wraps between words, and never inside a path or a `command`."""
    width = min(100, _width(stderr)) if _is_terminal(stderr) else _width(stderr)
    first, later = " " * indent, " " * (indent + hang)
    wrapper = textwrap.TextWrapper(width, first, later, break_long_words=False, break_on_hyphens=False)
    # Every second part is a command. One with quotes stays as it is, since a ~ means nothing in them.
    parts = re.split("(`[^`]+`)", clean(text))
    glued = "".join(
        tilde(p) if n % 2 == 0 else (p if "'" in p else tilde(p)).replace(" ", "\0") for n, p in enumerate(parts)
    )
    for line in wrapper.wrap(glued) or [""]:
        verbatim(line.replace("\0", " "), style, stderr=stderr)


def heading(text: str) -> None:
    say(text, "bold")


def warn(text: str) -> None:
    say(f"Warning: {text}", "yellow")


def finding(found: files.Json) -> None:
    say(f"{found['severity']}: {found['message']}", SEVERITY_STYLES[found["severity"]], hang=2)
    if found["fix"]:
        say(found["fix"], indent=2)


def table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns. In a terminal, what is too long is cut to fit."""
    lines = [[tilde(clean(cell)) for cell in row] for row in [columns, *rows]]
    widths = list(map(column_width, zip(*lines, strict=True)))
    for number, (*cells, last) in enumerate(lines):
        line = "  ".join([*map(padded, cells, widths), last]).rstrip()
        verbatim(fitted(line, _width()), "" if number else "bold")


def diff(text: str, limit: int) -> None:
    lines = text.split("\n")
    hidden = len(lines) - limit
    if hidden > 5:
        lines = [*lines[: limit // 2], f"@@ {hidden:,} more lines; --json shows them all @@", *lines[-(limit // 2) :]]
    for line in lines:
        verbatim(f"  {line}", {"+": "green", "-": "red", "@": "dim"}.get(line[:1], ""))


def transcript_progress(items: list[Item]) -> Iterable[Item]:
    return progress(items, "Reading transcripts", 1)


def progress(items: list[Item], title: str = "Indexing skills", least: int = PROGRESS_FROM) -> Iterable[Item]:
    if len(items) < least or not _is_terminal(stderr=True):
        return items
    from rich.progress import track

    return track(items, title, console=console(True), transient=True)


def print_json(data: Any, indent: int | None = 2) -> None:
    text = files.to_json(data, indent)
    # JSON escapes C0 controls only, and a terminal obeys more than those.
    print(text.translate({code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), 0x2028, 0x2029)}))


def report(data: Item, as_json: bool, render: Callable[[Item], None]) -> None:
    if as_json:
        print_json(data)
    else:
        render(data)


def fail(error: SkillstackError, as_json: bool) -> NoReturn:
    if as_json:
        print_json({"error": {"code": error.code, "message": error.message, "fix": error.fix}})
    say(f"Error: {error.message}", "red", stderr=True)
    if error.fix:
        say(error.fix, stderr=True)
    sys.exit(1)
