"""Hooks for hosts that run JavaScript."""

import json
import os
import re
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from skillstack import files
from skillstack.errors import SkillstackError
from skillstack.hosts import command_line
from skillstack.hosts.base import HOOK_MODULE, Handler, Hooks, Scope, is_ours
from skillstack.project import Project

FILE_NAME = "skillstack.js"
_FOLDER = Path(__file__).parent
_COMMAND = re.compile(r"^const COMMAND = (\[.*\])", re.MULTILINE)


class ScriptHooks(Hooks):
    """A hook that is installed as one JavaScript file, which only calls the Python hook."""

    @abstractmethod
    def folder(self, scope: Scope, project: Project) -> Path:
        """Return the folder from which the host loads scripts for this scope."""

    def file(self, scope: Scope, project: Project) -> Path:
        return self.folder(scope, project) / FILE_NAME

    def sources(self, project: Project) -> list[tuple[Scope, Path]]:
        scopes: list[Scope] = ["user", "project"] if project.root in project.ancestors else ["user"]
        return [(scope, self.file(scope, project)) for scope in scopes]

    def handlers(self, project: Project) -> Iterator[Handler]:
        for scope, path in self.sources(project):
            with suppress(SkillstackError):
                if entry := _entry(files.read_text(path)):
                    yield from (Handler(path, scope, event, 0, 0, entry) for event in self.events)

    def with_ours(self, text: str | None, path: Path, argv: list[str]) -> str:
        if text and HOOK_MODULE not in text:
            raise SkillstackError("not_ours", f"{path} is not skillstack's, so it was left alone.", "Rename it.")
        shared_part = files.read_text(_FOLDER / "call_hook.js")
        host_part = files.read_text(_FOLDER.parent / self.spec.name / "hook.js")
        if program := command_line.below_home(argv[0]):
            argv = [f"~/{program}", *argv[1:]]
        return _COMMAND.sub(lambda _: f"const COMMAND = {json.dumps(argv)}", f"{shared_part}\n{host_part}")

    def without_ours(self, text: str | None, path: Path) -> str | None:
        return None if HOOK_MODULE in (text or "") else text


def _entry(script: str) -> files.Json | None:
    """Return the script's command as a handler entry, or None if the script does not run skillstack's hook."""
    with suppress(ValueError, RecursionError):
        if found := _COMMAND.search(script):
            program, *arguments = json.loads(found[1])
            if str(program).startswith("~/"):
                program = os.path.expanduser(program)
            entry = {"command": program, "args": arguments}
            if is_ours(entry):
                return entry
    return None
