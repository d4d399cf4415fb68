"""Find the request in a prompt, and split it into the parts that may each need a skill."""

from __future__ import annotations

from skillstack.routing.mentions import Mentions
from skillstack.routing.pasted import typed_text
from skillstack.routing.tokens import fold, terms, words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from skillstack.routing.model import Library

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
_OPT_OUT = r"""(?x)
    \b(do\ not|don'?t|never|stop|no\ need\ to)\ (suggest|recommend|propos|us|load|hint)\w*\ (me\ )?
        ((an?|any|more)\ skills?|skills)\b
  | \b(no|without(\ using)?(\ an?y?)?)\ skills?(\W*$|\ ?[,.:;!)]|\ (please|needed|hint|suggestion|for\ this))
  | \b(disable|skip|turn\ off)\ (the\ )?skill\ (routing|hint|suggestion)
  | \b(ne\ |n')(me\ )?(propose|suggere|utilise)[rz]?\ (aucune?|pas\ de)\ (skill|competence)
  | \bsans\ (aucune?\ )?skill
"""
_ALTERNATIVES = r"""(?x)
    \b(other|another|alternative|different|better|all|which|what|autres?)\ (installed\ )?skills?\b
        (?!\ (do|does|should|gaps?)\b)
  | \b(find|is\ there|search\ for)\ (me\ )?an?y?\ skills?\b
  | \boutside\ (of\ )?(the|my|this|our)\ profile\b
  | \b(show|list|suggest|any)\ (me\ )?(some\ |the\ )?alternatives(?!\ to\b)
"""
_JOINERS = ("and", "then", "puis", "et")
_UNSPACED_BOUNDARIES = ("。", "；", "！", "？", "然后", "然後", "并且", "それから", "그리고")
# Words that lean on the conversation so far. A new task names its subject.
_BACK_REFERENCES = frozenset("it that this there then these those them they one now still instead just again".split())
_REPLY_OPENERS = frozenset("ok okay yes yeah no oh ah hmm sure great thanks so but alright wait well".split())


class Clause:
    def __init__(self, text: str) -> None:
        self.text = " ".join(text.split())
        plain = [_plain(chunk) for chunk in self.text.split(" ")]
        self.code_names = sum(is_code for _, is_code in plain)
        self.terms = terms(" ".join(chunk for chunk, _ in plain))
        spoken = words(text)
        self.length = len(spoken)
        self.back_references = sum(word in _BACK_REFERENCES for word in spoken)


class Request:
    def __init__(self, prompt: str, library: Library) -> None:
        self.text = request_text(prompt)
        self.folded = " ".join(fold(self.text).split())
        self.mentions = Mentions(self.text, library)
        self.pass_through = self._pass_through(prompt)
        asking = self._says(_ALTERNATIVES, "skill", "profile", "alternatives")
        self.wants_alternatives = bool(asking)
        self.clauses = _clauses(_without(asking, self.mentions.rest) if asking else self.mentions.rest)
        self.is_reply = self.folded.partition(" ")[0].strip(",.!:") in _REPLY_OPENERS
        spoken = sum(clause.length for clause in self.clauses) + 3
        self.back_references = sum(clause.back_references for clause in self.clauses) / spoken
        self.code_names = min(2, sum(clause.code_names for clause in self.clauses))

    @classmethod
    def of_terms(cls, given: list[str], library: Library) -> Request:
        """Search words, which are not read as a prompt is."""
        request = cls("", library)
        request.clauses = [Clause("")]
        request.clauses[0].terms = given[:MAX_TERMS]
        return request

    def _says(self, pattern: str, *cues: str) -> str:
        if not any(cue in self.folded for cue in cues):
            return ""
        import re

        found = re.search(pattern, self.folded)
        return found[0] if found else ""

    def _pass_through(self, prompt: str) -> str | None:
        opening = prompt[:200].lstrip().lower()
        if opening.startswith(_HOST_OPENINGS) or (opening.startswith("<") and not self.folded):
            return "host_message"
        first = (opening.split() or [""])[0]
        is_command = first[:1] == "/" and first[1:].replace("-", "").replace(":", "").isalnum()
        if is_command or self.mentions.called:
            return "explicit_skill"
        return "opt_out" if self._says(_OPT_OUT, "skill", "competence") else None


def request_text(prompt: str) -> str:
    if len(prompt) > HEAD_CHARS + TAIL_CHARS:
        # People type before or after what they paste.
        prompt = prompt[:HEAD_CHARS] + "\n" + prompt[-TAIL_CHARS:].partition("\n")[2]
    return typed_text(prompt.removeprefix("\ufeff"))


def request_terms(prompt: str) -> list[str]:
    """An example's terms, read the way a prompt is."""
    return list(dict.fromkeys(term for clause in _clauses(request_text(prompt)) for term in clause.terms))


def _without(phrase: str, text: str) -> str:
    import re

    return re.sub("(?i)" + re.escape(phrase), " ", text)


def _plain(chunk: str) -> tuple[str, bool]:
    """What a word says about the task, and whether it names something in the code."""
    if chunk.isalpha() and chunk[1:].islower():
        return chunk, False
    if "://" in chunk:
        return chunk.split("/")[2].removeprefix("www.").rpartition(".")[0], False
    bare = chunk.strip(".,;:!?\"'")
    if bare.count("/") > 1 or ("/" in bare and "." in bare):
        return bare.rpartition("/")[2].partition(".")[2], False
    if "_" in bare.strip("_") or "()" in bare:
        return bare.partition(".")[2] if "(" not in bare else "", "." not in bare
    return chunk, bare[:1] == "`" or (bare.isalpha() and bare[:2].islower() and not bare.islower())


def _parts(text: str) -> list[str]:
    """The text, cut at each line, after each sentence and at each joining word."""
    parts: list[list[str]] = [[]]
    *chunks, last = text.replace("\n", " \n ").replace("\t", " ").split(" ")
    for at, chunk in enumerate(chunks):
        part = parts[-1]
        follows_pause = bool(part) and part[-1].endswith((",", ":"))
        if at and (chunk in _JOINERS or (chunk == "also" and (follows_pause or not part))):
            if follows_pause:
                part[-1] = part[-1][:-1]
            parts.append([])
        elif chunk.endswith((".", "!", "?", ";", "\n")):
            part.append(chunk[:-1])
            parts.append([])
        elif chunk:
            part.append(chunk)
    parts[-1].append(last)
    return [joined for part in parts if (joined := " ".join(part)).strip()]


def _clauses(text: str) -> list[Clause]:
    if not text.isascii():
        for boundary in _UNSPACED_BOUNDARIES:
            text = text.replace(boundary, "\n")
    parts = _parts(text)
    step = -(-len(parts) // MAX_CLAUSES) or 1
    clauses = [Clause(" ".join(parts[at : at + step])) for at in range(0, len(parts), step)]
    if sum(len(clause.terms) for clause in clauses) > MAX_TERMS:
        for clause in clauses:
            del clause.terms[MAX_TERMS // len(clauses) :]
    return clauses
