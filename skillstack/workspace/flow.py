"""The workflow graph, and the plan that it gives for a decision. The hook never loads this."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from skillstack.files import Json
from skillstack.index.agents import Agent
from skillstack.routing.examples import holds_phrase, similarity
from skillstack.routing.tokens import terms
from skillstack.skill import Installed, Record
from skillstack.workspace.inventory import Inventory

MAX_SUPPORTING = 4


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


def edges(agents: list[Agent], records: list[Record]) -> list[Edge]:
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
    agent: Agent | None = None
    primary: list[Installed] = field(default_factory=list)
    supporting: list[Installed] = field(default_factory=list)
    ordered: list[Installed] = field(default_factory=list)
    reasons: dict[str, list[str]] = field(default_factory=dict)


class Flow:
    """The graph over one host's candidates, by the host's names."""

    def __init__(self, agents: list[Agent], inventory: Inventory) -> None:
        self.agents = agents
        self.inventory = inventory
        self.skills = {skill.name: skill for skill in inventory.candidates}
        self.leaving: dict[str, list[Edge]] = defaultdict(list)
        for edge in edges(agents, [skill.record for skill in inventory.candidates]):
            source, target = inventory.candidate(edge.source), inventory.candidate(edge.target)
            if edge.type != "uses" and source and target and source is not target:
                self.leaving[source.name].append(Edge(source.name, target.name, edge.type, edge.agent))

    def owned(self, agent: Agent) -> list[Installed]:
        stepped = [name for step in agent.steps for name in step]
        return self.inventory.candidates_among([*agent.uses, *agent.triggers, *stepped])

    def neighbours(self, name: str, kind: str, agent: Agent | None = None) -> list[str]:
        """An agent's edges first. With an agent given, other agents' do not count."""
        found = [e for e in self.leaving[name] if e.type == kind and (not agent or e.agent in ("", agent.name))]
        return list(dict.fromkeys(edge.target for edge in sorted(found, key=lambda edge: not edge.agent)))

    def choose_agent(self, primary: list[Installed], request: str) -> Agent | None:
        asked = dict.fromkeys(terms(request))

        def fitness(agent: Agent) -> tuple[list[bool], int, float, int]:
            owned = self.owned(agent)
            said = sum(holds_phrase(asked, terms(p)) for phrases in agent.triggers.values() for p in phrases)
            own_subject = similarity(dict.fromkeys(terms(f"{agent.name} {agent.description}")), asked)
            return [skill in owned for skill in primary[:1]], said, own_subject, -len(owned)

        owners = [agent for agent in self.agents if any(skill in primary for skill in self.owned(agent))]
        return max(owners, key=fitness, default=None)

    def plan(
        self, primary: list[Installed], helpers: list[Installed], agent: Agent | None, barred: set[int]
    ) -> WorkPlan:
        """Add direct prerequisites and cited partners, and put all in working order."""
        plan = WorkPlan(agent, primary, list(helpers))
        taken = {skill.name for skill in [*primary, *helpers]}
        for kind, wording in (("depend_on", "comes before"), ("compose_with", "is cited by")):
            for skill in primary:
                for other in map(self.skills.__getitem__, self.neighbours(skill.name, kind, agent)):
                    if (
                        other.name not in taken
                        and other.record.document not in barred
                        and len(plan.supporting) < MAX_SUPPORTING
                    ):
                        taken.add(other.name)
                        plan.supporting.append(other)
                        plan.reasons[other.name] = [f"it {wording} {skill.name}"]
        plan.ordered = [
            self.skills[name] for name in self._in_order([s.name for s in primary + plan.supporting], agent)
        ]
        return plan

    def _in_order(self, names: list[str], agent: Agent | None) -> list[str]:
        """Prerequisites first. In a cycle, the skill that waits for the fewest goes next, then the first named."""
        waits = {name: set(self.neighbours(name, "depend_on", agent)) & set(names) for name in names}
        order: list[str] = []
        while waits:
            counts = Counter({name: len(others - set(order)) for name, others in waits.items()})
            order.append(min(counts, key=counts.__getitem__))
            del waits[order[-1]]
        return order
