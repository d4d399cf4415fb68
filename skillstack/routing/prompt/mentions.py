"""Skills that a prompt names: called, asked for, forbidden, or only talked about."""

from __future__ import annotations

from skillstack.language.reading import Reading
from skillstack.language.tokens import fold, is_unspaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from skillstack.routing.library import Library

_PUNCTUATION = ".,;:!?()[]\"'`*"
_ITS_FILES = frozenset("skill skills skill's readme skill.md frontmatter".split())
_BEFORE, _AFTER = 6, 2  # How many words around a name can tell what the prompt wants with it.
_MOST_NAMES = 20


class Mentions:
    """The ids of the skills that a text names, grouped by what the text wants with them.

    `rest` is the text without those names. `with_stand_ins` is the text with a placeholder word for each.
    """

    def __init__(self, text: str, library: Library) -> None:
        self.called: list[int] = []
        self.requested: list[int] = []
        self.forbidden: set[int] = set()
        self.talked_about: set[int] = set()
        self._library = library
        self._chunks = [chunk for chunk in _spaced(text).replace("\n", " \n ").split(" ") if chunk]
        self._words = [fold(chunk).strip(_PUNCTUATION).removesuffix("'s") for chunk in self._chunks]
        self._stand_ins: dict[int, str] = {}
        installed = library.named({word.lstrip("$/") for word in self._words if word})
        places = [at for at, word in enumerate(self._words) if word.lstrip("$/") in installed]
        for at in places[:_MOST_NAMES]:
            self._read(at, installed[self._words[at].lstrip("$/")])
        self.rest = " ".join(self._chunks)
        self.with_stand_ins = " ".join(self._stand_ins.get(at, chunk) for at, chunk in enumerate(self._chunks))

    def _read(self, at: int, skill_id: int) -> None:
        """Record what the text wants with the skill named at this position, and take the name out of the text."""
        name = self._words[at]
        after = "".join(self._words[at + 1 : at + 2])
        before = self._words[at - 1] if at else ""
        # `pdf` is usually a plain word, while `clip-trim` is usually a skill's name.
        is_name = "-" in name or ":" in name or after in _ITS_FILES or before == "skill"
        ending = self._chunks[at][-1] if self._chunks[at].endswith((".", "?", ";", ",")) else ""
        stand_in = "skillname" if is_name or name[0] in "$/" else "skillword"
        around = [*self._chunks[max(0, at - _BEFORE) : at], stand_in + ending, *self._chunks[at + 1 : at + 1 + _AFTER]]
        reading = Reading(" ".join(around), self._library)
        if reading.request_words("skip_skill"):
            self.forbidden.add(skill_id)
        elif name[0] in "$/":
            self.called.append(skill_id)
        elif not is_name:
            return
        elif reading.request_words("use_skill") and after not in ("readme", "skill.md"):
            self.requested.append(skill_id)
        else:
            self.talked_about.add(skill_id)
        self._chunks[at], self._stand_ins[at] = ending, stand_in + ending


def _spaced(text: str) -> str:
    """Return the text with spaces between Latin names and the Chinese or Japanese around them."""
    if text.isascii():
        return text
    characters = []
    for this, following in zip(text, text[1:] + " ", strict=True):
        characters.append(this)
        if this.isascii() != following.isascii() and is_unspaced(max(this, following)):
            characters.append(" ")
    return "".join(characters)
