"""The one expected failure."""


class SkillstackError(Exception):
    """A fault that the user can mend: what is wrong, a stable code, and what to do."""

    def __init__(self, code: str, message: str, fix: str = "") -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.fix = fix
