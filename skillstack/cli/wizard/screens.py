"""The wizard's screens: a list with a pane, and a text that scrolls.

Each one fits the terminal at any size, and is erased when it is answered. Control characters are never shown.
"""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass

from prompt_toolkit import Application
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, Layout, Window
from rich.cells import cell_len
from rich.text import Text

from skillstack.cli import output
from skillstack.language.tokens import fold

ENTER, ESCAPE = "enter", "escape"
BOLD, DIM, GREEN, RED, YELLOW = "bold", "fg:ansibrightblack", "fg:ansigreen", "fg:ansired", "fg:ansiyellow"
ESCAPE_SECONDS = 0.05  # Arrow keys also start with Esc, so a terminal must wait to see if more follows.
ROOMY_HEIGHT = 16
_POINTED = "bold fg:ansicyan"
_MOVES = {"up": -1, "down": 1, "pageup": -8, "pagedown": 8, "home": -(10**6), "end": 10**6}

Line = tuple[str, str]  # A style and a text.


def wrapped(text: str, width: int, style: str = "") -> list[Line]:
    """Return the text as lines of at most `width` columns. Every line keeps the indentation of the first."""
    cleaned = output.clean(text)
    indent = " " * min(len(cleaned) - len(cleaned.lstrip()), width // 2)
    lines = Text(cleaned.lstrip()).wrap(output.console(), width - len(indent))
    return [(style, indent + line.plain.rstrip()) for line in lines]


def _legend(labels: dict[str, str], width: int) -> list[Line]:
    """Return the labels of the keys, with as many on a line as fit."""
    lines: list[str] = []
    for label in filter(None, labels.values()):
        if lines and cell_len(f"{lines[-1]}  {label}") <= width:
            lines[-1] += f"  {label}"
        else:
            lines.append(label)
    return [(DIM, line) for line in lines]


class Screen(ABC):
    """A title, a body and a legend of keys. `keys` maps each key that answers the screen to its legend."""

    def __init__(self, title: str, keys: dict[str, str]) -> None:
        self.title, self.keys = title, keys

    def ask(self) -> str:
        """Show the screen, and return the key that answered it. Ctrl-C raises KeyboardInterrupt."""
        bindings = KeyBindings()
        for key in {*self.keys, *_MOVES, ESCAPE, "backspace", "c-u"}:
            bindings.add(key, eager=True)(lambda event, key=key: self._press(event, key))
        for key in ("<any>", "<bracketed-paste>"):
            bindings.add(key)(lambda event: self.type_in(event.data))
        bindings.add("c-c")(lambda event: event.app.exit(exception=KeyboardInterrupt))

        def draw() -> StyleAndTextTuples:
            size = application.output.get_size()
            drawn: StyleAndTextTuples = []
            for style, text in self.lines(max(10, size.columns - 1), size.rows):
                drawn += [(style, text), ("", "\n")]
            return drawn[:-1]

        window = Window(FormattedTextControl(draw, show_cursor=False), dont_extend_height=True, always_hide_cursor=True)
        application = Application[str](Layout(window), key_bindings=bindings, erase_when_done=True)
        application.ttimeoutlen = ESCAPE_SECONDS
        return application.run()

    def _press(self, event: KeyPressEvent, key: str) -> None:
        if key in _MOVES:
            self.move(_MOVES[key])
        elif not self.use(key) and (key in self.keys or key == ESCAPE):
            event.app.exit(result=key)

    def lines(self, width: int, height: int) -> list[Line]:
        """Return the whole screen, in at most `width` columns and `height` lines."""
        body = self.body(width, max(1, height - 1 - len(_legend(self.keys, width))))
        lines = [(BOLD, self.title), *body, *_legend(self.labels(), width)]
        return [(style, output.fitted(text, width)) for style, text in lines]

    def labels(self) -> dict[str, str]:
        """Return the legend of each key, as it holds for the body that was drawn last."""
        return self.keys

    @abstractmethod
    def body(self, width: int, height: int) -> list[Line]:
        """Return the lines between the title and the legend."""

    @abstractmethod
    def move(self, steps: int) -> None:
        """Move down by this many lines, or up if the number is negative."""

    @abstractmethod
    def use(self, key: str) -> bool:
        """Act on a key. Return True if the screen used it up, so that it is not an answer."""

    def type_in(self, text: str) -> None:  # noqa: B027
        """Take typed text. Most screens ignore it."""


class TextScreen(Screen):
    """A text that scrolls. Enter answers it only when its end is in sight, so that nothing is accepted unseen."""

    def __init__(self, title: str, text: list[Line], keys: dict[str, str]) -> None:
        super().__init__(title, keys)
        self.text = text
        self.first = 0
        self.page = 0
        self.lines_below = len(text)  # An Enter that was typed before the text is drawn does not answer.

    def move(self, steps: int) -> None:
        self.first = max(0, self.first + steps)

    def labels(self) -> dict[str, str]:
        if self.lines_below and self.keys.get(ENTER):
            return self.keys | {ENTER: "Enter more"}
        return self.keys

    def use(self, key: str) -> bool:
        if key == ENTER and self.lines_below:
            self.move(self.page)
            return True
        return False

    def body(self, width: int, height: int) -> list[Line]:
        lines = [line for style, text in self.text for line in wrapped(text, width, style)]
        self.page = max(1, height - 1)
        self.first = max(0, min(self.first, len(lines) - self.page))
        self.lines_below = max(0, len(lines) - self.first - self.page)
        more = f"↓ {output.count(self.lines_below, 'more line')}; Enter shows them" if self.lines_below else ""
        return [*lines[self.first : self.first + self.page], (_POINTED, more)]


@dataclass
class Row:
    """One line of a ListScreen."""

    name: str
    note: str = ""
    heading: str = ""  # The pane shows the heading and the details while the pointer is on this row.
    details: str = ""
    is_ticked: bool | None = None  # With None, the row has no box.


class ListScreen(Screen):
    """A list with a pointer, and a pane that describes the row under the pointer."""

    def __init__(self, title: str, rows: list[Row], keys: dict[str, str], intro: str = "") -> None:
        super().__init__(title, keys)
        self.rows = self.shown = rows
        self.intro = intro
        self.cursor = 0
        self._name_width = max((cell_len(output.clean(row.name)) for row in rows), default=0)

    @property
    def row(self) -> Row | None:
        """Return the row under the pointer, or None if the list is empty."""
        return self.shown[self.cursor] if self.shown else None

    @property
    def ticked(self) -> list[str]:
        return [row.name for row in self.rows if row.is_ticked]

    def ask(self) -> str:
        """Show the list, and return the key that answered it. `?` shows all the text of the pane."""
        while (key := super().ask()) == "?":
            if self.row:
                TextScreen(self.row.heading, [("", self.row.details)], {ENTER: "", "?": "", ESCAPE: "Esc back"}).ask()
        return key

    def move(self, steps: int) -> None:
        if abs(steps) == 1 and self.shown:  # An arrow key goes round, so the last row is next to the first.
            self.cursor = (self.cursor + steps) % len(self.shown)
        else:
            self.cursor = max(0, min(len(self.shown) - 1, self.cursor + steps))

    def use(self, key: str) -> bool:
        if key in (" ", "tab") and self.row and self.row.is_ticked is not None:
            self.row.is_ticked = not self.row.is_ticked
            return True
        return False

    def body(self, width: int, height: int) -> list[Line]:
        top = self.top(height)
        room = height - len(top)
        pane_height = 0
        if any(row.details for row in self.rows):
            least = min(max(3, room // 3), room - 1)
            pane_height = max(least, min(room - len(self.rows), 8))
        list_height = max(1, min(room - pane_height, len(self.rows)))
        first = max(0, min(self.cursor - list_height // 2, len(self.shown) - list_height))
        listed = [self._line(row, width) for row in self.shown[first : first + list_height]]
        while len(listed) < list_height:
            listed.append(("", ""))
        position = f" {self.cursor + 1:,}/{len(self.shown):,}" if len(self.shown) > list_height else ""
        return [*top, *listed, *self._pane(width, pane_height, position)]

    def top(self, height: int) -> list[Line]:
        """Return the lines above the list."""
        return [(DIM, self.intro)] if self.intro and height >= ROOMY_HEIGHT else []

    def _line(self, row: Row, width: int) -> Line:
        box = {None: "", True: "[x] ", False: "[ ] "}[row.is_ticked]
        name = row.name
        if row.note:
            name = output.padded(name, min(self._name_width, width * 9 // 20))
        if row is self.row:
            return _POINTED, f"> {box}{name}  {row.note}".rstrip()
        return GREEN if row.is_ticked else "", f"  {box}{name}  {row.note}".rstrip()

    def _pane(self, width: int, height: int, position: str) -> list[Line]:
        """Return exactly `height` lines, so that the legend stays in its place when the pointer moves."""
        row = self.row or Row("")
        heading = output.fitted(f"── {row.heading} " if row.heading else "", width - len(position))
        rule = heading + "─" * (width - cell_len(heading) - len(position)) + position
        lines = [(DIM, rule), *wrapped(row.details, width)]
        if len(lines) > height > 1:
            ending = " (? shows all)"
            lines[height - 1] = ("", output.fitted(lines[height - 1][1] + " …", width - len(ending)) + ending)
        return [*lines, *[("", "")] * height][:height]


class SkillPicker(ListScreen):
    """A list of skills that can be filtered by several words. questionary's own filter takes only one."""

    def __init__(self, title: str, rows: list[Row], *, ticks: bool) -> None:
        keys = {ENTER: "Enter done", "tab": "Tab tick"} if ticks else {ENTER: "Enter pick"}
        super().__init__(title, rows, keys | {"?": "", ESCAPE: "Esc back"})
        self.ticks = ticks
        self.filter = ""
        self._texts = {row.name: fold(f"{row.name} {row.details}") for row in rows}

    def choose(self) -> list[str] | None:
        """Return the ticked names or the one name that was picked, or None if the user went back."""
        if self.ask() == ESCAPE:
            return None
        return self.ticked if self.ticks else [self.shown[self.cursor].name]

    def type_in(self, text: str) -> None:
        if text == " " and not self.filter:
            self.use(text)
        elif text.isprintable():
            self._set_filter(self.filter + text)

    def use(self, key: str) -> bool:
        if key == "backspace":
            self._set_filter(self.filter[:-1])
        elif key == "c-u":
            self._set_filter("")
        elif key == ENTER:
            return not self.ticks and not self.shown
        return super().use(key)

    def _set_filter(self, text: str) -> None:
        """Show only the rows that have every word. Those with more of the words in their name come first."""
        words = fold(text).split()
        matching = [row for row in self.rows if all(word in self._texts[row.name] for word in words)]

        def likeness(row: Row) -> tuple[int, int]:
            name = fold(row.name)
            parts = re.split(r"[\W_]+", name)
            starts = sum(any(part.startswith(word) for part in parts) for word in words)  # "react" before "preact".
            return sum(word in name for word in words), starts

        self.shown = sorted(matching, key=likeness, reverse=True)
        self.filter, self.cursor = text, 0

    def top(self, height: int) -> list[Line]:
        count = output.count(len(self.shown), "skill") if self.shown else "no match; Ctrl-U clears"
        if self.ticks:
            count += f", {len(self.ticked)} ticked"
        return [("", f"Filter: {self.filter}_  ({count})")]
