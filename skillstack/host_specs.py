"""One row of plain data for each host. Code outside `hosts` reads these, and never asks for a host by name."""


class HostSpec:
    def __init__(
        self,
        name: str,
        title: str,
        *,
        home_variable: str,
        home_folder: str,
        project_folders: tuple[str, ...],
        sigil: str,
        prompt_event: str = "UserPromptSubmit",
        session_event: str = "SessionStart",
        dialect: str = "nested",
        looks_up: bool = True,
    ) -> None:
        self.name = name  # Also that of its program, and of its package in `hosts`.
        self.title = title
        self.home_variable = home_variable
        self.home_folder = home_folder
        self.project_folders = project_folders  # All that it reads in a project's folder.
        self.sigil = sigil  # What the user types before a skill's name.
        self.prompt_event = prompt_event
        self.session_event = session_event
        self.dialect = dialect
        self.looks_up = looks_up  # Whether it loads in a subfolder all that it loads at the git root.


_ROWS = (
    HostSpec(
        "codex",
        "Codex",
        home_variable="CODEX_HOME",
        home_folder=".codex",
        project_folders=(".agents", ".codex"),
        sigil="$",
    ),
    HostSpec(
        "claude",
        "Claude Code",
        home_variable="CLAUDE_CONFIG_DIR",
        home_folder=".claude",
        project_folders=(".claude",),
        sigil="/",
    ),
)
SPECS = {spec.name: spec for spec in _ROWS}

# The format of the index and the profile puts them in this host's folders, whichever hosts are in use.
FORMAT_OWNER = SPECS["codex"]
