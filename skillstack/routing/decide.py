"""The routing rule. The hook, `route` and `recall-check` all decide through `decide`."""

from __future__ import annotations

from skillstack.routing import weights
from skillstack.routing.field import Field
from skillstack.routing.hint import fitting
from skillstack.routing.model import Decision, Pick
from skillstack.routing.profile_stage import ProfileStage
from skillstack.routing.request import Request
from skillstack.routing.search_stage import SearchStage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from skillstack.routing.model import Chosen, Guidance, Library, Match, Turn


def decide(turn: Turn, library: Library, guidance: Guidance, top: int = 0) -> Decision:
    """What to hint. `top` asks for that many candidates too, and changes nothing else."""
    if guidance["muted"]:
        return Decision("muted")
    request = Request(turn.prompt, library)
    if request.pass_through:
        return Decision(request.pass_through)
    if not library.candidates:
        return Decision("no_candidates")
    field = Field(request, library, guidance)
    profile = ProfileStage(field)
    chosen = _with_favoured(field, _with_requested(field, profile.run()))
    if request.wants_alternatives:
        chosen = SearchStage(field, profile).alternatives(chosen)
    elif not guidance["strict"]:
        chosen = SearchStage(field, profile).run(chosen)

    decision = Decision("ambiguous_match" if chosen.is_ambiguous else None)
    decision.picks = fitting(chosen.picks)
    decision.capabilities = [clause.text for clause in request.clauses if clause.terms]
    decision.excluded = field.excluded
    decision.matched_rules, decision.policy_reasons = field.ruling.matched, field.ruling.reasons
    if top:
        among = dict.fromkeys(skill for skill in library.candidates if skill not in field.excluded)
        decision.candidates = field.ranker.ranking(field.ranker.whole, among, max(top, weights.SHORTLIST))[:top]
        if not decision.picks:
            decision.bypass_reason = _why_silent(field, decision.candidates)
    return decision


def _with_requested(field: Field, chosen: Chosen) -> Chosen:
    for skill in field.request.mentions.requested:
        match = skill not in field.excluded and field.ranker.match(field.ranker.whole, skill)
        if match and skill not in chosen:
            source = "profile" if skill in field.active else "fallback"
            chosen = chosen.plus(Pick(match, "primary", source, "it asks for this skill by name"))
    return chosen


def _with_favoured(field: Field, chosen: Chosen) -> Chosen:
    favoured = [skill for skill in field.active if skill in field.ruling.favoured]
    if favoured and not chosen.picks:
        for match in field.ranker.ranking(field.ranker.whole, favoured):
            if field.ruling.lifts(match):
                return chosen.plus(Pick(match, "primary", "profile", "the policy prefers it"))
    return chosen


def _why_silent(field: Field, candidates: list[Match]) -> str:
    guidance = field.guidance
    if guidance["passthrough"] and not field.ruling.favoured:
        return "policy_passthrough"
    if not candidates or candidates[0].score <= 0:
        return "no_candidates"
    leader = candidates[0]
    if field.passes(leader) and leader.id not in guidance["active"]:
        if guidance["strict"]:
            return "strict_profile"
        if not field.may_hint(leader):
            return "not_calibrated"
    if not field.passes(leader) and ((leader.evidence >= 0 and not leader.anchors) or leader.policy_score > 0):
        return "no_activation_anchor"
    return "low_confidence"
