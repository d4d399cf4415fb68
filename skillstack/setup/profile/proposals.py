"""Proposals of skills for a user's goals: as few as are needed, each with a reason."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from skillstack.files import Json
from skillstack.hosts.base import Host
from skillstack.index.skill import Installed
from skillstack.index.technologies.detection import Stack, read_stack
from skillstack.index.traits import Traits
from skillstack.language import kinds
from skillstack.language.rarity import general_rarity
from skillstack.language.reading import Reading
from skillstack.language.tokens import fold, term_text, terms, words, written_forms
from skillstack.profile.model import Profile, Route
from skillstack.routing import weights
from skillstack.routing.prompt.request import Request
from skillstack.routing.signals.match import Match
from skillstack.routing.signals.ranking import Ranker
from skillstack.setup.profile.fit import OTHER_PRODUCT, Fit, says_it_is_broad, side_subjects
from skillstack.workspace.guidance import intent_kinds, is_foreign
from skillstack.workspace.search.relevance import Relevance
from skillstack.workspace.search_view import SearchView
from skillstack.workspace.workflows.flow import Flow
from skillstack.workspace.workspace import Workspace

MAX_HELPERS = 2
CANDIDATES = 4
CLOSE_ENOUGH = 0.8  # A skill that is already chosen or fits the project wins with this share of the best score.
GOAL_SHARE = 0.6
SHORTLIST = 40
MAX_FRAMEWORK_SUBJECTS = 1
# These are added to the probability that a skill is for a kind of work. They decide only between near equals.
OWN_TECHNOLOGY = 0.15
ALREADY_CHOSEN = 0.15
WORD_OF_THE_INTENT = 0.02  # This counts for each word that the skill's name shares with the route's intent.
# This is subtracted for a skill such as "python-patterns", which touches many kinds of work and teaches none.
GUIDE_TO_A_TECHNOLOGY = 0.4


@dataclass
class Proposal:
    """A skill proposed for an intent, with the reason and the skill's helpers."""

    skill: Installed
    reason: str
    intent: str = ""
    handoffs: dict[str, str] = field(default_factory=dict)

    def add_to(self, profile: Profile) -> None:
        profile.set_route(Route(self.intent, self.skill.name, self.handoffs))


class Adviser:
    """A source of proposals, drawn from the skills that one host can use."""

    def __init__(self, workspace: Workspace, host: Host, loads: Callable[[], dict[str, int]] = dict) -> None:
        """Prepare the search. `loads` returns each skill's load count in this project, and is called only if needed."""
        self.inventory = workspace.inventory(host)
        self.stack = workspace.stack
        self.by_id = {skill.record.document: skill for skill in self.inventory.candidates}
        self.view = SearchView.of(workspace, self.inventory.candidates)
        self.flow = Flow(workspace.agents, self.inventory)
        self._loads = loads
        project = workspace.project
        self.fit = Fit(read_stack(project.root) if project.root in project.ancestors else Stack())

    @cached_property
    def used_here(self) -> list[tuple[Installed, int]]:
        """Return the skills that were loaded in this project and their load counts, the most used first."""
        loads = sorted(self._loads().items(), key=lambda pair: (-pair[1], pair[0]))
        used = []
        for name, count in loads:
            skill = self.inventory.candidate(name) if count else None
            if skill:
                used.append((skill, count))
        return used

    def suits(self, skill: Installed) -> bool:
        """Return True if the skill needs nothing that the project lacks."""
        return self.fit.suits(skill)

    def technology(self, skill: Installed) -> str:
        """Return the evidence that the project uses the skill's technology, or "" if there is none."""
        return next((self.stack[name] for name in skill.record.technologies if name in self.stack), "")

    def likelihood(self, skill: Installed, kind: str) -> float:
        """Return the probability that the skill is a right choice for a kind of work in this project."""
        likelihood = skill.record.kinds[kind] - self.fit.product_drawback(skill)
        name = _name_traits(skill)
        is_for_one_kind = name.named_kinds and name.technologies  # Such as "python-testing-patterns".
        if skill.record.technologies and says_it_is_broad(skill) and not is_for_one_kind:
            likelihood -= GUIDE_TO_A_TECHNOLOGY
        return likelihood

    def for_kind(self, kind: str, chosen: set[str]) -> list[Installed]:
        """Return the general skills for a kind of work, best first."""
        intent = set(terms(kinds.all_kinds()[kind].intent))

        def merit(skill: Installed) -> float:
            total = self.likelihood(skill, kind) - self.fit.language_drawback(skill)
            total += WORD_OF_THE_INTENT * len(intent.intersection(terms(skill.record.name)))
            if self.technology(skill) and _name_traits(skill).technologies:
                total += OWN_TECHNOLOGY
            if skill.name in chosen:
                total += ALREADY_CHOSEN
            return total

        serving = (skill for skill in self.by_id.values() if kind in skill.record.kinds and self.suits(skill))
        return sorted(serving, key=lambda skill: (-merit(skill), len(skill.name), skill.name))

    def for_technology(self, technology: str) -> list[Installed]:
        """Return the skills that are for all work with a language, framework or service, the broadest first."""
        known = kinds.technologies()[technology]
        is_framework = not known.is_language and not known.is_service
        ranked = []
        for skill in self.inventory.candidates:
            if not known.is_service and technology not in skill.record.technologies:
                continue
            narrowing = self.fit.narrowing_words(skill, technology)
            if narrowing is None or not self.suits(skill):
                continue
            subjects = side_subjects(narrowing)
            if Reading(" ".join(subjects), self.view).named_kinds()[0]:
                continue  # A skill such as "react-testing-patterns" is for one kind of work only.
            # The patterns for one part of a framework are of daily use. A skill for one of its tools is not.
            allowed = MAX_FRAMEWORK_SUBJECTS if is_framework and says_it_is_broad(skill) else 0
            if len(subjects) <= allowed:
                is_for_other_product = self.fit.product_drawback(skill) == OTHER_PRODUCT
                order = (len(subjects), is_for_other_product, self.fit.language_drawback(skill), len(narrowing))
                ranked.append((order, skill))
        return [skill for _, skill in sorted(ranked, key=lambda pair: (pair[0], pair[1].name))]

    def for_goal(self, goal: str, profile: Profile, keywords: list[str] | None = None) -> list[Proposal]:
        """Return proposals for a goal, best first. With keywords, a skill's name or description must hold one."""
        chosen = {skill.name for skill in self.inventory.candidates_among(profile.skills)}
        reading = Reading(goal, self.view)
        general = {}
        if not keywords:
            for kind in reading.named_kinds()[0]:
                for skill in self.for_kind(kind, chosen)[:CANDIDATES]:
                    general[skill.name] = (skill, f"it is for {kinds.all_kinds()[kind].label}")
        # General skills come first only if the goal names nothing more than a kind of work.
        only_kinds = set(intent_kinds(goal, self.view))
        found = dict(general) if only_kinds else {}
        named = {*self.stack, *reading.technologies}
        asked_for = words(fold(" ".join([goal, *(keywords or [])])))
        matches = []
        for match in self._fitting(goal, keywords):
            skill = self.by_id[match.id]
            # For "commit changes", a skill about team goals that says "committed" is no runner-up.
            if only_kinds and found and only_kinds.isdisjoint(_name_traits(skill).named_kinds):
                continue
            if not is_foreign(skill, named) and not self.fit.lacks_product(skill, asked_for):
                matches.append(match)

        def fitness(match: Match) -> tuple[float, ...]:
            if match.score < CLOSE_ENOUGH * matches[0].score:
                return ()  # The empty tuple ranks below every close match.
            skill = self.by_id[match.id]
            readable = -self.fit.language_drawback(skill)
            return True, skill.name in chosen, readable, bool(self.technology(skill)), "name" in match.anchors

        written = written_forms(" ".join([*(keywords or []), goal]))
        for match in sorted(matches, key=fitness, reverse=True)[:CANDIDATES]:
            telling = sorted(match.terms, key=lambda term: -match.terms[term])[:3]
            matched = " ".join(written[term] for term in match.terms if term in telling)
            found.setdefault(match.skill.name, (self.by_id[match.id], f'it matches "{matched}"'))
        for name, entry in general.items():
            found.setdefault(name, entry)
        proposals = []
        for skill, reason in found.values():
            evidence = self.technology(skill)
            full_reason = f"{reason}, and {evidence}" if evidence else reason
            proposals.append(Proposal(skill, full_reason, goal, self.handoffs(skill)))
        return proposals

    def for_template(self, template: Json, profile: Profile) -> tuple[list[Proposal], list[str]]:
        """Add a route to the profile for each of the template's intents that an installed skill fits.

        Return the added proposals, and the intents that no skill fits.
        """
        proposals, unmatched = [], []
        for route in template["routes"]:
            if profile.route_for(route["intent"]):
                continue
            candidates = self.for_goal(route["intent"], profile, route.get("keywords"))
            if not candidates:
                unmatched.append(route["intent"])
                continue
            proposal = candidates[0]
            for helper in route.get("helpers", ()):
                found = self.for_goal(helper["handoff"], profile, helper.get("keywords"))
                if found and found[0].skill is not proposal.skill:
                    proposal.handoffs[found[0].skill.name] = helper["handoff"]
            proposal.add_to(profile)
            proposals.append(proposal)
        return proposals, unmatched

    def handoffs(self, skill: Installed) -> dict[str, str]:
        """Return a skill's next steps, prerequisites and partners, each with its hand-off words."""
        names = [name for kind in ("workflow_next", "depend_on") for name in self.flow.neighbours(skill.name, kind)]
        names += self.flow.partners(skill.name)
        suited = [name for name in dict.fromkeys(names) if not is_foreign(self.flow.skills[name], self.stack)]
        return {name: self.handoff(name) for name in suited[:MAX_HELPERS]}

    def handoff(self, name: str) -> str:
        """Return the longest trigger phrase that a subagent has for the skill, or else the words of its name."""
        skill = self.inventory.find(name)
        spelled = skill.spellings if skill else [name]
        phrases: list[str] = []
        for agent in self.flow.agents:
            for spelling in spelled:
                phrases += agent.triggers.get(spelling, ())
        return max(phrases, key=len, default=name.rpartition(":")[2].replace("-", " "))

    def found_by_search(self, text: str) -> list[str]:
        """Return the names of the skills that `search` finds for a text. They need not fit it as a goal."""
        return [self.by_id[match.id].name for match in Relevance(self.view, text).best(SHORTLIST)]

    def _ranking(self, text: str) -> list[Match]:
        ranker = Ranker(self.view, Request.of_terms(terms(text), self.view))
        return ranker.ranking(ranker.whole, self.view.candidates, SHORTLIST)

    def _fitting(self, goal: str, keywords: list[str] | None) -> list[Match]:
        """Return the matches that fit a goal. With keywords, prefer the skills whose name holds one."""
        if not keywords:
            # A goal is always a task, so it is enough that the skill matches most of its words.
            needed = GOAL_SHARE * sum(map(general_rarity, set(terms(goal))))
            anchored = [match for match in self._ranking(goal) if match.anchors]
            return [match for match in anchored if sum(map(general_rarity, match.terms)) >= needed]
        phrases = [f" {term_text(keyword)} " for keyword in keywords]

        def has_keyword(text: str) -> bool:
            return any(phrase in text for phrase in phrases)

        ranking = self._ranking(" ".join([goal, *keywords]))
        matches = [match for match in ranking if match.evidence > -weights.NEARLY_ENOUGH]
        named = [match for match in matches if has_keyword(f" {term_text(self.by_id[match.id].record.name)} ")]
        if named:
            return named
        return [match for match in matches if match.evidence > 0 and has_keyword(match.skill.description)]


def _name_traits(skill: Installed) -> Traits:
    """Return the kinds of work and the technologies that the skill's name alone shows."""
    return Traits(skill.record.name, description="", body="", body_counts=Counter())
