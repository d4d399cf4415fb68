"""The workflow graph, and the plan that it gives for a decision. The hook never loads this."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Literal

from skillstack.files import Json
from skillstack.index.skill import Installed, Record
from skillstack.index.subagents import Subagent
from skillstack.language.tokens import terms
from skillstack.routing.signals.similarity import holds_phrase, similarity
from skillstack.workspace.inventory import Inventory

MAX_SUPPORTING = 4
MAX_PARTNERS = 3  # A skill that cites more is giving a "see also" list.


@dataclass(frozen=True)
class Edge:
    source: str
    target: str
    type: str
    agent: str = ""  # Who says so. Without one it is a skill's own reference, and only advice.

    def to_json(self) -> Json:
        return {
            "source": self.source,
            "target": self.target,
            "type": self.type,
            "source_type": "agent" if self.type == "uses" else "skill",
            "target_type": "skill",
            "provenance": f"agent:{self.agent}" if self.agent else "skill",
        }


def edges(agents: list[Subagent], records: list[Record]) -> list[Edge]:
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
    agent: Subagent | None = None
    primary: list[Installed] = field(default_factory=list)
    supporting: list[Installed] = field(default_factory=list)
    ordered: list[Installed] = field(default_factory=list)
    reasons: dict[str, list[str]] = field(default_factory=dict)

    def names(self, part: Literal["primary", "supporting", "ordered"]) -> list[str]:
        return [skill.name for skill in getattr(self, part)]

    def to_json(self) -> Json:
        return {
            "agent": self.agent and self.agent.name,
            "primary_skills": self.names("primary"),
            "supporting_skills": self.names("supporting"),
            "ordered_skills": self.names("ordered"),
        }


class Flow:
    """The graph over one host's candidates, by the host's names."""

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
        stepped = [name for step in agent.steps for name in step]
        return self.inventory.candidates_among([*agent.uses, *agent.triggers, *stepped])

    def neighbours(self, name: str, kind: str, agent: Subagent | None = None) -> list[str]:
        """An agent's edges first. With an agent given, other agents' do not count."""
        found = [e for e in self.leaving[name] if e.type == kind and (not agent or e.agent in ("", agent.name))]
        return list(dict.fromkeys(edge.target for edge in sorted(found, key=lambda edge: not edge.agent)))

    def partners(self, name: str) -> list[str]:
        skill = self.skills[name]
        cited = [
            other for other in self.inventory.candidates_among(list(skill.record.references)) if other is not skill
        ]
        return self.neighbours(name, "compose_with") if len(cited) <= MAX_PARTNERS else []

    def downstream(self, name: str, agent: Subagent | None) -> list[str]:
        """Its later steps, nearest first."""
        found = [name]
        for step in found:
            found += [other for other in self.neighbours(step, "workflow_next", agent) if other not in found]
        return found[1:]

    def _triggered(self, agent: Subagent | None, request: str) -> list[str]:
        asked = dict.fromkeys(terms(request))
        triggers = agent.triggers.items() if agent else ()
        names = [name for name, phrases in triggers if any(holds_phrase(asked, terms(p)) for p in phrases)]
        return [skill.name for skill in self.inventory.candidates_among(names)]

    def choose_agent(self, primary: list[Installed], request: str) -> Subagent | None:
        asked = dict.fromkeys(terms(request))

        def fitness(agent: Subagent) -> tuple[list[bool], int, float, int]:
            owned = self.owned(agent)
            said = sum(holds_phrase(asked, terms(p)) for phrases in agent.triggers.values() for p in phrases)
            own_subject = similarity(dict.fromkeys(terms(f"{agent.name} {agent.description}")), asked)
            return [skill in owned for skill in primary[:1]], said, own_subject, -len(owned)

        owners = [agent for agent in self.agents if any(skill in primary for skill in self.owned(agent))]
        return max(owners, key=fitness, default=None)

    def plan(
        self, request: str, primary: list[Installed], helpers: list[Installed], agent: Subagent | None, barred: set[int]
    ) -> WorkPlan:
        """Add the later steps that the request names, direct prerequisites and cited partners; then order them."""
        plan = WorkPlan(agent, primary, list(helpers))
        names, triggered = [skill.name for skill in primary], self._triggered(agent, request)
        following = [(n, other) for n in names for other in self.downstream(n, agent)]
        offers = [
            *(
                (other, f"it follows {n}, and the request has its trigger")
                for n, other in following
                if other in triggered
            ),
            *((other, f"it comes before {n}") for n in names for other in self.neighbours(n, "depend_on", agent)),
            *((other, f"it is cited by {n}") for n in names for other in self.partners(n)),
        ]
        for name, reason in offers:
            skill = self.skills[name]
            is_new = skill not in primary + plan.supporting and skill.record.document not in barred
            if is_new and len(plan.supporting) < MAX_SUPPORTING:
                plan.supporting.append(skill)
                plan.reasons[name] = [reason]
        plan.ordered = [
            self.skills[name] for name in self._in_order([s.name for s in primary + plan.supporting], agent)
        ]
        return plan

    def _in_order(self, names: list[str], agent: Subagent | None) -> list[str]:
        """Prerequisites first. In a cycle, the skill that waits for the fewest goes next, then the first named."""
        waits = {name: set(self.neighbours(name, "depend_on", agent)) & set(names) for name in names}
        order: list[str] = []
        while waits:
            counts = Counter({name: len(others - set(order)) for name, others in waits.items()})
            order.append(min(counts, key=counts.__getitem__))
            del waits[order[-1]]
        return order
