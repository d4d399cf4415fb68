"""All printing. Text is never read as markup, and control characters never reach the terminal."""

import io
import math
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
    """Replace closed standard streams with the null device, and make all output UTF-8."""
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


def width(stderr: bool = False) -> int:
    """Return the output's width. Outside a terminal it is unlimited, unless SKILLSTACK_COLUMNS sets it."""
    if (given := os.environ.get(COLUMNS_VARIABLE, "")).isdecimal():
        return max(20, int(given))
    return console(stderr).width if _is_terminal(stderr) else sys.maxsize


def would_scroll(render: Callable[[], None]) -> bool:
    """Return True if what `render` prints is taller than the terminal. Nothing is shown."""
    if not _is_terminal():
        return False
    from rich.text import Text

    terminal = console(False)
    with terminal.capture() as captured:
        render()
    lines = Text.from_ansi(captured.get()).split()
    rows = sum(max(1, math.ceil(line.cell_len / terminal.width)) for line in lines)
    return rows >= terminal.height  # The shell's prompt needs one row too.


def clean(text: object) -> str:
    """Return the text with unprintable characters replaced, so that it is safe to show in a terminal."""
    return "".join(map(_printable, str(text)))


def _printable(character: str) -> str:
    # Persian words and emoji need the two joiners, and Japanese names need the wide space.
    if character.isprintable() or character in "\u200c\u200d\u3000":
        return character
    return " " if character.isspace() else "\ufffd"


def tilde(text: object) -> str:
    """Return the text with `~` in place of the home folder at the start of each path."""
    home = locations.home().rstrip(os.sep)
    return re.sub(rf"(?<![^ (]){re.escape(home + os.sep)}", lambda _: "~" + os.sep, str(text)) if home else str(text)


def count(number: int, noun: str) -> str:
    """Return the number with its noun, such as "1 skill" or "2 skills"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(names: Sequence[str], limit: int = 5) -> str:
    """Return the first names, and how many more there are, such as "a, b and 3 more"."""
    return ", ".join(names[:limit]) + (f" and {len(names) - limit:,} more" if len(names) > limit else "")


def fitted(text: str, width: int) -> str:
    """Return the text cleaned, and cut to at most `width` columns."""
    from rich.cells import cell_len, set_cell_size

    text = clean(text)
    return text if cell_len(text) <= width else set_cell_size(text, max(1, width - 1)) + "…"


def padded(text: str, width: int) -> str:
    """Return the text in exactly `width` columns. A long name loses its middle, as names differ at the ends."""
    from rich.cells import cell_len, set_cell_size

    text = clean(text)
    if cell_len(text) > width:
        ending = set_cell_size(text[::-1], width // 2)[::-1]
        text = set_cell_size(text, width - width // 2 - 1) + "…" + ending
    return set_cell_size(text, width)


def column_width(cells: Iterable[str]) -> int:
    """Return the width of the widest cell, but at most two fifths of the output or 16, whichever is more."""
    from rich.cells import cell_len

    widest = max(map(cell_len, map(clean, cells)), default=0)
    return min(widest, max(16, width() * 2 // 5))


def verbatim(line: str = "", style: str = "", *, stderr: bool = False) -> None:
    """Print one line without wrapping it, so that it can be copied."""
    if _is_terminal(stderr):
        console(stderr).print(clean(line), style=style or None, soft_wrap=True)
    else:
        print(clean(line), file=sys.stderr if stderr else sys.stdout, flush=stderr)


def say(text: str = "", style: str = "", *, indent: int = 0, hang: int = 0, stderr: bool = False) -> None:
    """Print a paragraph. In a terminal it wraps between words, but never inside a path or a `command`."""
    columns = min(100, width(stderr)) if _is_terminal(stderr) else width(stderr)
    first, later = " " * indent, " " * (indent + hang)
    wrapper = textwrap.TextWrapper(columns, first, later, break_long_words=False, break_on_hyphens=False)
    for line in wrapper.wrap(_prepare_for_wrapping(text)) or [""]:
        verbatim(line.replace("\0", " "), style, stderr=stderr)


def _prepare_for_wrapping(text: str) -> str:
    """Clean the text, shorten its paths, and replace each space in a `command` with NUL so that it cannot wrap."""
    parts = []
    for number, part in enumerate(re.split("(`[^`]+`)", clean(text))):
        is_command = number % 2 == 1
        if not is_command:
            parts.append(tilde(part))
        elif "'" in part:  # A shell does not expand ~ inside quotes.
            parts.append(part.replace(" ", "\0"))
        else:
            parts.append(tilde(part).replace(" ", "\0"))
    return "".join(parts)


def heading(text: str) -> None:
    say(text, "bold")


def warn(text: str) -> None:
    say(f"Warning: {text}", "yellow")


def finding(found: files.Json) -> None:
    say(f"{found['severity']}: {found['message']}", SEVERITY_STYLES[found["severity"]], hang=2)
    if found["fix"]:
        say(found["fix"], indent=2)


def table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns. In a terminal, text is cut to fit, except in the first column, which holds names."""
    from rich.cells import cell_len

    lines = [[tilde(clean(cell)) for cell in row] for row in [columns, *rows]]
    widths = list(map(column_width, zip(*lines, strict=True)))
    for number, (name, *cells, last) in enumerate(lines):
        line = padded(name, max(widths[0], cell_len(name)))
        room = width() - cell_len(line) - 2
        if room > 1:
            line += "  " + fitted("  ".join([*map(padded, cells, widths[1:]), last]).rstrip(), room)
        verbatim(line.rstrip(), "" if number else "bold")


def diff(text: str, limit: int) -> None:
    """Print a diff in color. If it is much longer than `limit` lines, leave out its middle."""
    lines = text.split("\n")
    hidden = len(lines) - limit
    if hidden > 5:
        lines = [*lines[: limit // 2], f"@@ {hidden:,} more lines; --json shows them all @@", *lines[-(limit // 2) :]]
    for line in lines:
        verbatim(f"  {line}", {"+": "green", "-": "red", "@": "dim"}.get(line[:1], ""))


def transcript_progress(items: list[Item]) -> Iterable[Item]:
    return progress(items, "Reading transcripts", 1)


def progress(items: list[Item], title: str = "Indexing skills", least: int = PROGRESS_FROM) -> Iterable[Item]:
    """Return the items to loop over, with a progress bar if there are many and a terminal can show it."""
    if len(items) < least or not _is_terminal(stderr=True):
        return items
    from rich.progress import track

    return track(items, title, console=console(True), transient=True)


def print_json(data: Any, indent: int | None = 2) -> None:
    text = files.to_json(data, indent)
    # JSON escapes only the C0 control characters, but a terminal also acts on these.
    print(text.translate({code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), 0x2028, 0x2029)}))


def report(data: Item, as_json: bool, render: Callable[[Item], None]) -> None:
    """Print the data as JSON, or as text through `render`."""
    if as_json:
        print_json(data)
    else:
        render(data)


def fail(error: SkillstackError, as_json: bool, status: int = 1) -> NoReturn:
    """Print the error and its fix, and exit with the status."""
    if as_json:
        print_json({"error": {"code": error.code, "message": error.message, "fix": error.fix}})
    say(f"Error: {error.message}", "red", stderr=True)
    if error.fix:
        say(error.fix, stderr=True)
    sys.exit(status)
