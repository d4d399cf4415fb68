"""A replay of past prompts through today's routing, one conversation at a time, as the hook would see them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from skillstack.files import Json, credentials
from skillstack.hosts.base import Host
from skillstack.hosts.exchange import Exchange
from skillstack.routing.decide import decide
from skillstack.routing.decision import Turn
from skillstack.store.memory import Memory
from skillstack.usage.cached_library import CachedLibrary
from skillstack.usage.history import History, Progress
from skillstack.workspace.view_builder import build_view

KEPT_MISSES = 200
PROMPT_CHARS = 4000
SHOWN_CHARS = 200
KEPT_IGNORING = 2


@dataclass
class Miss:
    """A prompt for which the model loaded a skill by itself, and no hint would have named that skill."""

    prompt: str
    skill: str


class Hint(NamedTuple):
    """A hinted skill, and the start of the prompt that it was hinted for, if prompts are kept."""

    skill: str
    prompt: str


class Replay:
    """A comparison of the hints that past prompts would get today with the skills that were really loaded.

    With `with_prompts`, the report also has the prompts behind each count.
    """

    def __init__(self, history: History, progress: Progress = iter, *, with_prompts: bool = False) -> None:
        self.history = history
        self.with_prompts = with_prompts
        self.prompts = self.hinted = 0
        # Each of these counts hints. `unheeded` are today's hints for skills that the conversation never loaded.
        self.hints, self.unheeded = Counter[Hint](), Counter[Hint]()
        # These are like `hints` and `unheeded`, but for the hints that the conversations really got.
        self.given, self.ignored = Counter[Hint](), Counter[Hint]()
        self.missed = Counter[Hint]()  # These are the hints that should have been given.
        self.misses: list[Miss] = []
        self._decided: dict[int, tuple[list[str], list[str]]] = {}
        self._depends_on: dict[int, frozenset[str] | None] = {}
        self._loaded: dict[str, set[str]] = {}  # The key is the turn.
        self._conversations: list[tuple[set[str], list[Hint], list[Hint]]] = []
        workspace = history.workspace
        self._library = cache(lambda host: CachedLibrary(build_view(workspace, host, workspace.profile)))
        for host, exchanges in history.conversations(progress):
            self._follow(host, exchanges)
        # Count after all files are read, because a subagent's loads are in a separate file.
        for turns, hinted, given in self._conversations:
            loaded = {name for turn in turns for name in self._loaded.get(turn, ())}
            self.hints.update(hinted)
            self.unheeded.update(hint for hint in hinted if hint.skill not in loaded)
            self.given.update(given)
            self.ignored.update(hint for hint in given if hint.skill not in loaded)

    def _route(self, host: Host, prompt: str, folder: str, memory: Memory) -> tuple[list[str], list[str]]:
        """Return the skills that are hinted, and all skills that the model is told about.

        Results are cached, because people often type the same prompt.
        """
        asked = hash((host, prompt, folder))
        if asked not in self._depends_on or self._key(asked, memory) not in self._decided:
            library = self._library(host)
            decision = decide(Turn(prompt, memory.known, folder), library, library.guidance)
            self._depends_on[asked] = decision.depends_on
            self._decided[self._key(asked, memory)] = [pick.skill.name for pick in decision.picks], decision.told
        return self._decided[self._key(asked, memory)]

    def _key(self, asked: int, memory: Memory) -> int:
        """Return a key for a prompt that was routed before, and those earlier hints that can change its decision."""
        depends_on = self._depends_on[asked]
        return hash((asked, *sorted(name for name in memory.known if depends_on is None or name in depends_on)))

    def _follow(self, host: Host, exchanges: Iterator[Exchange]) -> None:
        """Route the prompts of one conversation, and record its hints, loads and misses."""
        memory, history = Memory(), self.history
        hinted: list[Hint] = []
        given: list[Hint] = []
        turns: set[str] = set()
        for exchange in exchanges:
            if exchange.follows_compaction:
                memory.forget()
            uses = {history.name_of(host, reference): how for reference, how in reversed(exchange.uses)}
            turns.add(exchange.turn)
            self._loaded.setdefault(exchange.turn, set()).update(uses)
            if exchange.prompt is None:
                continue
            picked, told = self._route(host, exchange.prompt, exchange.cwd, memory)
            known = {*memory.known, *told}
            memory.note_prompt(told)
            if not history.is_new("replayed", exchange.key):
                continue
            self.prompts += 1
            if picked:
                self.hinted += 1
            shown = excerpt(exchange.prompt) if self.with_prompts else ""
            hinted += [Hint(name, shown) for name in picked]
            given += [Hint(name, shown) for hint in exchange.hints if (name := history.name_of(host, hint))]
            for name, how in uses.items():
                if how == "model" and name not in known and history.workspace.inventory(host).candidate(name):
                    self.missed[Hint(name, shown)] += 1
                    self.misses = [*self.misses[1 - KEPT_MISSES :], Miss(exchange.prompt[:PROMPT_CHARS], name)]
        self._conversations.append((turns, hinted, given))

    def to_json(self) -> Json:
        """Return the report. It holds no prompt text unless `with_prompts` is set."""
        unheeded, given = _by_skill(self.unheeded), _by_skill(self.given)
        hints = [
            {"name": name, "hints": count, "never_loaded": unheeded[name]}
            for name, count in _by_skill(self.hints).most_common()
        ]
        missed = [{"name": name, "loads": count} for name, count in _by_skill(self.missed).most_common()]
        ignored = [
            {"name": name, "hinted": given[name], "ignored": count}
            for name, count in _by_skill(self.ignored).most_common()
            if count >= KEPT_IGNORING and 2 * count > given[name]
        ]
        if self.with_prompts:
            _add_prompts(hints, self.hints, self.unheeded)
            _add_prompts(missed, self.missed)
            _add_prompts(ignored, self.ignored)
        return {
            "prompts": self.prompts,
            "hinted": self.hinted,
            "hint_share": round(self.hinted / self.prompts, 3) if self.prompts else None,
            "hints": hints,
            "missed": missed,
            "ignored": ignored,
            "skipped": sum((coverage.skipped for coverage in self.history.coverage.values()), Counter[str]()),
            "warnings": self.history.warnings(),
        }


def excerpt(prompt: str, limit: int = SHOWN_CHARS) -> str:
    """Return the start of a prompt on one line, with credentials masked."""
    line = " ".join(credentials.masked(prompt[:PROMPT_CHARS]).split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def _by_skill(hints: Counter[Hint]) -> Counter[str]:
    totals = Counter[str]()
    for hint, count in hints.items():
        totals[hint.skill] += count
    return totals


def _add_prompts(rows: list[Json], hints: Counter[Hint], unheeded: Counter[Hint] | None = None) -> None:
    """Add each skill's prompts to its row, the most frequent first."""
    prompts = {row["name"]: row.setdefault("prompts", []) for row in rows}
    for hint, count in hints.most_common():
        entry: Json = {"text": hint.prompt, "times": count}
        if unheeded is not None:
            entry["never_loaded"] = unheeded[hint]
        if hint.skill in prompts:
            prompts[hint.skill].append(entry)
