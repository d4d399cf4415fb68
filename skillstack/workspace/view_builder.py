"""Make a view: resolve the profile, the policy and the agents' triggers against one host's skills."""

import os
from array import array
from typing import TYPE_CHECKING

from skillstack.files import Json
from skillstack.hosts.base import Host
from skillstack.index import cache
from skillstack.profile.model import Profile, helpers
from skillstack.routing.examples import intent_terms
from skillstack.routing.request import request_terms
from skillstack.routing.tokens import terms
from skillstack.skill import Installed
from skillstack.workspace import policies
from skillstack.workspace.inventory import Inventory
from skillstack.workspace.view import View, view_path
from skillstack.workspace.workspace import Workspace

if TYPE_CHECKING:
    from skillstack.routing.model import Guidance, Lesson, Route

_TABLES = """
    CREATE TABLE candidates (ids BLOB);
    CREATE TABLE cards (id INTEGER PRIMARY KEY, name BLOB, path BLOB, by_path INT);
    CREATE TABLE names (spelling TEXT PRIMARY KEY, id INT) WITHOUT ROWID;
"""


def build_view(
    workspace: Workspace, host: Host, profile: Profile | None, policy: str | None = None, *, save: bool = False
) -> View:
    """Pass `save` only for the view that the hook would make: the profile on disk and the active policy."""
    inventory = workspace.inventory(host)
    guidance = _guidance(workspace, inventory, profile, policies.select(workspace.config, policy))
    names = {
        spelling: -1 if skill.blocker else skill.record.document
        for spelling, skill in inventory.by_spelling.items()
        if spelling.isprintable()
    }
    return _view(workspace, host.name, inventory.candidates, names, guidance, bool(profile), save)


def search_view(workspace: Workspace, skills: list[Installed]) -> View:
    """Any skills at all, to rank without a profile or a host."""
    return _view(workspace, "codex", skills, {}, _blank_guidance(), has_profile=False, save=False)


def _view(
    workspace: Workspace,
    host: str,
    skills: list[Installed],
    names: dict[str, int],
    guidance: "Guidance",
    has_profile: bool,
    save: bool,
) -> View:
    connection = cache.new_database(_TABLES)
    cards = {skill.record.document: skill for skill in sorted(skills, key=lambda skill: skill.name)}
    connection.execute("INSERT INTO candidates VALUES (?)", [array("I", cards).tobytes()])
    connection.executemany(
        "INSERT INTO cards VALUES (?, ?, ?, ?)",
        ((i, os.fsencode(s.name), os.fsencode(s.record.path), s.by_path) for i, s in cards.items()),
    )
    connection.executemany("INSERT INTO names VALUES (?, ?)", names.items())
    cwd = str(workspace.project.cwd)
    meta = {
        "host": host,
        "cwd": cwd,
        "has_profile": has_profile,
        "guidance": guidance,
        "log": workspace.config.get("log", False),
        "catalogs": [(catalog.path, catalog.meta["digest"]) for catalog in workspace.catalogs],
        "watch": workspace.watch,
    }
    save = save and workspace.save and not workspace.standalone
    return View(cache.finish(connection, meta, view_path(host, cwd), save=save), workspace.catalogs)


def _blank_guidance() -> "Guidance":
    return {
        "muted": False,
        "strict": False,
        "calibrated_only": False,
        "passthrough": False,
        "routes": [],
        "active": [],
        "lessons": [],
        "triggers": [],
        "rules": [],
    }


def _guidance(workspace: Workspace, inventory: Inventory, profile: Profile | None, policy: Json) -> "Guidance":
    guidance = _blank_guidance()
    guidance["calibrated_only"] = workspace.config.get("calibrated_only", False)
    guidance["passthrough"] = policy.get("mode", "route") != "route"
    guidance["rules"] = policies.compile_rules(policies.rules_in_force(policy, profile), inventory)
    guidance["triggers"] = [
        (skill.record.document, phrase)
        for agent in workspace.agents
        for name, phrases in agent.triggers.items()
        if (skill := inventory.candidate(name))
        for phrase in map(terms, phrases)
        if phrase
    ]
    if profile:
        guidance["muted"], guidance["strict"] = profile.muted, profile.strict
        guidance["calibrated_only"] = profile.routing.get("calibrated_only", guidance["calibrated_only"])
        guidance["active"] = [skill.record.document for skill in inventory.candidates_among(profile.skills)]
        guidance["routes"] = _routes(profile, inventory)
        guidance["lessons"] = _lessons(profile, inventory)
    return guidance


def _routes(profile: Profile, inventory: Inventory) -> "list[Route]":
    return [
        {
            "intent": route["intent"],
            "terms": intent_terms(route["intent"]),
            "primary": primary.record.document,
            "examples": _examples(route, "examples"),
            "helpers": [
                {"skill": helper.record.document, "handoff": intent_terms(route.get("handoffs", {}).get(name, ""))}
                for name in helpers(route)
                if (helper := inventory.candidate(name))
            ],
        }
        for route in profile.routes
        if (primary := inventory.candidate(route["primary"]))
    ]


def _lessons(profile: Profile, inventory: Inventory) -> "list[Lesson]":
    return [
        {
            "skill": skill.record.document,
            "examples": _examples(lesson, "examples"),
            "not_for": _examples(lesson, "not_for"),
        }
        for name, lesson in profile.taught.items()
        if (skill := inventory.candidate(name))
    ]


def _examples(owner: Json, key: str) -> list[list[str]]:
    return list(filter(None, map(request_terms, owner.get(key, ()))))
