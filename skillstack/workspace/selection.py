"""Choose skills by name, by a pattern of names, or by the path of one copy."""

import os
from fnmatch import fnmatchcase

from skillstack import config
from skillstack.errors import SkillstackError
from skillstack.hosts.base import Host
from skillstack.index.skill import Installed
from skillstack.language.tokens import fold
from skillstack.workspace import disabled
from skillstack.workspace.workspace import Workspace


def select(
    workspace: Workspace, hosts: list[Host], words: list[str], with_uninstalled: bool = False
) -> dict[Host, list[Installed]]:
    """Return each host's skills that the words refer to, or all if there is no word.

    `with_uninstalled` adds the skills that were disabled and then removed. Raise an error if a word refers to nothing.
    """
    skills = {host: list(workspace.inventory(host).skills) for host in hosts}
    removed = []
    if with_uninstalled:
        for host in hosts:
            stand_ins = disabled.uninstalled(skills[host], disabled.in_force(host.name, workspace.project))
            skills[host] += stand_ins
            removed += stand_ins
    if not words:
        return skills
    wanted: set[int] = set()
    for word in words:
        found = [skill for host in hosts for skill in _matching(workspace, host, word)]
        found += [skill for skill in removed if _fits(skill, word)]
        if not found:
            if not _is_path(word) and not _is_pattern(word):
                workspace.copies(word, hosts)  # This raises an error that suggests similar names.
            raise SkillstackError("no_match", f"No skill matches {word}.", "See `skillstack list -v`.")
        wanted.update(map(id, found))
    return {host: [skill for skill in skills[host] if id(skill) in wanted] for host in hosts}


def _is_path(word: str) -> bool:
    return "/" in word or os.sep in word or word in (".", "..", "SKILL.md")


def _is_pattern(word: str) -> bool:
    return any(sign in word for sign in "*?[")


def _matching(workspace: Workspace, host: Host, word: str) -> list[Installed]:
    inventory = workspace.inventory(host)
    if named := inventory.find(word):
        return [skill for skill in inventory.skills if skill.name == named.name]
    if _is_path(word) or _is_pattern(word):
        return [skill for skill in inventory.skills if _fits(skill, word)]
    return []


def _fits(skill: Installed, word: str) -> bool:
    """Return True if the word is the skill's path, or one of its names, or a pattern for one."""
    if _is_path(word):
        return os.path.realpath(config.expand(word)) in (skill.record.real_path, str(skill.record.real_folder))
    return any(fnmatchcase(fold(name), fold(word)) for name in skill.spellings)
