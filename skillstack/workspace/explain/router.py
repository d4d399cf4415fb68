"""Routing for commands. It makes the same decision as the hook, and adds the plan and the explanation."""

from functools import cached_property

from skillstack.hosts.base import Host
from skillstack.index.subagents import Subagent
from skillstack.language.tokens import written_forms
from skillstack.language.typos import unknown
from skillstack.profile.model import Profile
from skillstack.profile.policy import Policy
from skillstack.routing.decide import decide
from skillstack.routing.decision import Decision, Turn
from skillstack.routing.hint import hint_text
from skillstack.routing.prompt.request import request_text
from skillstack.routing.signals.match import Match
from skillstack.workspace.explain import explanation
from skillstack.workspace.explain.report import Hinted, RouteReport, Scored
from skillstack.workspace.view_builder import build_view
from skillstack.workspace.workflows.flow import Flow, WorkPlan
from skillstack.workspace.workspace import Workspace

SHOWN_WORDS = 8


class Router:
    """A router for one host, profile and policy. With `agent`, only its skills and the profile's are searched."""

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
        self.agent = find_subagent(workspace, agent) if agent else None
        if self.agent:
            # The profile still comes first; the agent narrows only the search beyond it.
            allowed = {skill.record.document for skill in self.flow.owned(self.agent)}
            allowed.update(self.view.guidance["active"])
            self.view.candidates = [skill for skill in self.view.candidates if skill in allowed]

    @cached_property
    def flow(self) -> Flow:
        return Flow(self.workspace.agents, self.inventory)

    def route(self, prompt: str, top: int = 5, top_k: int = 4, about: str | None = None) -> RouteReport:
        """Route one prompt and return the report. `about` names a skill whose result the report should explain."""
        guidance = self.view.guidance
        skill = self.inventory.by_name(about) if about else None
        turn = Turn(prompt, (), str(self.workspace.project.cwd))
        # At least one candidate is needed, to explain why there is no hint.
        decision = decide(turn, self.view, guidance, max(1, top), skill.record.document if skill else None)
        written = written_forms(request_text(prompt))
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
            hint=hint_text(decision.picks, self.host.spec, guidance["has_profile"]),
            capabilities=decision.capabilities,
            kinds=decision.kinds,
            other_kinds=[kind for kind in decision.scored_kinds[:2] if kind not in decision.kinds],
            about={"name": skill.name, "reason": explanation.of_skill(skill, decision, guidance)} if skill else None,
            stack=decision.stack or guidance["stack"],
            candidates=[self._scored(match, decision, written) for match in decision.candidates[:top]],
            policy=self.policy,
            matched_rules=decision.matched_rules,
            forbidden=[self.by_id[i].name for i in decision.policy_reasons if i in decision.excluded],
            plan=self._plan(prompt, decision, top_k),
        )

    def _explained(self, decision: Decision) -> str:
        if not self.by_id:
            return f"{self.host.title} has no usable skill here."
        return explanation.of_decision(decision, self.view.guidance, self.by_id)

    def _plan(self, prompt: str, decision: Decision, top_k: int) -> WorkPlan:
        """Return the work plan for a decision, with at most `top_k` primary skills."""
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


def find_subagent(workspace: Workspace, name: str) -> Subagent:
    """Return the agent with this name, ignoring case. Raise an error if there is none."""
    for agent in workspace.agents:
        if agent.name.casefold() == name.casefold():
            return agent
    fix = "Add a pack with `skillstack index build --repo DIR`."
    raise unknown("agent", name, [agent.name for agent in workspace.agents], fix)
