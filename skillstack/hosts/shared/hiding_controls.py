"""Focus for hosts that can only show a skill or hide it."""

import os
from abc import abstractmethod

from skillstack.changes import undo
from skillstack.changes.plan import Plan
from skillstack.files import Json
from skillstack.hosts import session_list
from skillstack.hosts.base import FOCUS, Controls, Listing
from skillstack.hosts.shared.folder_skills import FolderSkills
from skillstack.index.skill import Installed
from skillstack.project import Project


class HidingControls(Controls):
    """Controls that hide every skill that is not kept. The hook can then send the names of the hidden skills."""

    supplies = "names"

    def __init__(self, skills: FolderSkills) -> None:
        self.skills = skills

    @abstractmethod
    def hide(self, content: Json, project: Project, kept: list[Installed], others: list[Installed]) -> None:
        """Edit the focus file's `content` in place, so that the host lists `kept` and hides `others`."""

    def focus_mode(self, project: Project) -> str | None:
        path = self.focus_file(project)
        record = undo.load(path, FOCUS) if os.path.exists(path) else None
        return record.mode if record else None

    def plan_focus(
        self, plan: Plan, project: Project, skills: list[Installed], kept: list[Installed], hide: bool
    ) -> Listing:
        path, others = self.focus_file(project), session_list.others_than(kept, skills)
        mode = "hide" if hide else "name-only"
        undo.edit(plan, path, FOCUS, lambda content: self.hide(content, project, kept, others), project.root, mode)
        hidden = {skill.name for skill in others}
        listing = self.skills.in_full([skill for skill in skills if skill.is_listed and skill.name not in hidden])
        if not hide:
            listing.characters += len(session_list.named(skills, kept))
            listing.name_only += [skill.name for skill in others]
        return listing
