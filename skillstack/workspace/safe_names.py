"""Limits on the names and paths that a hint may show.

A cloned repository chooses its skills' names and folders, so they must not be able to form a sentence in a hint.
"""

import re
import unicodedata
from pathlib import Path

from skillstack.host_specs import SPECS
from skillstack.index.skill import Installed
from skillstack.language.tokens import is_unspaced, split_humps
from skillstack.project import Project

NAME_WORDS = 7
FOLDER_WORDS = 4  # This limit is for a plugin's name, and for each folder above the skill's own.
PATH_WORDS = 8  # This limit is for all folders above the skill's own together.
HUMPS = 3
WORD_CHARS = 24
UNSPACED_CHARS = 8
USERS_NAME_CHARS = 130
_USUAL_FOLDERS = ("skills", "commands", "npm", "node_modules", "git", "github.com")


def may_be_hinted(skill: Installed, project: Project) -> bool:
    """Return True if the skill's name and path are safe to show in a hint."""
    record, root = skill.record, skill.record.root
    if _has_control_characters(record.path + skill.name):
        return False
    # The user's own folders may have any name that stays on one line.
    if not root.project or root.plugin_id or root.origin == "extra":
        return len(skill.name) <= USERS_NAME_CHARS
    path = Path(record.path)
    top = next((top for top in (project.root, project.main_checkout) if top and top in path.parents), None)
    top = top or Path(root.path).parent
    skill_path = path.with_suffix("") if root.has_single_files else path.parent
    *folders, own = skill_path.relative_to(top).parts or ("",)
    prefix, _, name = skill.name.rpartition(":")
    usual = {*_USUAL_FOLDERS, own, *(folder for spec in SPECS.values() for folder in spec.project_folders)}
    counts = [
        _words(folder.strip("()[]#"), spaces=folder.count(" ") == 1)  # Allow one space, as in "My App".
        for folder in folders
        if folder not in usual
    ]
    return (
        max(_words(name), _words(own)) <= NAME_WORDS
        and max([_words(prefix), *counts]) <= FOLDER_WORDS
        and sum(counts) <= PATH_WORDS
    )


def _has_control_characters(text: str) -> bool:
    """Return True if the text has a control character, a surrogate, or a line or paragraph separator."""
    unusual = (char for char in text if not "!" <= char <= "~")
    return any(unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") for char in unusual)


def _words(text: str, *, spaces: bool = False) -> float:
    """Return the number of words in a name, or infinity if it has symbols or too many words joined together."""
    parts = [part for part in re.split(r"[._:+@ -]" if spaces else r"[._:+@-]", text) if part]
    humps = [len(split_humps(part).split()) for part in parts]
    unspaced = sum(map(is_unspaced, text))
    is_word = (all(unicodedata.category(c)[0] in "LMN" for c in part) and len(part) <= WORD_CHARS for part in parts)
    is_plain = all(is_word) and max(humps, default=0) <= HUMPS and unspaced <= UNSPACED_CHARS
    return sum(humps) + unspaced // 3 if is_plain else float("inf")
