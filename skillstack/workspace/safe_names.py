"""A cloned repository chooses its skills' names and folders. In a hint they must not spell out a sentence."""

import re
import unicodedata
from pathlib import Path

from skillstack.host_specs import SPECS
from skillstack.index.skill import Installed
from skillstack.language.tokens import is_unspaced, split_humps
from skillstack.project import Project

NAME_WORDS = 7
FOLDER_WORDS = 4  # In any other folder, or a plugin's name...
PATH_WORDS = 8  # ...and in all other folders together.
HUMPS = 3
WORD_CHARS = 24
UNSPACED_CHARS = 8
USERS_NAME_CHARS = 130


def may_be_hinted(skill: Installed, project: Project) -> bool:
    record, root = skill.record, skill.record.root
    # Whatever the user calls their own folders is their business, as long as it stays on one line.
    if any(
        unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") for c in record.path + skill.name if not "!" <= c <= "~"
    ):
        return False
    if not root.project or root.plugin_id or root.origin == "extra":
        return len(skill.name) <= USERS_NAME_CHARS
    path = Path(record.path)
    top = next((top for top in (project.root, project.main_checkout) if top and top in path.parents), Path(root.path))
    *folders, own = (path.with_suffix("") if root.layout == "commands" else path.parent).relative_to(top).parts
    prefix, _, name = skill.name.rpartition(":")
    usual = {"skills", "commands", own, *(folder for spec in SPECS.values() for folder in spec.project_folders)}
    counts = [
        _words(folder.strip("()[]#"), spaces=folder.count(" ") == 1)  # More spaces than "My App" make a sentence.
        for folder in folders
        if folder not in usual
    ]
    return (
        max(_words(name), _words(own)) <= NAME_WORDS
        and max([_words(prefix), *counts]) <= FOLDER_WORDS
        and sum(counts) <= PATH_WORDS
    )


def _words(text: str, *, spaces: bool = False) -> float:
    """Infinite if it has signs, or words run together."""
    parts = [part for part in re.split(r"[._:+@ -]" if spaces else r"[._:+@-]", text) if part]
    humps = [len(split_humps(part).split()) for part in parts]
    unspaced = sum(map(is_unspaced, text))
    is_word = (all(unicodedata.category(c)[0] in "LMN" for c in part) and len(part) <= WORD_CHARS for part in parts)
    is_plain = all(is_word) and max(humps, default=0) <= HUMPS and unspaced <= UNSPACED_CHARS
    return sum(humps) + unspaced // 3 if is_plain else float("inf")
