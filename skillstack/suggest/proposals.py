"""Propose skills for what a user wants done: as few as will do, each with a reason."""

from dataclasses import dataclass, field

from skillstack.files import Json
from skillstack.hosts.base import Host
from skillstack.profile.model import Profile, Route
from skillstack.routing import weights
from skillstack.routing.model import Match
from skillstack.routing.ranking import Ranker
from skillstack.routing.rarity import general_rarity
from skillstack.routing.request import Request
from skillstack.routing.tokens import spellings, term_text, terms
from skillstack.skill import Installed
from skillstack.workflows.flow import Flow
from skillstack.workspace.view_builder import search_view
from skillstack.workspace.workspace import Workspace

MAX_HELPERS = 2
MAX_FROM_PROJECT = 5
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
    def __init__(self, workspace: Workspace, host: Host) -> None:
        self.inventory = workspace.inventory(host)
        self.stack = workspace.stack
        self.by_id = {skill.record.document: skill for skill in self.inventory.candidates}
        self.view = search_view(workspace, self.inventory.candidates)
        self.flow = Flow(workspace.agents, self.inventory)

    def for_goal(self, goal: str, profile: Profile, keywords: list[str] | None = None) -> Proposal | None:
        """With keywords, the skill's name or description must hold one of them."""
        matches = self._fitting(goal, keywords)
        if not matches:
            return None
        chosen = self.inventory.candidates_among(profile.skills)
        close = [match for match in matches if match.score >= CLOSE_ENOUGH * matches[0].score]

        def fitness(match: Match) -> tuple[bool, bool, bool]:
            skill = self.by_id[match.id]
            return skill in chosen, bool(self._technology(skill)), "name" in match.anchors

        best = max(close, key=fitness)
        skill, written = self.by_id[best.id], spellings(" ".join([*(keywords or []), goal]))
        telling = sorted(best.terms, key=lambda term: -best.terms[term])[:3]
        reason = f'it matches "{" ".join(written[term] for term in best.terms if term in telling)}"'
        if evidence := self._technology(skill):
            reason += f", and {evidence}"
        return Proposal(skill, reason, goal, self.handoffs(skill))

    def for_template(self, template: Json, profile: Profile) -> tuple[list[Proposal], list[str]]:
        """Adds a route for each intent that an installed skill fits. Returns those, and the other intents."""
        proposals, unmatched = [], []
        for route in template["routes"]:
            if profile.route_for(route["intent"]):
                continue
            if not (proposal := self.for_goal(route["intent"], profile, route.get("keywords"))):
                unmatched.append(route["intent"])
                continue
            for helper in route.get("helpers", ()):
                found = self.for_goal(helper["handoff"], profile, helper.get("keywords"))
                if found and found.skill is not proposal.skill:
                    proposal.handoffs[found.skill.name] = helper["handoff"]
            proposal.add_to(profile)
            proposals.append(proposal)
        return proposals, unmatched

    def installed_in_project(self) -> list[Proposal]:
        return [Proposal(s, "it is installed in this project") for s in self.by_id.values() if s.record.root.project]

    def for_project(self) -> list[Proposal]:
        """One skill for each of its technologies."""
        found: dict[str, Proposal] = {}
        context = Ranker(self.view, Request.of_terms(terms(" ".join(self.stack)), self.view))
        totals = context.lexical.totals(context.whole)
        for skill in sorted(self.by_id.values(), key=lambda s: (len(terms(s.record.name)), -totals[s.record.document])):
            if evidence := self._technology(skill):
                found.setdefault(evidence, Proposal(skill, evidence))
        return list({proposal.skill.name: proposal for proposal in found.values()}.values())[:MAX_FROM_PROJECT]

    def handoffs(self, skill: Installed) -> dict[str, str]:
        """Its next steps, prerequisites and partners, each with the words that call for it."""
        names = [name for kind in ("workflow_next", "depend_on") for name in self.flow.neighbours(skill.name, kind)]
        names += self.flow.partners(skill.name)
        return {name: self.handoff(name) for name in list(dict.fromkeys(names))[:MAX_HELPERS]}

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
        matches = [m for m in self._ranking(" ".join([goal, *keywords])) if m.evidence > -weights.PROFILE_DISCOUNT]
        named = [m for m in matches if any(p in f" {term_text(self.by_id[m.id].record.name)} " for p in phrases)]
        return named or [m for m in matches if m.evidence > 0 and any(p in m.skill.description for p in phrases)]

    def _technology(self, skill: Installed) -> str:
        """How we know that the project uses what the skill is named after."""
        return next((self.stack[name] for name in skill.record.technologies if name in self.stack), "")
