"""Skills that a prompt names: called, asked for, forbidden, or only talked about."""

from __future__ import annotations

from skillstack.routing.tokens import fold, is_unspaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from skillstack.routing.model import Library

_PUNCTUATION = ".,;:!?()[]\"'`*"
_FILLERS = frozenset("the a my our your that this skill any le la de du pas to want need you ever".split())
_USING = frozenset("use using with via run invoke load apply try call trigger suggest utilise utiliser avec".split())
_NEGATIONS = frozenset("don't dont not never no stop n'utilise n'utilisez ne shouldn't mustn't".split())
_REFUSALS = frozenset("skip skipping without avoid ignore except disable sans n'utilise n'utilisez".split())
_ITS_FILES = frozenset("skill skills skill's readme skill.md frontmatter".split())
_UNSPACED_REFUSALS = ("不要", "不用", "别用", "別用", "不使用", "跳过", "跳過")


class Mentions:
    def __init__(self, text: str, library: Library) -> None:
        self.called: list[int] = []
        self.requested: list[int] = []
        self.forbidden: set[int] = set()
        self.talked_about: set[int] = set()
        self._chunks = _spaced(text).replace("\n", " \n ").split(" ")
        self._words = [fold(chunk).strip(_PUNCTUATION).removesuffix("'s") for chunk in self._chunks]
        installed = library.named({word.lstrip("$/") for word in self._words if word})
        for at, word in enumerate(self._words):
            if word.lstrip("$/") in installed:
                self._read(at, installed[word.lstrip("$/")])
        self.rest = " ".join(self._chunks)

    def _read(self, at: int, skill_id: int) -> None:
        name = self._words[at]
        before = [word for word in self._words[max(0, at - 5) : at] if word and word not in _FILLERS]
        after = "".join(self._words[at + 1 : at + 2])
        # `pdf` is a word first; `clip-trim` is a name first.
        is_name = "-" in name or ":" in name or after in _ITS_FILES or self._words[at - 1] == "skill"
        if _refuses(before, is_name) or after.startswith(("を使わ", "は使わ")):
            self.forbidden.add(skill_id)
        elif name[0] in "$/":
            self.called.append(skill_id)
        elif not is_name:
            return
        elif before and before[-1] in _USING and after not in ("readme", "skill.md"):
            self.requested.append(skill_id)
        else:
            self.talked_about.add(skill_id)
        self._chunks[at] = "." if self._chunks[at].endswith((".", "?", ";")) else ""


def _refuses(before: list[str], is_name: bool) -> bool:
    second_last, last = ["", "", *before][-2:]
    if last in _REFUSALS:
        return second_last not in _NEGATIONS  # "Don't skip it" asks for it.
    if last in _USING:
        return second_last in _NEGATIONS or second_last in _REFUSALS
    return (
        (is_name and last in ("no", "not", "never", "instead"))
        or (second_last, last) == ("rather", "than")
        or (second_last, last) == ("instead", "of")
        or any(refusal in last[-5:] for refusal in _UNSPACED_REFUSALS)
    )


def _spaced(text: str) -> str:
    """Part Latin names from the Chinese or Japanese around them."""
    if text.isascii():
        return text
    return "".join(
        this + " " if this.isascii() != following.isascii() and is_unspaced(max(this, following)) else this
        for this, following in zip(text, text[1:] + " ", strict=True)
    )
