"""One row of plain data for each host. Code outside `hosts` reads these, and never asks for a host by name."""


class HostSpec:
    def __init__(
        self,
        name: str,
        title: str,
        *,
        home_folder: str,
        project_folders: tuple[str, ...],
        home_variable: str,
        under_variable: str = "",
        variables: tuple[str, ...] = (),
        commented_files: tuple[str, ...] = (),
        sigil: str = "",
        skill_tool: str = "",
        installer_name: str = "",
        prompt_event: str = "UserPromptSubmit",
        session_event: str = "SessionStart",
        compaction_event: str = "",
        compaction_triggers: tuple[str, ...] = (),
        keeps_start: bool = True,
        dialect: str = "nested",
        looks_up: bool = True,
    ) -> None:
        self.name = name  # Also that of its program, and of its package in `hosts`.
        self.title = title
        self.home_folder = home_folder
        self.project_folders = project_folders  # All that it reads in a project's folder.
        self.home_variable = home_variable
        self.under_variable = under_variable  # Its folder within the one that the variable names.
        self.variables = variables  # Any others that decide what it loads.
        self.commented_files = commented_files  # Its JSON files that may hold comments.
        self.sigil = sigil  # What the user types before a skill's name.
        self.skill_tool = skill_tool  # The tool with which its model loads a skill. Without one, it reads the file.
        self.installer_name = installer_name or name  # What the installers of skills call it.
        self.prompt_event = prompt_event
        self.session_event = session_event
        self.compaction_event = compaction_event  # Only where compaction fires no session event.
        self.compaction_triggers = compaction_triggers
        self.keeps_start = keeps_start  # Whether a resumed conversation still has what its start was told.
        self.dialect = dialect
        self.looks_up = looks_up  # Whether it loads in a subfolder all that it loads at the git root.

    @property
    def model_sigil(self) -> str:
        """What stands before a skill's name in our text to the model. A tool takes the bare name."""
        return "" if self.skill_tool else self.sigil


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
        skill_tool="Skill",
        installer_name="claude-code",
        home_variable="CLAUDE_CONFIG_DIR",
        home_folder=".claude",
        project_folders=(".claude",),
        variables=("CLAUDE_CODE_PLUGIN_CACHE_DIR",),
        sigil="/",
    ),
    HostSpec(
        "gemini",
        "Gemini CLI",
        skill_tool="activate_skill",
        installer_name="gemini-cli",
        home_variable="GEMINI_CLI_HOME",
        under_variable=".gemini",
        home_folder=".gemini",
        project_folders=(".agents", ".gemini"),
        commented_files=("settings.json",),
        prompt_event="BeforeAgent",
        compaction_event="PreCompress",
        compaction_triggers=("manual",),  # It fires with "auto" on every turn, whether or not it compacts.
        keeps_start=False,
        looks_up=False,
    ),
    HostSpec(
        "qwen",
        "Qwen Code",
        skill_tool="skill",
        installer_name="qwen-code",
        home_variable="QWEN_HOME",
        home_folder=".qwen",
        project_folders=(".agents", ".qwen"),
        commented_files=("settings.json",),
        sigil="/",
        keeps_start=False,
        looks_up=False,
    ),
    HostSpec(
        "copilot",
        "Copilot CLI",
        skill_tool="skill",
        installer_name="github-copilot",
        home_variable="COPILOT_HOME",
        home_folder=".copilot",
        project_folders=(".agents", ".claude", ".github"),
        commented_files=("settings.json", "config.json"),
        sigil="/",
        prompt_event="userPromptSubmitted",
        session_event="sessionStart",
        compaction_event="preCompact",
        compaction_triggers=("manual", "auto"),
        keeps_start=False,
        dialect="flat",
    ),
    HostSpec(
        "opencode",
        "OpenCode",
        skill_tool="skill",
        home_variable="XDG_CONFIG_HOME",
        under_variable="opencode",
        home_folder=".config/opencode",
        project_folders=(".agents", ".claude", ".opencode", "opencode.json", "opencode.jsonc"),
        commented_files=("opencode.json", "opencode.jsonc"),
    ),
    HostSpec(
        "pi",
        "Pi",
        home_variable="PI_CODING_AGENT_DIR",
        home_folder=".pi/agent",
        project_folders=(".agents", ".pi"),
        looks_up=False,
    ),
)
SPECS = {spec.name: spec for spec in _ROWS}

# The format of the index and the profile puts them in this host's folders, whichever hosts are in use.
FORMAT_OWNER = SPECS["codex"]
