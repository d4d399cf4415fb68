"""Propose skills for what a user wants done: as few as will do, each with a reason."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from skillstack.files import Json
from skillstack.hosts.base import Host
from skillstack.index.skill import Installed
from skillstack.language.kinds import all_kinds
from skillstack.language.rarity import general_rarity
from skillstack.language.reading import Reading
from skillstack.language.tokens import term_text, terms, written_forms
from skillstack.profile.model import Profile, Route
from skillstack.routing import weights
from skillstack.routing.prompt.request import Request
from skillstack.routing.signals.match import Match
from skillstack.routing.signals.ranking import Ranker
from skillstack.workspace.guidance import intent_kinds, is_foreign
from skillstack.workspace.view_builder import search_view
from skillstack.workspace.workflows.flow import Flow
from skillstack.workspace.workspace import Workspace

MAX_HELPERS = 2
CANDIDATES = 4
CLOSE_ENOUGH = 0.8  # Of the best score, for a skill that is already chosen or that fits the project.
GOAL_SHARE = 0.6
SHORTLIST = 40


@dataclass
class Proposal:
    skill: Installed
    reason: str
    intent: str = ""
    handoffs: dict[str, str] = field(default_factory=dict)

    def add_to(self, profile: Profile) -> None:
        profile.set_route(Route(self.intent, self.skill.name, self.handoffs))


class Adviser:
    def __init__(self, workspace: Workspace, host: Host, loads: Callable[[], dict[str, int]] = dict) -> None:
        """`loads` tells how often each skill was loaded in this project. It is called only if that is needed."""
        self.inventory = workspace.inventory(host)
        self.stack = workspace.stack
        self.by_id = {skill.record.document: skill for skill in self.inventory.candidates}
        self.view = search_view(workspace, self.inventory.candidates)
        self.flow = Flow(workspace.agents, self.inventory)
        self._loads = loads

    @cached_property
    def used_here(self) -> list[tuple[Installed, int]]:
        """The most used first."""
        loads = sorted(self._loads().items(), key=lambda pair: (-pair[1], pair[0]))
        return [(skill, count) for name, count in loads if count and (skill := self.inventory.candidate(name))]

    def suits(self, skill: Installed) -> bool:
        """Whether it needs no technology that the project lacks."""
        return not skill.record.technologies or bool(skill.record.root.project or self.technology(skill))

    def technology(self, skill: Installed) -> str:
        """How we know that the project uses what the skill is for."""
        return next((self.stack[name] for name in skill.record.technologies if name in self.stack), "")

    def for_kind(self, kind: str, chosen: set[str]) -> list[Installed]:
        """The general skills for a kind of work, best first."""

        def merit(skill: Installed) -> float:
            advantages = bool(self.technology(skill)) + (skill.name in chosen)
            return skill.record.kinds[kind] + weights.OWN_STACK_FIT * advantages

        serving = (skill for skill in self.by_id.values() if kind in skill.record.kinds and self.suits(skill))
        return sorted(serving, key=lambda skill: (-merit(skill), len(skill.name), skill.name))

    def for_goal(self, goal: str, profile: Profile, keywords: list[str] | None = None) -> list[Proposal]:
        """Best first. With keywords, a skill's name or description must hold one of them."""
        chosen = {skill.name for skill in self.inventory.candidates_among(profile.skills)}
        reading = Reading(goal, self.view)
        general = {
            skill.name: (skill, f"it is for {all_kinds()[kind].label}")
            for kind in ([] if keywords else reading.named_kinds()[0])
            for skill in self.for_kind(kind, chosen)[:CANDIDATES]
        }
        # If the goal says more than its kind of work, a skill for its very words comes first.
        found = dict(general) if intent_kinds(goal, self.view) else {}
        named = {*self.stack, *reading.technologies}
        matches = [match for match in self._fitting(goal, keywords) if not is_foreign(self.by_id[match.id], named)]

        def fitness(match: Match) -> tuple[bool, ...]:
            skill, is_close = self.by_id[match.id], match.score >= CLOSE_ENOUGH * matches[0].score
            return (
                (True, skill.name in chosen, bool(self.technology(skill)), "name" in match.anchors) if is_close else ()
            )

        written = written_forms(" ".join([*(keywords or []), goal]))
        for match in sorted(matches, key=fitness, reverse=True)[:CANDIDATES]:
            telling = sorted(match.terms, key=lambda term: -match.terms[term])[:3]
            words = " ".join(written[term] for term in match.terms if term in telling)
            found.setdefault(match.skill.name, (self.by_id[match.id], f'it matches "{words}"'))
        return [
            Proposal(skill, ", and ".join(filter(None, [reason, self.technology(skill)])), goal, self.handoffs(skill))
            for skill, reason in (found | general | found).values()
        ]

    def for_template(self, template: Json, profile: Profile) -> tuple[list[Proposal], list[str]]:
        """Adds a route for each intent that an installed skill fits. Returns those, and the other intents."""
        proposals, unmatched = [], []
        for route in template["routes"]:
            if profile.route_for(route["intent"]):
                continue
            if not (proposal := next(iter(self.for_goal(route["intent"], profile, route.get("keywords"))), None)):
                unmatched.append(route["intent"])
                continue
            for helper in route.get("helpers", ()):
                for found in self.for_goal(helper["handoff"], profile, helper.get("keywords"))[:1]:
                    if found.skill is not proposal.skill:
                        proposal.handoffs[found.skill.name] = helper["handoff"]
            proposal.add_to(profile)
            proposals.append(proposal)
        return proposals, unmatched

    def handoffs(self, skill: Installed) -> dict[str, str]:
        """Its next steps, prerequisites and partners, each with the words that call for it."""
        names = [name for kind in ("workflow_next", "depend_on") for name in self.flow.neighbours(skill.name, kind)]
        names += self.flow.partners(skill.name)
        suited = [name for name in dict.fromkeys(names) if not is_foreign(self.flow.skills[name], self.stack)]
        return {name: self.handoff(name) for name in suited[:MAX_HELPERS]}

    def handoff(self, name: str) -> str:
        """An agent's trigger phrase for the skill, or else the words of its name."""
        skill = self.inventory.find(name)
        spelled = skill.spellings if skill else [name]
        phrases = [p for agent in self.flow.agents for spelling in spelled for p in agent.triggers.get(spelling, ())]
        return max(phrases, key=len, default=name.rpartition(":")[2].replace("-", " "))

    def _ranking(self, text: str) -> list[Match]:
        ranker = Ranker(self.view, Request.of_terms(terms(text), self.view))
        return ranker.ranking(ranker.whole, self.view.candidates, SHORTLIST)

    def _fitting(self, goal: str, keywords: list[str] | None) -> list[Match]:
        if not keywords:
            # A goal is known to be a task, so the question is only whether the skill speaks of most of it.
            needed = GOAL_SHARE * sum(map(general_rarity, set(terms(goal))))
            return [m for m in self._ranking(goal) if m.anchors and sum(map(general_rarity, m.terms)) >= needed]
        phrases = [f" {term_text(keyword)} " for keyword in keywords]
        matches = [m for m in self._ranking(" ".join([goal, *keywords])) if m.evidence > -weights.NEARLY_ENOUGH]
        named = [m for m in matches if any(p in f" {term_text(self.by_id[m.id].record.name)} " for p in phrases)]
        return named or [m for m in matches if m.evidence > 0 and any(p in m.skill.description for p in phrases)]
