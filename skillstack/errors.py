"""The exception for all expected failures."""


class SkillstackError(Exception):
    """An error that the user can fix. It has a stable code, a message that says what is wrong, and a fix."""

    def __init__(self, code: str, message: str, fix: str = "") -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.fix = fix
