"""One thing that a check found."""

from dataclasses import dataclass
from typing import Literal

from skillstack.errors import SkillstackError
from skillstack.index.skill import Issue

Severity = Literal["error", "warning", "info", "ok"]
WORST_FIRST = ("error", "warning", "info", "ok")


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Severity
    message: str
    fix: str = ""
    path: str | None = None
    skill: str | None = None
    host: str | None = None

    @classmethod
    def of(
        cls, fault: Issue | SkillstackError, severity: Severity, path: object = None, host: str | None = None
    ) -> "Finding":
        return cls(fault.code, severity, fault.message, fault.fix, str(path) if path else None, host=host)
