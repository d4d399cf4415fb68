"""Questions in a terminal. Control characters are removed from the text that they show."""

from collections.abc import Sequence
from dataclasses import dataclass

import questionary
from prompt_toolkit import Application
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, Layout, Window

from skillstack.cli import output
from skillstack.language.tokens import fold

SHOWN_ROWS = 12
_PLAIN = questionary.Style([("selected", "noreverse"), ("pointer", "bold"), ("highlighted", "bold")])


def ask_text(question: str, default: str = "") -> str:
    return str(questionary.text(output.clean(question), default=output.clean(default)).unsafe_ask()).strip()


def edit_text(question: str, text: str) -> str:
    """Let the user edit a text. Line breaks are kept, because routing recognises a pasted error by them."""
    shown = "\n".join(map(output.clean, text.split("\n")))
    return str(questionary.text(question, default=shown).unsafe_ask()).strip()


def pick(question: str, titles: Sequence[str]) -> str:
    """Let the user choose one of the titles, and return it."""
    choices = [questionary.Choice(output.fitted(title, output.console().width - 5), title) for title in titles]
    asked = questionary.select(output.clean(question), choices, instruction=" ", style=_PLAIN, erase_when_done=True)
    return str(asked.unsafe_ask())


@dataclass
class Row:
    """One skill in a SkillPicker."""

    name: str
    note: str
    is_ticked: bool = False
    searched: str = ""  # The filter also searches this text, which is not shown.


class SkillPicker:
    """A list of skills that can be filtered by several words. questionary's own filter takes only one."""

    def __init__(self, question: str, rows: list[Row], *, ticks: bool) -> None:
        self.question, self.rows, self.ticks = question, rows, ticks
        self.filter, self.cursor = "", 0
        self.shown = rows
        self._texts = {row.name: fold(f"{row.name} {row.note} {row.searched}") for row in rows}

    def ask(self) -> list[str]:
        """Show the list, and return the ticked names or the one name that was picked."""
        window = Window(FormattedTextControl(self._lines, show_cursor=False), dont_extend_height=True)
        Application[None](Layout(window), key_bindings=self._keys(), erase_when_done=True).run()
        return [row.name for row in self.rows if row.is_ticked] if self.ticks else [self.shown[self.cursor].name]

    def _set_filter(self, text: str) -> None:
        """Show only the rows that have every word. Those with more of the words in their name come first."""
        words = fold(text).split()
        matching = [row for row in self.rows if all(word in self._texts[row.name] for word in words)]
        self.shown = sorted(matching, key=lambda row: -sum(word in fold(row.name) for word in words))
        self.filter, self.cursor = text, 0

    def _tick(self) -> None:
        if self.shown:
            row = self.shown[self.cursor]
            row.is_ticked = not row.is_ticked

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()

        def move(event: KeyPressEvent) -> None:
            step = {"up": -1, "down": 1, "pageup": -SHOWN_ROWS, "pagedown": SHOWN_ROWS}[event.key_sequence[0].key]
            self.cursor = max(0, min(len(self.shown) - 1, self.cursor + step))

        def type_in(event: KeyPressEvent) -> None:
            if event.data == " " and not self.filter:
                self._tick()
            elif event.data.isprintable():
                self._set_filter(self.filter + event.data)

        def accept(event: KeyPressEvent) -> None:
            if self.ticks or self.shown:
                event.app.exit()

        for key in ("up", "down", "pageup", "pagedown"):
            keys.add(key)(move)
        keys.add("<any>")(type_in)
        keys.add("<bracketed-paste>")(type_in)
        keys.add("tab")(lambda _: self._tick())
        keys.add("backspace")(lambda _: self._set_filter(self.filter[:-1]))
        keys.add("c-u")(lambda _: self._set_filter(""))
        keys.add("enter")(accept)
        keys.add("c-c")(lambda event: event.app.exit(exception=KeyboardInterrupt))
        return keys

    def _lines(self) -> StyleAndTextTuples:
        """Return the styled lines to draw: the question, the rows around the cursor, and the filter."""
        width = output.console().width - 1
        first = max(0, min(self.cursor - SHOWN_ROWS // 2, len(self.shown) - SHOWN_ROWS))
        column = output.column_width([row.name for row in self.rows])
        keys = "Tab ticks, Enter goes on" if self.ticks else "Enter picks"
        lines: StyleAndTextTuples = [("bold", f"? {output.clean(self.question)}"), ("", f" (type to filter; {keys})\n")]
        for position, row in enumerate(self.shown[first : first + SHOWN_ROWS], first):
            pointer, style = " ", ""
            if position == self.cursor:
                pointer, style = ">", "bold"
            box = ""
            if self.ticks and row.is_ticked:
                box = "[x] "
                style += " fg:ansigreen"
            elif self.ticks:
                box = "[ ] "
            text = f"{pointer} {box}{output.padded(row.name, column)}  {row.note}"
            lines.append((style, output.fitted(text, width) + "\n"))
        count = f"{len(self.shown):,} of {len(self.rows):,}" if self.shown else "no skill matches; Ctrl-U clears"
        if self.ticks:
            ticked = [row for row in self.rows if row.is_ticked]
            count += f", {len(ticked)} ticked"
        return [*lines, ("", f"Filter: {self.filter}_  ({count})")]
