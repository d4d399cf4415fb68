"""Checks of a profile against the skills that are really installed."""

from dataclasses import replace

from skillstack import files
from skillstack.changes import shell
from skillstack.errors import SkillstackError
from skillstack.files import Json, schema
from skillstack.host_specs import SPECS
from skillstack.hosts.base import Host
from skillstack.hosts.registry import HOSTS
from skillstack.index.skill import Installed
from skillstack.language.typos import unknown
from skillstack.profile import confirmed
from skillstack.profile.model import Profile
from skillstack.profile.origins import Origin
from skillstack.routing.signals.similarity import intent_terms
from skillstack.setup.profile import pinning
from skillstack.setup.profile.install_commands import Install, installs
from skillstack.workspace import guidance, provenance
from skillstack.workspace.workspace import Workspace

_NO_ORIGIN = (
    "The profile names no source. Ask a teammate to run `skillstack profile vendor --apply`, "
    "or use `skillstack profile --remove NAME`."
)
# These suggestions are for keys that are in the wrong place, and for synonyms of our keys.
_LIKELY_KEYS = {
    **{key: f"routing.{key}" for key in ("hints", "outside_search", "calibrated_only", "preference")},
    **{key: f"{key}, in a route" for key in ("intent", "primary", "supporting", "handoffs", "examples")},
    **{key: f"{key}, at the top" for key in ("routes", "active_skills", "taught", "rules")},
    "not_for": "not_for, under a skill in taught",
    "helpers": "supporting",
    "skill": "primary",
    "skills": "active_skills",
    "lessons": "taught",
    "strict": 'routing.outside_search, set to "never"',
    "muted": "routing.hints, set to false",
}


def _other_origin(workspace: Workspace, recorded: Origin, copies: dict[Host, Installed | None]) -> Origin | None:
    """Return the installed skill's origin if it is known and no copy has the recorded origin, or None."""
    origins = (workspace.origin_of(skill) for skill in copies.values() if skill)
    found = [origin for origin in origins if origin]
    for own in found:
        # Another installer may record no ref, so a missing ref is not a difference then.
        is_ref_unknown = own.installer != recorded.installer and not (own.ref and recorded.ref)
        if recorded.is_same_source(own) and (own.ref == recorded.ref or is_ref_unknown):
            return None
    return found[0] if found else None


def _copies(workspace: Workspace, name: str, hosts: list[Host]) -> dict[Host, Installed | None]:
    """Return each host's copy of a skill, with None for a host that lacks it.

    If all these hosts lack it, add the first other host that has it, so that it is not reported as uninstalled.
    """
    found = {host: workspace.inventory(host).find(name) for host in hosts}
    if any(found.values()):
        return found
    for host in HOSTS.values():
        if host in hosts:
            continue
        if skill := workspace.inventory(host).find(name):
            return found | {host: skill}
    return found


def skill_states(workspace: Workspace, profile: Profile, hosts: list[Host]) -> list[Json]:
    """Return a row for each of the profile's skills: its summary, and the hosts that can use it."""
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


def missing_installs(workspace: Workspace, profile: Profile, hosts: list[Host]) -> list[Install]:
    """Return one install command for each source of the profile's skills that are not installed."""
    origins = {}
    for name in profile.skills:
        if any(_copies(workspace, name, hosts).values()):
            continue
        recorded, locked = profile.origin(name), provenance.origin_in_project_lock(name, workspace.project)
        if recorded and locked and not recorded.skill and recorded.is_same_source(locked):
            recorded = replace(recorded, skill=locked.skill)
        if origin := recorded or locked:
            origins[name] = origin
    return installs(origins, hosts)


def grouped(found: list[Json]) -> list[Json]:
    """Return the problems with one entry for missing skills that share a fix, and one for all that a host lacks."""
    groups: dict[object, list[Json]] = {}
    for position, problem in enumerate(found):
        key: object = position
        if problem["code"] == "skill_not_installed":
            key = (problem["code"], problem["fix"])
        elif problem["code"] == "skill_not_on_host":
            key = (problem["code"], problem["host"])
        groups.setdefault(key, []).append(problem)
    return [_merged(group) for group in groups.values()]


def _merged(group: list[Json]) -> Json:
    """Return one problem that stands for a group of missing skills."""
    first = group[0]
    if len(group) == 1:
        return first
    names = ", ".join(problem["skill"] for problem in group)
    if first["code"] == "skill_not_installed":
        return first | {"message": f"{names} are not installed on this machine, and are skipped."}
    fix = shell.run("link", host=first["host"], apply=True)  # With no name, it links the profile's skills.
    return first | {"message": f"{SPECS[first['host']].title} does not have {names}.", "fix": fix}


def _fix_for_missing(workspace: Workspace, name: str, hosts: list[Host], known_installs: list[Install]) -> str:
    """Return advice for a profile skill that is not installed: how to install it, or which name to use."""
    for install in known_installs:
        if name in install.skills:
            return f"If you trust {install.source}, run `{install.command}`."
    known = [skill.name for host in hosts for skill in workspace.inventory(host).skills]
    namesakes = {other for other in known if other.endswith(f":{name}")}
    if len(namesakes) > 1:
        return f"Name one of them: {', '.join(sorted(namesakes))}."
    return unknown("skill", name, known, _NO_ORIGIN).fix


def problems(workspace: Workspace, profile: Profile, hosts: list[Host]) -> list[Json]:
    """Return the profile's problems. A skill that no host can use is an error, although routing just skips it."""
    found = []
    known_installs, pinned = missing_installs(workspace, profile, hosts), profile.pinned_names

    def add(severity: str, code: str, message: str, fix: str, **about: str) -> None:
        problem = {"code": code, "severity": severity, "message": message, "path": str(profile.path), "fix": fix}
        found.append(problem | about)

    for name in profile.skills:
        copies = _copies(workspace, name, hosts)
        usable = any(skill and not skill.blocker for skill in copies.values())
        if not any(copies.values()):
            fix = _fix_for_missing(workspace, name, hosts, known_installs)
            add(
                "error",
                "skill_not_installed",
                f"{name} is not installed on this machine, and is skipped.",
                fix,
                skill=name,
            )
            continue
        for change in pinning.faults(workspace, profile, name, hosts):
            add("error", change.code, change.message, change.fix, skill=name)
        if name not in pinned and (pinned or name in files.table(profile.data, "pins")):
            fix = shell.run("profile pin", name, apply=True)
            add(
                "warning",
                "skill_not_pinned",
                f"{name} has no valid pin, so a change to it is not noticed.",
                fix,
                skill=name,
            )
        origin = profile.origin(name)
        own = _other_origin(workspace, origin, copies) if origin else None
        if own:
            fix = f"Install that one, or record yours with `{shell.ours('profile', skill=name, apply=True)}`."
            add("warning", "origin_differs", f"Your {name} is from {own}, and the profile's from {origin}.", fix)
        for host, skill in copies.items():
            if not skill:
                add(
                    "info",
                    "skill_not_on_host",
                    f"{host.title} does not have {name}.",
                    shell.run("link", name, host=host.name, apply=True),
                    skill=name,
                    host=host.name,
                )
            elif fault := skill.blocker:
                message = f"{name} is skipped on {host.title}. {fault.message}"
                add("warning" if usable else "error", fault.code, message, fault.fix)
    for lock in [*provenance.lock_files(workspace.project), *provenance.lock_files(None)]:
        try:
            files.read_settings(lock)
        except SkillstackError as error:
            add("warning", "lock_unreadable", f"{error.message} Its skills' origins are unknown.", error.fix)
    for key, meant in schema.misspelt_keys(profile.data, schema.load("profile"), _LIKELY_KEYS):
        add("warning", "unknown_key", f"The key {key!r} is kept, but means nothing there.", f"Did you mean {meant}?")
    for route in profile.routes:
        if not intent_terms(route.intent) and not guidance.intent_kinds(route.intent, workspace.catalogs[0]):
            message = f"The intent {route.intent!r} is too vague to match by itself."
            add("info", "vague_intent", message, "Name the subject, as in 'write release notes'.")
    for rule in confirmed.unconfirmed_rules(profile.rules):
        message = f"The rule {rule.id} can bring a hint to any prompt, so the hook skips it until you confirm it."
        add("warning", "rule_unconfirmed", message, "Read and confirm it with `skillstack profile --apply`.")
    for rule in profile.rules:
        for message in guidance.rule_warnings(rule, [workspace.inventory(host) for host in hosts]):
            add("warning", "rule_without_effect", message, "Fix it with `skillstack policy set-rule --in-profile`.")
    return found
