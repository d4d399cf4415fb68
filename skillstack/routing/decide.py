"""The routing rule. The hook, `route` and `recall-check` all decide through `decide`."""

from __future__ import annotations

from skillstack.language.tokens import fold
from skillstack.routing import weights
from skillstack.routing.decision import Decision, Pick
from skillstack.routing.hint import fitting
from skillstack.routing.prompt.request import Request
from skillstack.routing.signals.similarity import nearest
from skillstack.routing.stages.candidates import Candidates
from skillstack.routing.stages.kind_stage import with_generalists
from skillstack.routing.stages.profile_stage import ProfileStage
from skillstack.routing.stages.search_stage import SearchStage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from skillstack.routing.decision import Chosen, Turn
    from skillstack.routing.library import Guidance, Library
    from skillstack.routing.signals.match import Match


def decide(turn: Turn, library: Library, guidance: Guidance, top: int = 0, examine: int | None = None) -> Decision:
    """Decide which skills to hint.

    To explain a decision, `top` adds that many of the best matches to it, and `examine` adds the match of the skill
    with that id.
    """
    if guidance["muted"]:
        return Decision("muted")
    request = Request(turn.prompt, library)
    if request.pass_through:
        decision = Decision(request.pass_through)
        decision.called = [skill.name for skill in map(library.skill, request.mentions.called) if skill]
        return decision
    if not library.candidates:
        return Decision("no_candidates")
    candidates = Candidates(request, library, guidance, turn)
    chosen = _choose(candidates)
    fresh = _not_yet_given(candidates, chosen.picks, turn.known)

    decision = Decision("ambiguous_match" if chosen.is_ambiguous and len(fresh) > 1 else None)
    decision.picks = fitting(fresh)
    # Any earlier hint may cover a pick for a kind of work. Other picks are covered only by each other's names.
    if any(pick.kind for pick in chosen.picks):
        decision.depends_on = None
    else:
        decision.depends_on = frozenset(pick.skill.name for pick in chosen.picks)
    decision.kinds, decision.foreign = request.kinds, candidates.foreign
    decision.scored_kinds, decision.stack = request.scored_kinds, candidates.stack
    if examine is not None:
        decision.examined = candidates.ranker.match(candidates.ranker.whole, examine)
    decision.capabilities = [clause.text for clause in request.clauses if clause.terms]
    decision.excluded = candidates.excluded
    decision.taught_against = candidates.taught_against
    decision.matched_rules, decision.policy_reasons = candidates.policy.matched, candidates.policy.reasons
    if top:
        among = dict.fromkeys(skill for skill in library.candidates if skill not in candidates.excluded)
        ranked = candidates.ranker.ranking(candidates.ranker.whole, among, max(top, weights.SHORTLIST))
        decision.candidates = ranked[:top]
        if not decision.picks:
            decision.bypass_reason = _why_silent(candidates, decision.candidates)
            decision.kept_out = _kept_out(candidates)
    return decision


def _kept_out(candidates: Candidates) -> list[int]:
    """Return the excluded skills that concern this prompt, and so may explain why it got no hint."""
    excluded = dict.fromkeys(sorted(candidates.excluded))
    ranked = candidates.ranker.ranking(candidates.ranker.whole, excluded, weights.SHORTLIST)
    fitting_ids = [match.id for match in ranked if match.kind or match.evidence >= 0]
    named = candidates.taught_against | candidates.request.mentions.forbidden
    for lesson in candidates.guidance["lessons"]:
        if nearest(candidates.ranker.whole.terms, lesson["examples"] + lesson["whole_examples"]) >= weights.SIMILAR:
            named.add(lesson["skill"])
    return list(dict.fromkeys([*fitting_ids, *sorted(named & candidates.excluded)]))


def _choose(candidates: Candidates) -> Chosen:
    """Run the stages in order: routes, the profile's other skills, then the skills outside the profile."""
    profile = ProfileStage(candidates)
    search = SearchStage(candidates, profile)
    chosen = _with_favoured(candidates, _with_requested(candidates, profile.run()))
    if candidates.request.wants_alternatives or (candidates.request.asks_which_skill and not chosen.picks):
        return search.alternatives(chosen)
    chosen = with_generalists(candidates, chosen, candidates.active)
    if not candidates.guidance["strict"]:
        chosen = with_generalists(candidates, search.run(chosen), candidates.outside)
    return chosen.in_order()


def _not_yet_given(candidates: Candidates, picks: tuple[Pick, ...], known: Collection[str]) -> list[Pick]:
    """Return the picks that no earlier hint covers. A covered pick is not replaced by the next best skill."""
    if not known:
        return list(picks)
    return [pick for pick in picks if not _is_covered(pick, candidates, picks, known)]


def _is_covered(pick: Pick, candidates: Candidates, picks: tuple[Pick, ...], known: Collection[str]) -> bool:
    """Return True if an earlier hint named this pick, a skill for its kind, or the primary of this alternative."""
    request, ranker = candidates.request, candidates.ranker
    if pick.skill.name in known:
        return True
    is_asked_for = pick.match.id in request.mentions.requested or request.wants_alternatives or request.asks_which_skill
    if pick.source == "route" or is_asked_for:
        return False
    if pick.kind:
        known_ids = ranker.library.named(map(fold, known)).values()
        given = (ranker.match(ranker.whole, skill_id) for skill_id in known_ids)
        return any(other and other.fit(pick.kind.name) for other in given)
    if pick.role != "alternative":
        return False
    return any(_is_covered(other, candidates, picks, known) for other in picks if other.role == "primary")


def _with_requested(candidates: Candidates, chosen: Chosen) -> Chosen:
    """Add the skills that the prompt asks for by name."""
    for skill in candidates.request.mentions.requested:
        if skill in candidates.excluded:
            continue
        match = candidates.ranker.match(candidates.ranker.whole, skill)
        if match and skill not in chosen:
            source = "profile" if skill in candidates.active else "fallback"
            chosen = chosen.plus(Pick(match, "primary", source, "it asks for this skill by name"))
    return chosen


def _with_favoured(candidates: Candidates, chosen: Chosen) -> Chosen:
    """If nothing is picked yet, add the best of the profile's skills that the policy prefers."""
    favoured = [skill for skill in candidates.active if skill in candidates.policy.favoured]
    if favoured and not chosen.picks:
        for match in candidates.ranker.ranking(candidates.ranker.whole, favoured):
            if candidates.policy.lifts(match):
                return chosen.plus(Pick(match, "primary", "profile", "the policy prefers it"))
    return chosen


def _why_silent(candidates: Candidates, ranked: list[Match]) -> str:
    """Return the code of the reason why nothing was picked."""
    guidance = candidates.guidance
    if guidance["passthrough"] and not candidates.policy.favoured:
        return "policy_passthrough"
    if not ranked or ranked[0].score <= 0:
        return "no_candidates"
    leader = ranked[0]
    if candidates.passes(leader) and leader.id not in guidance["active"]:
        if guidance["strict"]:
            return "strict_profile"
        if not candidates.may_hint(leader):
            return "not_calibrated"
    if not candidates.passes(leader) and (not leader.anchors or leader.policy_score > 0):
        return "no_activation_anchor"
    return "low_confidence"
