"""A replay of past prompts through today's routing, one conversation at a time, as the hook would see them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from skillstack.files import Json
from skillstack.hosts.base import Host
from skillstack.hosts.exchange import Exchange
from skillstack.routing.decide import decide
from skillstack.routing.decision import Turn
from skillstack.store.memory import Memory
from skillstack.usage.history import History, Progress
from skillstack.workspace.view_builder import build_view

KEPT_MISSES = 200
PROMPT_CHARS = 4000
KEPT_IGNORING = 2


@dataclass
class Miss:
    """A prompt for which the model loaded a skill by itself, and no hint would have named that skill."""

    prompt: str
    skill: str


class Replay:
    """A comparison of the hints that past prompts would get today with the skills that were really loaded."""

    def __init__(self, history: History, progress: Progress = iter) -> None:
        self.history = history
        self.prompts = self.hinted = 0
        self.hints = Counter[str]()
        self.unheeded = Counter[str]()  # This counts today's hints for skills that the conversation never loaded.
        # These are like `hints` and `unheeded`, but for the hints that the conversations really got.
        self.given, self.ignored = Counter[str](), Counter[str]()
        self.missed = Counter[str]()
        self.misses: list[Miss] = []
        self._decided: dict[int, tuple[list[str], list[str]]] = {}
        self._loaded: dict[str, set[str]] = {}  # The key is the turn.
        self._conversations: list[tuple[set[str], list[str], list[str]]] = []
        workspace = history.workspace
        self._view = cache(lambda host: build_view(workspace, host, workspace.profile))
        for host, exchanges in history.conversations(progress):
            self._follow(host, exchanges)
        # Count after all files are read, because a subagent's loads are in a separate file.
        for turns, hinted, given in self._conversations:
            loaded = {name for turn in turns for name in self._loaded.get(turn, ())}
            self.hints.update(hinted)
            self.unheeded.update(name for name in hinted if name not in loaded)
            self.given.update(given)
            self.ignored.update(name for name in given if name not in loaded)

    def _route(self, host: Host, prompt: str, folder: str, memory: Memory) -> tuple[list[str], list[str]]:
        """Return the skills that are hinted, and all skills that the model is told about.

        Results are cached, because people often type the same prompt.
        """
        key = hash((host, prompt, folder, *sorted(memory.known)))
        if key not in self._decided:
            view = self._view(host)
            decision = decide(Turn(prompt, memory.known, folder), view, view.guidance)
            self._decided[key] = [pick.skill.name for pick in decision.picks], decision.told
        return self._decided[key]

    def _follow(self, host: Host, exchanges: Iterator[Exchange]) -> None:
        """Route the prompts of one conversation, and record its hints, loads and misses."""
        memory, history = Memory(), self.history
        hinted: list[str] = []
        given: list[str] = []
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
            hinted += picked
            given += filter(None, (history.name_of(host, hint) for hint in exchange.hints))
            for name, how in uses.items():
                if how == "model" and name not in known and history.workspace.inventory(host).candidate(name):
                    self.missed[name] += 1
                    self.misses = [*self.misses[1 - KEPT_MISSES :], Miss(exchange.prompt[:PROMPT_CHARS], name)]
        self._conversations.append((turns, hinted, given))

    def to_json(self) -> Json:
        """Return the report. It holds no prompt text."""
        return {
            "prompts": self.prompts,
            "hinted": self.hinted,
            "hint_share": round(self.hinted / self.prompts, 3) if self.prompts else None,
            "hints": [
                {"name": n, "hints": count, "never_loaded": self.unheeded[n]} for n, count in self.hints.most_common()
            ],
            "missed": [{"name": name, "loads": count} for name, count in self.missed.most_common()],
            "ignored": [
                {"name": name, "hinted": self.given[name], "ignored": count}
                for name, count in self.ignored.most_common()
                if count >= KEPT_IGNORING and 2 * count > self.given[name]
            ],
            "skipped": sum((coverage.skipped for coverage in self.history.coverage.values()), Counter[str]()),
            "warnings": self.history.warnings(),
        }
