"""What a transcript says about skills, in one shape for every host."""

import os
import re
from dataclasses import dataclass, field
from typing import Literal

from skillstack.files import Json
from skillstack.hosts.shared.skill_files import FileUse, skill_files
from skillstack.routing import hint

How = Literal["model", "user"]
# The last opening is the one that skillstack 0.1 wrote.
_HINT_OPENINGS = (hint.ONE, hint.SEVERAL, "[skillstack] If a skill below fits the request")
_HINT_LINE = re.compile(r"^- [$/]?(\S+?)(?: \([^()]*\))?: (.+)$", re.MULTILINE)
SKILL_BODY = "Base directory for this skill: "


@dataclass(frozen=True)
class SkillRef:
    """A reference to a skill by its name, by the path of its file, or by both."""

    name: str = ""
    path: str = ""


@dataclass
class Exchange:
    """A prompt and everything that followed it, up to the next prompt.

    A subagent's exchange has the `turn` of its parent, if the host records that.
    """

    key: str  # The same in every copy of the conversation.
    turn: str
    time: float
    cwd: str
    prompt: str | None = None  # None if nobody typed it.
    follows_compaction: bool = False
    hints: list[SkillRef] = field(default_factory=list)
    loads: list[tuple[SkillRef, How]] = field(default_factory=list)
    reads: dict[str, list[FileUse]] = field(default_factory=dict)  # The key is the tool call's id.
    edits: set[str] = field(default_factory=set)

    @property
    def uses(self) -> list[tuple[SkillRef, How]]:
        """Return the skills that were loaded or read, and by whom.

        A file that was also edited does not count as read.
        """
        edited = set(map(os.path.realpath, self.edits))
        uses = list(self.loads)
        for reads in self.reads.values():
            for read in reads:
                if not edited or os.path.realpath(read.path) not in edited:
                    uses.append((SkillRef(path=read.path), "model"))
        return uses

    def note_context(self, text: str) -> None:
        """Record the skills that skillstack's hints name in this hook context."""
        for opening in _HINT_OPENINGS:
            hint_text = text.partition(opening)[2]
            self.hints += [SkillRef(name, path) for name, path in _HINT_LINE.findall(hint_text)]

    def note_call(self, call: object, tool: object, arguments: Json, cwd: object = None) -> None:
        """Record each Markdown file that a tool call reads or edits. `call` is the call's id."""
        reads = []
        for use in skill_files(str(tool), arguments, str(cwd or self.cwd)):
            if use.is_read:
                reads.append(use)
            else:
                self.edits.add(use.path)
        # Some models give every call the same id. A failure is then about the latest call, so earlier reads move.
        if earlier := self.reads.pop(str(call), None):
            self.reads.setdefault("", []).extend(earlier)
        if reads:
            self.reads[str(call)] = reads

    def note_failure(self, call: object) -> None:
        """Remove the reads of a call that failed.

        A shell command may have failed after it read the file, so its read stays if the file exists.
        """
        if reads := self.reads.get(str(call)):
            self.reads[str(call)] = [read for read in reads if read.by_shell and os.path.isfile(read.path)]


class Conversation:
    """The state of one transcript while it is read: its latest exchanges, and what the next one inherits."""

    def __init__(self, cwd: str = "") -> None:
        self.id = ""
        self.cwd = cwd
        self.is_subagent = False
        self.is_compacted = False
        self.begun = 0
        self.seen: set[int] = set()  # Hashes of earlier messages, for a host that repeats them.
        self.exchanges: list[Exchange] = []

    @property
    def last(self) -> Exchange:
        return self.exchanges[-1]

    def begin(self, key: str, time: float, prompt: str = "", turn: object = None) -> Exchange:
        """Start the next exchange. A subagent's task is no prompt, since nobody typed it."""
        typed = prompt if prompt.strip() and not self.is_subagent else None
        self.exchanges.append(Exchange(key, str(turn or key), time, self.cwd, typed, self.is_compacted))
        self.is_compacted = False
        self.begun += 1
        return self.last

    def current(self, key: str, time: float) -> Exchange:
        """Return the latest exchange. If there is none yet, start one without a prompt."""
        return self.last if self.exchanges else self.begin(key, time)


def skill_of_body(text: str) -> SkillRef | None:
    """Return the skill whose body this text holds, by the line with its folder that several hosts add."""
    _, found, rest = f"\n{text}".partition(f"\n{SKILL_BODY}")
    if not found:
        return None
    return SkillRef(path=os.path.join(rest.partition("\n")[0].strip(), "SKILL.md"))
