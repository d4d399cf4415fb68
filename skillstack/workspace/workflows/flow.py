"""The workflow graph, and the plan that it gives for a decision. The hook never loads this."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Literal

from skillstack.files import Json
from skillstack.index.outline import Outline
from skillstack.index.skill import Installed, Record
from skillstack.index.subagents import Subagent
from skillstack.language.tokens import terms
from skillstack.routing.signals.similarity import holds_phrase, similarity
from skillstack.workspace.inventory import Inventory

MAX_SUPPORTING = 4
MAX_PARTNERS = 3  # More references than this are treated as a "see also" list.


@dataclass(frozen=True)
class Edge:
    """A directed relation from a skill or an agent to a skill."""

    source: str
    target: str
    type: str
    agent: str = ""  # The agent that declares it. If empty, it is a skill's own reference and is only advice.

    def to_json(self) -> Json:
        return {
            "source": self.source,
            "target": self.target,
            "type": self.type,
            "source_type": "agent" if self.type == "uses" else "skill",
            "target_type": "skill",
            "provenance": f"agent:{self.agent}" if self.agent else "skill",
        }


def edges(agents: list[Subagent], records: list[Record] | list[Outline]) -> list[Edge]:
    """Return the edges that agents declare, then the skills' own references for the pairs that no agent covers."""
    known = {name for record in records for name in (record.name, record.folder)}
    found = []
    for agent in agents:
        found += [Edge(agent.name, skill, "uses", agent.name) for skill in agent.uses if skill in known]
        for first, second in agent.steps:
            if first in known and second in known:
                found += [
                    Edge(first, second, "workflow_next", agent.name),
                    Edge(second, first, "depend_on", agent.name),
                ]
    settled = {(edge.source, edge.target) for edge in found}
    found += [
        Edge(record.name, target, kind)
        for record in records
        for target, kind in record.references.items()
        if target in known and target not in (record.name, record.folder) and (record.name, target) not in settled
    ]
    return list(dict.fromkeys(found))


@dataclass
class WorkPlan:
    """The skills to use for a request, their order, and why each extra skill was added."""

    agent: Subagent | None = None
    primary: list[Installed] = field(default_factory=list)
    supporting: list[Installed] = field(default_factory=list)
    ordered: list[Installed] = field(default_factory=list)
    reasons: dict[str, list[str]] = field(default_factory=dict)

    def names(self, part: Literal["primary", "supporting", "ordered"]) -> list[str]:
        return [skill.name for skill in getattr(self, part)]

    def to_json(self) -> Json:
        return {
            "agent": self.agent.name if self.agent else None,
            "primary_skills": self.names("primary"),
            "supporting_skills": self.names("supporting"),
            "ordered_skills": self.names("ordered"),
        }


class Flow:
    """The workflow graph of one host's candidates, using the host's names for them."""

    def __init__(self, agents: list[Subagent], inventory: Inventory) -> None:
        self.agents = agents
        self.inventory = inventory
        self.skills = {skill.name: skill for skill in inventory.candidates}
        self.leaving: dict[str, list[Edge]] = defaultdict(list)
        for edge in edges(agents, [skill.record for skill in inventory.candidates]):
            source, target = inventory.candidate(edge.source), inventory.candidate(edge.target)
            if edge.type != "uses" and source and target and source is not target:
                self.leaving[source.name].append(Edge(source.name, target.name, edge.type, edge.agent))

    def owned(self, agent: Subagent) -> list[Installed]:
        """Return the candidates that the agent's file names."""
        stepped = [name for step in agent.steps for name in step]
        return self.inventory.candidates_among([*agent.uses, *agent.triggers, *stepped])

    def neighbours(self, name: str, kind: str, agent: Subagent | None = None) -> list[str]:
        """Return the targets of a skill's edges of one kind, agents' edges first. With `agent`, ignore other agents."""
        found = [e for e in self.leaving[name] if e.type == kind and (not agent or e.agent in ("", agent.name))]
        return list(dict.fromkeys(edge.target for edge in sorted(found, key=lambda edge: not edge.agent)))

    def partners(self, name: str) -> list[str]:
        """Return the skills that this skill cites for use together with it, or [] if it cites too many."""
        skill = self.skills[name]
        cited = self.inventory.candidates_among(list(skill.record.references))
        others = [other for other in cited if other is not skill]
        return self.neighbours(name, "compose_with") if len(others) <= MAX_PARTNERS else []

    def downstream(self, name: str, agent: Subagent | None) -> list[str]:
        """Return the steps that come after a skill, nearest first."""
        found = [name]
        for step in found:
            found += [other for other in self.neighbours(step, "workflow_next", agent) if other not in found]
        return found[1:]

    def _triggered(self, agent: Subagent | None, request: str) -> list[str]:
        """Return the agent's skills that have a trigger phrase in the request."""
        if not agent:
            return []
        asked = dict.fromkeys(terms(request))
        names = []
        for name, phrases in agent.triggers.items():
            if any(holds_phrase(asked, terms(phrase)) for phrase in phrases):
                names.append(name)
        return [skill.name for skill in self.inventory.candidates_among(names)]

    def choose_agent(self, primary: list[Installed], request: str) -> Subagent | None:
        """Return the agent that fits the request best among those that own a primary skill, or None."""
        asked = dict.fromkeys(terms(request))

        def fitness(agent: Subagent) -> tuple[bool, int, float, int]:
            owned = self.owned(agent)
            phrases = [phrase for of_skill in agent.triggers.values() for phrase in of_skill]
            triggers_in_request = sum(1 for phrase in phrases if holds_phrase(asked, terms(phrase)))
            own_subject = similarity(dict.fromkeys(terms(f"{agent.name} {agent.description}")), asked)
            return primary[0] in owned, triggers_in_request, own_subject, -len(owned)

        owners = [agent for agent in self.agents if any(skill in primary for skill in self.owned(agent))]
        return max(owners, key=fitness, default=None)

    def plan(
        self, request: str, primary: list[Installed], helpers: list[Installed], agent: Subagent | None, barred: set[int]
    ) -> WorkPlan:
        """Return a plan with the given skills and related ones, in order. Skill ids in `barred` are never added."""
        plan = WorkPlan(agent, primary, list(helpers))
        for name, reason in self._related([skill.name for skill in primary], agent, request):
            skill = self.skills[name]
            is_new = skill not in primary + plan.supporting and skill.record.document not in barred
            if is_new and len(plan.supporting) < MAX_SUPPORTING:
                plan.supporting.append(skill)
                plan.reasons[name] = [reason]
        names = [skill.name for skill in primary + plan.supporting]
        plan.ordered = [self.skills[name] for name in self._in_order(names, agent)]
        return plan

    def _related(self, names: list[str], agent: Subagent | None, request: str) -> list[tuple[str, str]]:
        """Return the later steps that the request triggers, then prerequisites, then partners, each with a reason."""
        triggered = self._triggered(agent, request)
        later, earlier, cited = [], [], []
        for name in names:
            for other in self.downstream(name, agent):
                if other in triggered:
                    later.append((other, f"it follows {name}, and the request has its trigger"))
            earlier += [(other, f"it comes before {name}") for other in self.neighbours(name, "depend_on", agent)]
            cited += [(other, f"it is cited by {name}") for other in self.partners(name)]
        return later + earlier + cited

    def _in_order(self, names: list[str], agent: Subagent | None) -> list[str]:
        """Return the names with prerequisites first.

        In a cycle, the skill with the fewest open prerequisites goes next. In a tie, the one named first does.
        """
        waits = {name: set(self.neighbours(name, "depend_on", agent)) & set(names) for name in names}
        order: list[str] = []
        while waits:
            counts = Counter({name: len(others - set(order)) for name, others in waits.items()})
            order.append(min(counts, key=counts.__getitem__))
            del waits[order[-1]]
        return order
