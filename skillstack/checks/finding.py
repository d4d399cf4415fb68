"""The result type that all checks share."""

from dataclasses import dataclass
from typing import Literal

from skillstack.errors import SkillstackError
from skillstack.index.skill import Issue

Severity = Literal["error", "warning", "info", "ok"]
WORST_FIRST = ("error", "warning", "info", "ok")


@dataclass(frozen=True)
class Finding:
    """One thing that a check found, with its severity and its fix."""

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
        """Return a finding with the code, message and fix of an issue or an error."""
        return cls(fault.code, severity, fault.message, fault.fix, str(path) if path else None, host=host)
