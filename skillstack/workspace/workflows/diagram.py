"""A profile's or an agent's flow as nodes and arrows, and two ways to draw them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from skillstack.files import Json
from skillstack.index.subagents import Subagent
from skillstack.profile.model import Profile
from skillstack.workspace.workflows.flow import Flow

Node = tuple[str, str]  # Its kind and its label.


@dataclass
class Diagram:
    """A graph that starts at `top`. `arrows` maps each node to its targets, and each target to the arrow's label."""

    top: Node
    arrows: dict[Node, dict[Node, str]] = field(default_factory=dict)

    def link(self, source: Node, target: Node, label: str = "") -> None:
        self.arrows.setdefault(source, {}).setdefault(target, label)

    @property
    def ids(self) -> dict[Node, str]:
        """Return a short id for each node."""
        targets = [target for of_source in self.arrows.values() for target in of_source]
        nodes = dict.fromkeys([self.top, *targets, *self.arrows])
        return {node: f"n{number}" for number, node in enumerate(nodes)}

    def to_json(self) -> Json:
        ids = self.ids
        return {
            "nodes": [{"id": key, "kind": kind, "label": label} for (kind, label), key in ids.items()],
            "edges": [
                {"source": ids[source], "target": ids[target], "label": label}
                for source, targets in self.arrows.items()
                for target, label in targets.items()
            ],
            "mermaid": "\n".join(self.mermaid()),
        }

    def mermaid(self) -> Iterator[str]:
        """Yield the lines of a Mermaid flowchart."""
        ids = self.ids
        yield "flowchart LR"
        for (kind, label), key in ids.items():
            yield f'    {key}["{_escaped(label)}"]' if kind == "skill" else f'    {key}(["{_escaped(label)}"])'
        for source, targets in self.arrows.items():
            for target, label in targets.items():
                caption = f'|"{_escaped(label)}"|' if label else ""
                yield f"    {ids[source]} -->{caption} {ids[target]}"

    def tree(self) -> Iterator[str]:
        """Yield the lines of a text tree. Each node's branches are drawn only once, so a cycle does not repeat."""
        drawn: set[Node] = set()
        waiting = [(self.top, "", "", "")]
        while waiting:
            node, label, branch, indent = waiting.pop()
            targets = list(self.arrows.get(node, {}).items())
            notes = [label] if label else []
            if targets and node in drawn:
                notes.append("see above")
            yield branch + node[1] + (f" ({'; '.join(notes)})" if notes else "")
            if node not in drawn:
                drawn.add(node)
                for number, (target, caption) in enumerate(reversed(targets)):
                    mark, rail = ("├── ", "│   ") if number else ("└── ", "    ")
                    waiting.append((target, caption, indent + mark, indent + rail))


def _escaped(text: str) -> str:
    """Return text that is safe in a Mermaid label. Special characters become numeric codes."""
    escaped = []
    for char in text:
        if char.isalnum() or char in " -.,/":
            escaped.append(char)
        else:
            code = ord(char if char.isprintable() else " ")
            escaped.append(f"#{code};")
    return "".join(escaped)


def of_profile(profile: Profile, flow: Flow) -> Diagram:
    """Return the diagram of a profile's routes and skills."""
    diagram = Diagram(("profile", profile.name))
    placed = set()
    for route in profile.routes:
        intent, primary = ("intent", route.intent), ("skill", route.primary)
        diagram.link(diagram.top, intent)
        diagram.link(intent, primary)
        for name in route.helpers:
            diagram.link(primary, ("skill", name), route.handoffs.get(name) or "helper")
        placed.update(route.skills)
    for name in profile.skills:
        if name not in placed:
            diagram.link(diagram.top, ("skill", name))
    written = {}  # This maps the host's name for a skill to the profile's name for it.
    for name in profile.skills:
        if skill := flow.inventory.candidate(name):
            written[skill.name] = name
    for name, spelling in written.items():
        for following in flow.neighbours(name, "workflow_next"):
            if following in written:
                diagram.link(("skill", spelling), ("skill", written[following]), "then")
    return diagram


def of_agent(agent: Subagent, flow: Flow) -> Diagram:
    """Return the diagram of an agent's skills in the order of its workflow."""
    diagram = Diagram(("agent", agent.name))
    names = [skill.name for skill in flow.owned(agent)]
    later = {step for name in names for step in flow.neighbours(name, "workflow_next", agent)}
    reached: set[str] = set()
    for start in sorted(names, key=lambda name: name in later):
        if start not in reached:
            diagram.link(diagram.top, ("skill", start))
            reached.update([start, *flow.downstream(start, agent)])
    for name in names:
        for step in flow.neighbours(name, "workflow_next", agent):
            diagram.link(("skill", name), ("skill", step))
    return diagram
