"""Choose skills by name, by a pattern of names, or by the path of one copy."""

import os
from fnmatch import fnmatchcase

from skillstack import config
from skillstack.errors import SkillstackError
from skillstack.hosts.base import Host
from skillstack.index.skill import Installed
from skillstack.language.tokens import fold
from skillstack.workspace.workspace import Workspace


def select(workspace: Workspace, hosts: list[Host], words: list[str]) -> dict[Host, list[Installed]]:
    """Return each host's skills that the words refer to, or all if there is no word.

    Raise an error if a word refers to nothing.
    """
    if not words:
        return {host: list(workspace.inventory(host).skills) for host in hosts}
    wanted: set[int] = set()
    for word in words:
        found = [skill for host in hosts for skill in _matching(workspace, host, word)]
        if not found:
            if not _is_path(word) and not _is_pattern(word):
                workspace.copies(word, hosts)  # This raises an error that suggests similar names.
            raise SkillstackError("no_match", f"No skill matches {word}.", "See `skillstack list -v`.")
        wanted.update(map(id, found))
    return {host: [skill for skill in workspace.inventory(host).skills if id(skill) in wanted] for host in hosts}


def _is_path(word: str) -> bool:
    return "/" in word or os.sep in word or word in (".", "..", "SKILL.md")


def _is_pattern(word: str) -> bool:
    return any(sign in word for sign in "*?[")


def _matching(workspace: Workspace, host: Host, word: str) -> list[Installed]:
    inventory = workspace.inventory(host)
    if named := inventory.find(word):
        return [skill for skill in inventory.skills if skill.name == named.name]
    if _is_path(word):
        path = os.path.realpath(config.expand(word))
        return [skill for skill in inventory.skills if path in (skill.record.real_path, str(skill.record.real_folder))]
    if _is_pattern(word):
        return [s for s in inventory.skills if any(fnmatchcase(fold(name), fold(word)) for name in s.spellings)]
    return []
