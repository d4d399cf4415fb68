"""The routing rule. The hook, `route` and `recall-check` all decide through `decide`."""

from __future__ import annotations

from skillstack.routing import weights
from skillstack.routing.field import Field
from skillstack.routing.hint import fitting
from skillstack.routing.kind_stage import with_generalists
from skillstack.routing.model import Decision, Pick
from skillstack.routing.profile_stage import ProfileStage
from skillstack.routing.request import Request
from skillstack.routing.search_stage import SearchStage
from skillstack.routing.tokens import fold

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from skillstack.routing.model import Chosen, Guidance, Library, Match, Turn


def decide(turn: Turn, library: Library, guidance: Guidance, top: int = 0, examine: int | None = None) -> Decision:
    """Decide what to hint. For an explanation, `top` adds that many candidates and `examine` one skill's match."""
    if guidance["muted"]:
        return Decision("muted")
    request = Request(turn.prompt, library)
    if request.pass_through:
        decision = Decision(request.pass_through)
        decision.called = [skill.name for skill in map(library.skill, request.mentions.called) if skill]
        return decision
    if not library.candidates:
        return Decision("no_candidates")
    field = Field(request, library, guidance, turn.folder)
    chosen = _choose(field)
    fresh = _not_yet_given(field, chosen.picks, turn.known)

    decision = Decision("ambiguous_match" if chosen.is_ambiguous and len(fresh) > 1 else None)
    decision.picks = fitting(fresh)
    decision.activities, decision.foreign = request.activities, field.foreign
    decision.scored_kinds, decision.stack = request.scored_kinds, field.stack
    if examine is not None:
        decision.examined = field.ranker.match(field.ranker.whole, examine)
    decision.capabilities = [clause.text for clause in request.clauses if clause.terms]
    decision.excluded = field.excluded
    decision.matched_rules, decision.policy_reasons = field.ruling.matched, field.ruling.reasons
    if top:
        among = dict.fromkeys(skill for skill in library.candidates if skill not in field.excluded)
        decision.candidates = field.ranker.ranking(field.ranker.whole, among, max(top, weights.SHORTLIST))[:top]
        if not decision.picks:
            decision.bypass_reason = _why_silent(field, decision.candidates)
    return decision


def _choose(field: Field) -> Chosen:
    """Routes, then the profile, then the rest."""
    profile = ProfileStage(field)
    search = SearchStage(field, profile)
    chosen = _with_favoured(field, _with_requested(field, profile.run()))
    if field.request.wants_alternatives or (field.request.asks_which_skill and not chosen.picks):
        return search.alternatives(chosen)
    chosen = with_generalists(field, chosen, field.active)
    if not field.guidance["strict"]:
        chosen = with_generalists(field, search.run(chosen), field.outside)
    return chosen.in_order()


def _not_yet_given(field: Field, picks: tuple[Pick, ...], known: Collection[str]) -> list[Pick]:
    """A need that an earlier hint covers gets silence, and not the next best skill."""
    if not known or not picks:
        return list(picks)
    ranker = field.ranker
    given = [m for i in ranker.library.named(map(fold, known)).values() if (m := ranker.match(ranker.whole, i))]

    def is_covered(pick: Pick) -> bool:
        if pick.skill.name in known:
            return True
        if (
            pick.source == "route"
            or pick.match.id in field.request.mentions.requested
            or field.request.wants_alternatives
            or field.request.asks_which_skill
        ):
            return False
        if pick.activity:
            return any(other.fit(pick.activity.kind) for other in given)
        return pick.role == "alternative" and any(is_covered(other) for other in picks if other.role == "primary")

    return [pick for pick in picks if not is_covered(pick)]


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
    if not field.passes(leader) and (not leader.anchors or leader.policy_score > 0):
        return "no_activation_anchor"
    return "low_confidence"
