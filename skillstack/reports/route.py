"""Route prompts for commands: the hook's decision, with the plan and the working shown."""

from functools import cached_property

from skillstack.hosts.base import Host
from skillstack.index.agents import Agent
from skillstack.kinds import all_kinds
from skillstack.policy.model import Policy
from skillstack.profile.model import Profile
from skillstack.reports.route_report import Hinted, RouteReport, Scored
from skillstack.routing import evidence
from skillstack.routing.activities import Activity
from skillstack.routing.decide import decide
from skillstack.routing.hint import hint_text
from skillstack.routing.model import Decision, Match, Turn
from skillstack.routing.request import request_text
from skillstack.routing.tokens import is_unspaced, spellings
from skillstack.spelling import unknown
from skillstack.workflows.flow import Flow, WorkPlan
from skillstack.workspace.view_builder import build_view
from skillstack.workspace.workspace import Workspace

REASONS = {
    None: "A skill fits the request.",
    "ambiguous_match": "Several skills fit about equally well.",
    "explicit_skill": "The prompt calls a skill or command itself.",
    "host_message": "The agent wrote this prompt, not the user.",
    "low_confidence": "No skill has enough evidence.",
    "muted": "Hints are muted in this project; `skillstack profile unmute --apply` brings them back.",
    "no_activation_anchor": "The best skill matches in its body only, not in its name or description.",
    "no_candidates": "No usable skill shares a word with the request.",
    "not_calibrated": "Only calibrated skills are hinted, and the best match is not one.",
    "opt_out": "The prompt asks for no skill.",
    "policy_passthrough": "The policy passes everything through unless a rule prefers or allows a skill.",
    "strict_profile": "The best match is outside the profile, which allows no outside search.",
}
SHOWN_WORDS = 8


class Router:
    def __init__(
        self,
        workspace: Workspace,
        host: Host,
        profile: Profile | None,
        policy: str | None = None,
        agent: str | None = None,
        *,
        all_rules: bool = False,
    ) -> None:
        self.workspace = workspace
        self.host = host
        self.profile = profile
        self.policy = Policy.select(workspace.config, policy)
        self.inventory = workspace.inventory(host)
        self.by_id = {skill.record.document: skill for skill in self.inventory.candidates}
        is_the_hooks = not policy and not all_rules and profile is workspace.profile
        self.view = build_view(workspace, host, profile, policy, save=is_the_hooks, all_rules=all_rules)
        self.agent = find_agent(workspace, agent) if agent else None
        if self.agent:
            # The profile still comes first; the agent narrows only the search beyond it.
            allowed = {skill.record.document for skill in self.flow.owned(self.agent)}
            allowed.update(self.view.guidance["active"])
            self.view.candidates = [skill for skill in self.view.candidates if skill in allowed]

    @cached_property
    def flow(self) -> Flow:
        return Flow(self.workspace.agents, self.inventory)

    def route(self, prompt: str, top: int = 5, top_k: int = 4) -> RouteReport:
        guidance = self.view.guidance
        decision = decide(
            Turn(prompt), self.view, guidance, max(1, top)
        )  # A silence is explained by its best candidate.
        written = spellings(request_text(prompt))
        return RouteReport(
            query=prompt,
            host=self.host,
            profile_path=self.profile.path if self.profile else None,
            decision=decision.outcome,
            bypass_reason=decision.bypass_reason,
            decision_reason=self._explained(decision),
            skills=[
                Hinted(self._scored(p.match, decision, written), p.role, p.source, p.reason) for p in decision.picks
            ],
            hint=hint_text(decision.picks, self.host.spec.sigil, guidance["has_profile"]),
            capabilities=decision.capabilities,
            kinds={activity.kind: _sign(activity) for activity in decision.activities},
            stack=guidance["stack"],
            candidates=[self._scored(match, decision, written) for match in decision.candidates[:top]],
            policy=self.policy,
            matched_rules=decision.matched_rules,
            forbidden=[self.by_id[i].name for i in decision.policy_reasons if i in decision.excluded],
            plan=self._plan(prompt, decision, top_k),
        )

    def _explained(self, decision: Decision) -> str:
        if not self.by_id:
            return f"{self.host.title} has no usable skill here."
        reason = REASONS[decision.bypass_reason]
        leader = next(iter(decision.candidates), None)
        if not decision.picks and leader and leader.id in decision.foreign and evidence.passes(leader):
            needs = " or ".join(leader.skill.signals["stack"])
            return f"The best match, {leader.skill.name}, is for {needs}, which neither project nor prompt names."
        if (
            decision.bypass_reason in ("no_candidates", "low_confidence")
            and decision.activities
            and not decision.excluded
        ):
            return f"It reads as {all_kinds()[decision.activities[0].kind].label}, and no usable skill is for that."
        if decision.bypass_reason in ("no_candidates", "low_confidence") and decision.excluded:
            causes = [self._why_excluded(i, decision) for i in sorted(decision.excluded) if i in self.by_id]
            return " ".join([*causes[:3], "No other skill fits."])
        return reason

    def _why_excluded(self, skill_id: int, decision: Decision) -> str:
        name = self.by_id[skill_id].name
        for reason in decision.policy_reasons.get(skill_id, ()):
            rule, forbids, _ = reason.partition(": forbid ")
            if forbids:
                return f'Rule "{rule}" forbids {name}.'
        return f"The prompt or a lesson rules out {name}."

    def _plan(self, prompt: str, decision: Decision, top_k: int) -> WorkPlan:
        if not decision.picks:
            return WorkPlan()
        primary = [self.by_id[pick.match.id] for pick in decision.picks if pick.role != "supporting"][:top_k]
        helpers = [self.by_id[pick.match.id] for pick in decision.picks if pick.role == "supporting"]
        barred = set(decision.excluded)
        if self.view.guidance["strict"]:
            barred |= self.by_id.keys() - self.view.guidance["active"]
        request = request_text(prompt)
        return self.flow.plan(request, primary, helpers, self.agent or self.flow.choose_agent(primary, request), barred)

    def _scored(self, match: Match, decision: Decision, written: dict[str, str]) -> Scored:
        telling = sorted(match.terms, key=lambda term: -match.terms[term])[:SHOWN_WORDS]
        return Scored(
            skill=self.by_id[match.id],
            match=match,
            words=[written.get(term, term) for term in telling],
            policy_reason="; ".join(decision.policy_reasons.get(match.id, ())),
            in_profile=match.id in self.view.guidance["active"],
        )


def _sign(activity: Activity) -> str:
    if not activity.said:
        return "a pasted failure"
    return '"' + ("" if is_unspaced(activity.said[-1][0]) else " ").join(activity.said) + '"'


def find_agent(workspace: Workspace, name: str) -> Agent:
    for agent in workspace.agents:
        if agent.name.casefold() == name.casefold():
            return agent
    fix = "Add a pack with `skillstack index build --repo DIR`."
    raise unknown("agent", name, [agent.name for agent in workspace.agents], fix)
