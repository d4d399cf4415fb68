"""A profile beside the skills that are really installed."""

import difflib
from collections.abc import Iterator
from itertools import islice

from skillstack import files, schema
from skillstack.files import Json
from skillstack.hosts.base import Host
from skillstack.hosts.registry import HOSTS
from skillstack.profile.model import Profile
from skillstack.routing.examples import intent_terms
from skillstack.skill import Installed
from skillstack.spelling import unknown
from skillstack.workspace import guidance
from skillstack.workspace.workspace import Workspace


def _copies(workspace: Workspace, name: str, hosts: list[Host]) -> dict[Host, Installed | None]:
    """On these hosts, or else on any one that has it, so that it is not called uninstalled."""
    found = {host: workspace.inventory(host).find(name) for host in hosts}
    others = () if any(found.values()) else (host for host in HOSTS.values() if host not in hosts)
    elsewhere = ((host, skill) for host in others if (skill := workspace.inventory(host).find(name)))
    return found | dict(islice(elsewhere, 1))


def skill_states(workspace: Workspace, profile: Profile, hosts: list[Host]) -> list[Json]:
    states = []
    for name in profile.skills:
        copies = {host: skill for host, skill in _copies(workspace, name, hosts).items() if skill}
        states.append(
            {
                "name": name,
                "summary": next((skill.record.summary for skill in copies.values()), None),
                "installed": bool(copies),
                "hosts": [host.name for host, skill in copies.items() if host in hosts and not skill.blocker],
            }
        )
    return states


def problems(workspace: Workspace, profile: Profile, hosts: list[Host]) -> list[Json]:
    """A skill that no host can use is an error. Routing skips it and goes on."""
    found = []

    def add(severity: str, code: str, message: str, fix: str) -> None:
        found.append({"code": code, "severity": severity, "message": message, "path": str(profile.path), "fix": fix})

    for name in profile.skills:
        copies = _copies(workspace, name, hosts)
        usable = any(skill and not skill.blocker for skill in copies.values())
        if not any(copies.values()):
            known = [skill.name for host in hosts for skill in workspace.inventory(host).skills]
            fix = unknown("skill", name, known, "Install it, or drop it with `skillstack profile --remove`.").fix
            add("error", "skill_not_installed", f"{name} is not installed on this machine, and is skipped.", fix)
            continue
        for host, skill in copies.items():
            if not skill:
                add("info", "skill_not_on_host", f"{host.title} does not have {name}.", "Install it there too.")
            elif fault := skill.blocker:
                message = f"{name} is skipped on {host.title}. {fault.message}"
                add("warning" if usable else "error", fault.code, message, fault.fix)
    for key, meant in _misspelt_keys(profile.data, schema.load("profile")):
        add("warning", "unknown_key", f"The key {key!r} is kept, but means nothing.", f"Did you mean {meant}?")
    for route in profile.routes:
        if not intent_terms(route.intent):
            message = f"The intent {route.intent!r} is too vague to match by itself."
            add("info", "vague_intent", message, "Name the subject, as in 'write release notes'.")
    for rule in profile.rules:
        for message in guidance.rule_warnings(rule, [workspace.inventory(host) for host in hosts]):
            add("warning", "rule_without_effect", message, "Mend it with `skillstack policy set-rule --in-profile`.")
    return found


def _misspelt_keys(value: object, shape: Json) -> Iterator[tuple[str, str]]:
    """Unknown keys are allowed, so a typo in a known one would pass in silence."""
    for item in value if isinstance(value, list) else ():
        yield from _misspelt_keys(item, files.table(shape, "items"))
    known = files.table(shape, "properties")
    for key, inner in files.table(value).items():
        if key in known:
            yield from _misspelt_keys(inner, known[key])
        else:
            yield from ((key, meant) for meant in difflib.get_close_matches(key.lower(), known, 1, 0.8))
