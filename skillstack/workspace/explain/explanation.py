"""Say in plain words which rule decided about a prompt, or about one skill."""

from typing import TYPE_CHECKING

from skillstack.index.skill import Installed
from skillstack.language.kinds import all_kinds
from skillstack.routing.decision import Decision
from skillstack.routing.signals.match import Match

if TYPE_CHECKING:
    from skillstack.routing.library import Guidance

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
_UNREAD = ("explicit_skill", "host_message", "muted", "opt_out")
_SHOWN_FEATURES = 4


def strongest(reasons: dict[str, float], *, against: bool = False) -> str:
    """Return the features that raise a score most, as text. With `against`, return those that lower it most."""
    sign = -1 if against else 1
    features = [(name, added) for name, added in reasons.items() if name != "bias"]
    ranked = sorted(features, key=lambda feature: -sign * feature[1])
    shown = [(name, added) for name, added in ranked[:_SHOWN_FEATURES] if sign * added >= 0.05]
    return ", ".join(f"{_readable(name)} {added:+.1f}" for name, added in shown)


def _readable(feature: str) -> str:
    return feature if len(feature) <= 45 else feature[:44] + "…"


def of_decision(decision: Decision, guidance: "Guidance", skills: dict[int, Installed]) -> str:
    """Return why a prompt got its hint, or why it got none."""
    if decision.picks or decision.bypass_reason in _UNREAD:
        return REASONS[decision.bypass_reason]
    if decision.candidates:
        leader = decision.candidates[0]
        if leader.evidence >= 0 and decision.bypass_reason == "low_confidence":
            return f"The best match is {leader.skill.name}. {of_match(leader, decision, guidance)}"
    if decision.bypass_reason not in ("no_candidates", "low_confidence", "no_activation_anchor"):
        return REASONS[decision.bypass_reason]
    if decision.kept_out:
        causes = [_why_excluded(i, skills[i].name, decision) for i in decision.kept_out if i in skills]
        return " ".join([*causes[:3], "No other skill fits."])
    if decision.kinds:
        label = all_kinds()[decision.kinds[0].name].label
        return f"It reads as {label}, and no usable skill is a general one for that."
    return REASONS[decision.bypass_reason]


def of_skill(skill: Installed, decision: Decision, guidance: "Guidance") -> str:
    """Return why one skill is in the hint, or why it lost."""
    if skill.blocker:
        return f"It is never hinted. {skill.blocker.message} {skill.blocker.fix}"
    for pick in decision.picks:
        if pick.skill.name == skill.name:
            return f"It is hinted: {pick.reason}."
    if not decision.examined:
        return REASONS[decision.bypass_reason]
    return of_match(decision.examined, decision, guidance)


def of_match(match: Match, decision: Decision, guidance: "Guidance") -> str:
    """Return the first rule that kept a skill out of the hint."""
    is_active = match.id in guidance["active"]
    if match.id in decision.excluded:
        return _why_excluded(match.id, match.skill.name, decision)
    if match.vetoed:
        return "The skill's author says it is not for prompts like this one."
    if match.id in decision.foreign and not is_active:
        return (
            f"It is for {' or '.join(match.skill.signals['stack'])}, which neither this project nor the prompt names."
        )
    if guidance["strict"] and not is_active:
        return "It is outside the profile, which allows no outside search."
    if guidance["calibrated_only"] and not is_active and "threshold" not in match.skill.signals:
        return "Only calibrated skills are hinted, and it is not one."
    winner = decision.picks[0] if decision.picks else None
    for kind in decision.kinds:
        if winner and match.fit(kind.name):
            rival = next((pick for pick in decision.picks if pick.kind is kind), winner)
            return f"It is for {all_kinds()[kind.name].label}, but so is {rival.skill.name}: {rival.reason}."
    evidence = match.own_evidence if is_active else match.evidence
    if evidence < 0:
        return _why_weak(match, evidence, is_active, decision)
    if winner and winner.source != "fallback" and not is_active:
        return f"The profile comes first, and its {winner.skill.name} covers the request."
    others = (other for other in decision.candidates if other.id != match.id)
    ahead = winner.match if winner else next(others, None)
    if ahead and ahead.score >= match.score:
        return f"{ahead.skill.name} scores higher, {ahead.score:.1f} against {match.score:.1f}."
    if winner:
        return f"{winner.skill.name} comes first: {winner.reason}."
    return "Its name and path are too long for a hint."


def _why_weak(match: Match, evidence: float, is_active: bool, decision: Decision) -> str:
    """Return why a skill has too little evidence."""
    sentences = []
    for kind in decision.scored_kinds:
        if match.fit(kind.name):
            label = all_kinds()[kind.name].label
            sentences.append(f"It is for {label}, which the prompt does not ask for clearly ({kind.score:+.1f}).")
            break
    if not match.terms:
        return " ".join([*sentences, "It shares no word with the request."])
    against = strongest(match.gate.reasons(match, alone=is_active), against=True)
    rule = "As a profile's skill it is judged on its own text, where its" if is_active else "Its"
    return " ".join([*sentences, f"{rule} evidence is {evidence:+.1f} and must be at least 0. Against it: {against}."])


def _why_excluded(skill_id: int, name: str, decision: Decision) -> str:
    """Return what excluded a skill, naming the rule if a rule forbids it."""
    for reason in decision.policy_reasons.get(skill_id, ()):
        rule, forbids, _ = reason.partition(": forbid ")
        if forbids:
            return f'Rule "{rule}" forbids {name}.'
    if skill_id in decision.taught_against:
        return f"A lesson rules out {name}; see `skillstack profile lessons`."
    return f"The prompt or the policy's mode rules out {name}."
