"""A routing decision with the details behind it, and its public JSON form (schemas/route.schema.json)."""

from dataclasses import dataclass
from pathlib import Path

from skillstack.files import Json
from skillstack.hosts.base import Host
from skillstack.index.skill import Installed
from skillstack.language.prompt_kinds import ScoredKind
from skillstack.profile.policy import Policy
from skillstack.routing.signals.match import Match
from skillstack.workspace.workflows.flow import WorkPlan


@dataclass
class Scored:
    """A skill and how well it matches the prompt."""

    skill: Installed
    match: Match
    words: list[str]  # The matched words that count most, spelled as in the prompt.
    policy_reason: str
    in_profile: bool

    @property
    def name(self) -> str:
        return self.skill.name

    @property
    def evidence(self) -> float:
        return self.match.own_evidence if self.in_profile else self.match.evidence


@dataclass
class Hinted:
    """A skill in the hint, with its role and the reason that it was chosen."""

    scored: Scored
    role: str
    source: str
    reason: str


@dataclass
class RouteReport:
    """The decision for one prompt, with everything that a command can show about it."""

    query: str
    host: Host
    profile_path: Path | None
    decision: str
    bypass_reason: str | None
    decision_reason: str
    skills: list[Hinted]
    hint: str
    capabilities: list[str]
    kinds: list[ScoredKind]
    other_kinds: list[ScoredKind]  # The most likely kinds among those that were not accepted.
    about: Json | None  # The skill that the user asked about, and why it won or lost.
    stack: list[str]
    candidates: list[Scored]
    policy: Policy
    matched_rules: list[str]
    forbidden: list[str]
    plan: WorkPlan

    @property
    def hinted(self) -> list[str]:
        return [skill.scored.name for skill in self.skills]

    @property
    def reasons(self) -> dict[str, list[str]]:
        return {skill.scored.name: [skill.reason] for skill in self.skills} | self.plan.reasons

    def to_json(self) -> Json:
        skills = [_scores(s.scored) | {"role": s.role, "source": s.source, "reason": s.reason} for s in self.skills]
        return {
            "query": self.query,
            "host": self.host.name,
            "profile_path": str(self.profile_path) if self.profile_path else None,
            "decision": self.decision,
            "bypass_reason": self.bypass_reason,
            "decision_reason": self.decision_reason,
            "selected": {key: skills[0][key] for key in ("name", "path")} if self.decision == "use_skill" else None,
            "skills": skills,
            "hint": self.hint or None,
            "capabilities": self.capabilities,
            "kinds": [kind.name for kind in self.kinds],
            "stack": self.stack,
            "about": self.about,
            "candidates": list(map(_candidate, self.candidates)),
            "policy": {
                "name": self.policy.name,
                "profile": self.policy.name,  # This is skillspec's key for the name.
                "mode": self.policy.mode,
                "matched_rules": self.matched_rules,
                "forced_bypass": self.bypass_reason == "policy_passthrough",
                "forbidden": self.forbidden,
            },
            **self.plan.to_json(),
            "agent_path": self.plan.agent.path if self.plan.agent else None,
            "skill_paths": {skill.name: skill.record.path for skill in self.plan.ordered},
            "skill_scores": {skill["name"]: skill["score"] for skill in skills},
            "reasons": self.reasons,
        }


def _scores(scored: Scored) -> Json:
    return {
        "name": scored.name,
        "path": scored.skill.record.path,
        "score": round(scored.match.score, 3),
        "base_score": round(scored.match.base_score, 3),
        "policy_score": scored.match.policy_score,
        "policy_reason": scored.policy_reason or None,
        "evidence": round(scored.evidence, 2),
        "matched_terms": scored.words,
    }


def _candidate(scored: Scored) -> Json:
    return _scores(scored) | {
        "in_profile": scored.in_profile,
        "visibility": scored.skill.visibility,
        "has_skill_spec": scored.skill.record.has_skill_spec,
    }
