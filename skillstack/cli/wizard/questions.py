"""Short questions in a terminal. Control characters are removed from the text that they show."""

from collections.abc import Sequence

import questionary
from prompt_toolkit.key_binding import KeyBindings

from skillstack.cli import output
from skillstack.cli.wizard.screens import ESCAPE, ESCAPE_SECONDS

_PLAIN = questionary.Style([("selected", "noreverse"), ("pointer", "bold"), ("highlighted", "bold")])


def ask_text(question: str, default: str = "") -> str | None:
    """Return the line that the user types, or None if they go back with Esc."""
    keys = KeyBindings()
    keys.add(ESCAPE)(lambda event: event.app.exit(result=None))
    asked = questionary.text(output.clean(question), output.clean(default), key_bindings=keys, erase_when_done=True)
    asked.application.ttimeoutlen = asked.application.timeoutlen = ESCAPE_SECONDS
    answer = asked.unsafe_ask()
    return None if answer is None else str(answer).strip()


def edit_text(question: str, text: str) -> str:
    """Let the user edit a text. Line breaks are kept, because routing recognises a pasted error by them."""
    shown = "\n".join(map(output.clean, text.split("\n")))
    return str(questionary.text(question, default=shown).unsafe_ask()).strip()


def pick(question: str, titles: Sequence[str]) -> str:
    """Let the user choose one of the titles, and return it."""
    choices = [questionary.Choice(output.fitted(title, output.console().width - 5), title) for title in titles]
    asked = questionary.select(output.clean(question), choices, instruction=" ", style=_PLAIN, erase_when_done=True)
    return str(asked.unsafe_ask())
