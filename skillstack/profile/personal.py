"""The user's personal lessons. They apply in every project, and are kept in the user's own state."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from skillstack import config, files, limits
from skillstack.changes.plan import Plan
from skillstack.files import Json, schema
from skillstack.profile import taught

VERSION = 1


def path() -> Path:
    return config.state_folder() / "lessons.json"


@dataclass
class PersonalLessons:
    """The content of the file of personal lessons."""

    data: Json = field(default_factory=lambda: {"version": VERSION, "taught": {}})

    @classmethod
    def load(cls) -> "PersonalLessons":
        """Read and validate the file. If there is none, there are no lessons."""
        if not os.path.exists(path()):
            return cls()
        data = files.json_object(files.read_text(path(), limits.FILE_BYTES), path(), unique_keys=True)
        if not data:
            return cls()
        files.require_version(data, "version", VERSION, path())
        schema.validate(data, "lessons", path())
        return cls(data)

    @property
    def lessons(self) -> list[taught.Lesson]:
        return taught.lessons(self.data["taught"])

    def teach(self, prompt: str, skill: str, *, wanted: bool) -> None:
        taught.teach(self.data["taught"], prompt, skill, wanted=wanted)

    def forget(self, prompt: str, skill: str) -> None:
        taught.forget(self.data["taught"], prompt, skill)

    def stage(self, plan: Plan) -> None:
        """Plan to write the file, or to delete it if no lesson is left."""
        text = files.to_json(self.data) + "\n" if self.data["taught"] else None
        # A record is readable only by the user, and gets no backup, so a forgotten prompt is really gone.
        plan.write(path(), text, is_record=True)
