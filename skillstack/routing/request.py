"""Find the request in a prompt, and split it into the parts that may each need a skill."""

from __future__ import annotations

from skillstack.routing import evidence, weights, wording
from skillstack.routing.activities import GENERAL_KEY, Activity, Reading
from skillstack.routing.mentions import Mentions
from skillstack.routing.pasted import failure_lines, own_part, typed_text
from skillstack.routing.tokens import fold, split_humps, terms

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
_ASKING_AFTER = frozenset("did does do is are was were why where which who have has".split())  # Not "can" or "how".
_REPLY_OPENERS = frozenset(
    """ok okay yes yeah no nope oh ah hmm sure great good cool perfect thanks so but alright wait well
    also and now still continue you you're youre looks seems""".split()
)


class Clause:
    def __init__(self, text: str) -> None:
        self.text = " ".join(text.split())
        self.terms = terms(" ".join(map(_plain, self.text.split(" "))))
        if "go" in self.terms or "golang" in self.terms:  # Mostly it is the verb.
            meant = ["go", "golang"] if "golang" in wording.spoken(self.text.replace(".go", "")) else []
            self.terms = [new for term in self.terms for new in (meant if term in ("go", "golang") else [term])]


class Request:
    def __init__(self, prompt: str, library: Library) -> None:
        prompt = _bounded(prompt)
        typed = typed_text(prompt)
        self.has_paste = prompt.split() != typed.split()
        self.text = _with_humps_split(typed, library)
        self.folded = " ".join(fold(self.text).split())
        self.mentions = Mentions(self.text, library)
        self.pass_through = self._pass_through(prompt)
        asking = self._says(_ALTERNATIVES, "skill", "profile", "alternatives")
        self.wants_alternatives = bool(asking)
        rest = _without(asking, self.mentions.rest) if asking else self.mentions.rest
        self.clauses = _clauses(rest)
        self.proper_nouns = terms(" ".join(word for word in rest.split() if word[0].isupper()))
        self.failure = failure_lines(prompt) if self.has_paste or "\n" in typed else []
        self.reading = Reading(rest, library, bool(self.failure))
        self.technologies = self.reading.technologies
        self.activities = _evident(self.reading)
        self.is_reply = self.folded.partition(" ")[0].strip(",.!:") in _REPLY_OPENERS
        said = self.reading.words
        self.questioning = ("?" in self.text or "？" in self.text) + any(word in _ASKING_AFTER for word in said[:1])
        self.is_own_matter = "my" in said or "our" in said
        self.code_names = min(2, said.count("codename") + said.count("md"))
        self.shop_talk = _shop_talk(self.clauses, library)

    @classmethod
    def of_terms(cls, given: list[str], library: Library) -> Request:
        """Search words, which are not read as a prompt is."""
        request = cls("", library)
        request.clauses = [Clause("")]
        request.clauses[0].terms = given[:MAX_TERMS]
        request.shop_talk = _shop_talk(request.clauses, library)
        return request

    @classmethod
    def of_label(cls, text: str, library: Library, mended: dict[str, str] | None = None) -> Request:
        """A search or a goal. There, the mere name of a kind of work asks for it."""
        request = cls.of_terms([(mended or {}).get(term, term) for term in terms(text)], library)
        reading = Reading(text, library)
        request.reading, request.technologies = reading, reading.technologies
        request.activities = [Activity(kind, [], [], shows_failure=False) for kind in reading.named_kinds()[0]]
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


def _bounded(prompt: str) -> str:
    prompt = own_part(prompt.removeprefix("\ufeff"))
    if len(prompt) > HEAD_CHARS + TAIL_CHARS:
        # People type before or after what they paste.
        return prompt[:HEAD_CHARS] + "\n" + prompt[-TAIL_CHARS:].partition("\n")[2]
    return prompt


def request_text(prompt: str) -> str:
    return typed_text(_bounded(prompt))


def _with_humps_split(text: str, library: Library) -> str:
    """ "ReleaseNotes" is two words. "GitHub" is one, since skills write it so."""
    humped = {word for chunk in text.split() if (word := chunk.strip(".,;:!?")).isalpha() and word[0].isupper()}
    for word in sorted(word for word in humped if not word.istitle() and not word.endswith(("Error", "Exception")))[
        :20
    ]:
        if not any(field == "description" for term in terms(word) for field, _, _ in library.postings(term)):
            text = text.replace(word, split_humps(word))
    return text


def _evident(reading: Reading) -> list[Activity]:
    """The kinds of work that pass the gate, the plainest first."""
    weighed = [(evidence.weigh(evidence.activity_features(a, reading)), a) for a in reading.activities]
    best = sorted((pair for pair in weighed if pair[0] >= 0), key=lambda pair: (-pair[0], pair[1].start))
    return [activity for _, activity in best[: weights.KINDS]]


def request_terms(prompt: str) -> list[str]:
    """An example's terms, read the way a prompt is."""
    return list(dict.fromkeys(term for clause in _clauses(request_text(prompt)) for term in clause.terms))


def failure_terms(prompt: str) -> list[str]:
    return signature(failure_lines(_bounded(prompt)))


def signature(failure: list[str]) -> list[str]:
    """What stays the same when a failure happens again: its words, without paths, quoted values and numbers."""
    chunks = (chunk for line in failure for chunk in line.split() if chunk[0] not in "'\"`" and "/" not in chunk)
    return list(dict.fromkeys(terms(" ".join(chunk for chunk in chunks if not chunk[0].isdigit()))))


def _without(phrase: str, text: str) -> str:
    import re

    return re.sub("(?i)" + re.escape(phrase), " ", text)


def _shop_talk(clauses: list[Clause], library: Library) -> set[str]:
    """The terms that any talk about software has, and that therefore name no subject."""
    found = library.look_up({GENERAL_KEY + term for clause in clauses for term in clause.terms})
    return {key.removeprefix(GENERAL_KEY) for key in found}


def _plain(chunk: str) -> str:
    """What a word says about the task: of an address its site, and of a file its type."""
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
