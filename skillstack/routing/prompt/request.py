"""The request in a prompt, split into the clauses that may each need a skill."""

from __future__ import annotations

from itertools import pairwise

from skillstack.language import wording
from skillstack.language.patterns import grammar_list
from skillstack.language.prompt_kinds import ScoredKind, asked_for, paste_features, scored_kinds, wording_features
from skillstack.language.reading import Reading
from skillstack.language.sentences import sentences, split_at
from skillstack.language.tokens import fold, split_humps, terms
from skillstack.routing.prompt.mentions import Mentions
from skillstack.routing.prompt.pasted import failure_lines, own_part, typed_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from skillstack.routing.library import Library

HEAD_CHARS = 24_000
TAIL_CHARS = 8_000
MAX_TERMS = 300
MAX_CLAUSES = 10

_HOST_OPENINGS = (
    "<task-notification",
    "<subagent_notification",
    "<teammate-message",
    "<turn_aborted",
    "<hook_prompt",
    "<command-",
    "<local-command-",
    "<bash-",
    "<user_shell_command",
    "[request interrupted",
    "[system notification",
    "stop hook feedback:",
    "caveat: the messages below",
    "this session is being continued from",
    "another language model started to solve",
    "base directory for this skill:",
)


class Clause:
    """A part of a request that may need a skill of its own, with its terms."""

    def __init__(self, text: str) -> None:
        self.text = " ".join(text.split())
        self.terms = terms(" ".join(map(_plain, self.text.split(" "))))
        if "go" in self.terms or "golang" in self.terms:
            self._resolve_go()

    def _resolve_go(self) -> None:
        """Keep "go" as a term only if it means the language. Usually it is the verb."""
        is_language = "golang" in wording.spoken(self.text.replace(".go", ""))
        resolved = []
        for term in self.terms:
            if term not in ("go", "golang"):
                resolved.append(term)
            elif is_language:
                resolved += ["go", "golang"]
        self.terms = resolved


class Request:
    """What routing reads from a prompt: its clauses, the skills that it names, and the kinds that it asks for."""

    def __init__(self, prompt: str, library: Library) -> None:
        prompt = _bounded(prompt).replace("\r\n", "\n")
        typed = typed_text(prompt)
        self.has_paste = prompt.split() != typed.split()
        self.text = _with_humps_split(typed, library)
        self.folded = " ".join(fold(self.text).split())
        self.mentions = Mentions(self.text, library)
        rest = self.mentions.rest
        self.reading = Reading(self.mentions.with_stand_ins, library)
        self.pass_through = self._pass_through(prompt)
        self.clauses = _clauses(rest, grammar_list(library, "joiners"))
        other_skills, which_skill = map(self.reading.request_words, ("other_skills", "which_skill"))
        self.wants_alternatives, self.asks_which_skill = bool(other_skills), bool(which_skill)
        asking = terms(" ".join(other_skills + which_skill))
        if asking:
            for clause in self.clauses:
                clause.terms = [term for term in clause.terms if term not in asking]
        self.proper_nouns = terms(" ".join(word for word in rest.split() if word[0].isupper()))
        self.paths = [chunk.strip("@`'\".,;:!?()") for chunk in rest.replace("\\", "/").split() if "/" in chunk]
        self.failure = failure_lines(prompt) if self.has_paste or "\n" in typed else []
        self.technologies = self.reading.technologies
        self.features = wording_features(self.reading)
        self.features |= paste_features(prompt, typed, len(self.reading.words), bool(self.failure))
        says_something = bool(self.reading.words or self.has_paste)
        self.scored_kinds = scored_kinds(self.features, library) if says_something and not self.pass_through else []
        self.kinds = asked_for(self.scored_kinds, self.reading)

    @classmethod
    def of_terms(cls, given: list[str], library: Library) -> Request:
        """Return a request of exactly these search terms, without reading them as a prompt."""
        request = cls("", library)
        request.clauses = [Clause("")]
        request.clauses[0].terms = given[:MAX_TERMS]
        return request

    @classmethod
    def of_label(cls, text: str, library: Library, corrections: dict[str, str] | None = None) -> Request:
        """Return the request for a search or a goal, where naming a kind of work is enough to ask for it.

        `corrections` maps each misspelled term to the right one.
        """
        corrections = corrections or {}
        request = cls.of_terms([corrections.get(term, term) for term in terms(text)], library)
        reading = Reading(text, library)
        request.reading, request.technologies = reading, reading.technologies
        request.kinds = [ScoredKind(kind) for kind in reading.named_kinds()[0]]
        return request

    def _pass_through(self, prompt: str) -> str | None:
        """Return the code of the reason why this prompt must not be routed, or None."""
        opening = prompt[:200].lstrip().lower()
        if opening.startswith(_HOST_OPENINGS) or (opening.startswith("<") and not self.folded):
            return "host_message"
        first = opening.split()[0] if opening else ""
        is_command = first[:1] == "/" and first[1:].replace("-", "").replace(":", "").isalnum()
        if is_command or self.mentions.called:
            return "explicit_skill"
        return "opt_out" if self.reading.request_words("opt_out") else None


class Span:
    """Some of a request's clauses, taken together."""

    def __init__(self, clauses: tuple[Clause, ...], request: Request) -> None:
        self.clauses = clauses
        self.request = request
        self.is_part = len(clauses) < len(request.clauses)
        self.terms = dict.fromkeys(term for clause in clauses for term in clause.terms)
        self.phrases = dict.fromkeys(pair for clause in clauses for pair in pairwise(clause.terms))
        self.kinds = () if self.is_part else request.kinds
        self.length = len(self.terms) + 1


def _bounded(prompt: str) -> str:
    """Return the user's own part of a prompt. If it is very long, keep only its start and its end."""
    prompt = own_part(prompt.removeprefix("\ufeff"))
    if len(prompt) > HEAD_CHARS + TAIL_CHARS:
        # People type before or after what they paste.
        return prompt[:HEAD_CHARS] + "\n" + prompt[-TAIL_CHARS:].partition("\n")[2]
    return prompt


def request_text(prompt: str) -> str:
    """Return the text that the user typed, cut to the length that routing reads."""
    return typed_text(_bounded(prompt))


def _with_humps_split(text: str, library: Library) -> str:
    """Return the text with words such as "ReleaseNotes" split in two.

    A word such as "GitHub" stays whole if a skill's description writes it that way.
    """
    words = {chunk.strip(".,;:!?") for chunk in text.split()}
    capitalised = (word for word in words if word.isalpha() and word[0].isupper())
    humped = sorted(word for word in capitalised if not word.istitle() and not word.endswith(("Error", "Exception")))
    for word in humped[:20]:
        if not any(field == "description" for term in terms(word) for field, _, _ in library.postings(term)):
            text = text.replace(word, split_humps(word))
    return text


def request_terms(prompt: str) -> list[str]:
    """Return the distinct terms of an example, read in the same way as a prompt."""
    return list(dict.fromkeys(term for clause in _clauses(request_text(prompt), ()) for term in clause.terms))


def failure_terms(prompt: str) -> list[str]:
    """Return the terms that identify the failure that a prompt shows."""
    return signature(failure_lines(_bounded(prompt)))


def signature(failure: list[str]) -> list[str]:
    """Return the terms that stay the same when a failure happens again: no paths, quoted values or numbers."""
    chunks = (chunk for line in failure for chunk in line.split() if chunk[0] not in "'\"`" and "/" not in chunk)
    return list(dict.fromkeys(terms(" ".join(chunk for chunk in chunks if not chunk[0].isdigit()))))


def _plain(chunk: str) -> str:
    """Return the part of a word that says something about the task: the site of a URL, or the type of a file."""
    if chunk.isalpha():
        return chunk
    if "://" in chunk:
        return chunk.split("/")[2].removeprefix("www.").rpartition(".")[0]
    bare = chunk.strip(".,;:!?\"'")
    if bare.count("/") > 1 or ("/" in bare and "." in bare):
        return bare.rpartition("/")[2].partition(".")[2]
    if "_" in bare.strip("_") or "()" in bare:
        return bare.partition(".")[2] if "(" not in bare else ""
    return chunk


def _clauses(text: str, joiners: Collection[str]) -> list[Clause]:
    """Split a text at each sentence's end and at each joining word."""
    pieces = (piece.rstrip(".!?;,: ") for sentence in sentences(text) for piece in split_at(sentence, joiners))
    parts = list(filter(None, pieces))
    step = max(1, (len(parts) + MAX_CLAUSES - 1) // MAX_CLAUSES)  # It rounds up, to give at most MAX_CLAUSES.
    clauses = [Clause(" ".join(parts[at : at + step])) for at in range(0, len(parts), step)]
    if sum(len(clause.terms) for clause in clauses) > MAX_TERMS:
        for clause in clauses:
            del clause.terms[MAX_TERMS // len(clauses) :]
    return clauses
