"""The basic facts about each host, as plain data.

Code outside `hosts` reads these facts, and never checks for a host by its name.
"""


class HostSpec:
    """One host's names, folders, environment variables and hook events."""

    def __init__(
        self,
        name: str,
        title: str,
        *,
        home_folder: str,
        project_folders: tuple[str, ...],
        home_variable: str,
        under_variable: str = "",
        system_folder: str = "",
        variables: tuple[str, ...] = (),
        switch_variables: tuple[str, ...] = (),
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
        borrower_variable: str = "",
    ) -> None:
        self.name = name  # This is also the name of its program, and of its package in `hosts`.
        self.title = title
        self.home_folder = home_folder
        self.project_folders = project_folders  # Everything that the host reads in a project's folder.
        self.home_variable = home_variable
        self.under_variable = under_variable  # The host's subfolder in the folder that `home_variable` names.
        self.system_folder = system_folder  # The folder in /etc with an administrator's settings.json.
        self.variables = variables  # Other environment variables that say where its skills are.
        self.switch_variables = switch_variables  # Environment variables that switch its skills on or off.
        self.commented_files = commented_files  # Its JSON files that may hold comments.
        self.sigil = sigil  # What the user types before a skill's name.
        self.skill_tool = skill_tool  # The tool that loads a skill. Without one, the model reads the file.
        self.installer_name = installer_name or name  # The name that skill installers use for the host.
        self.prompt_event = prompt_event
        self.session_event = session_event
        self.compaction_event = compaction_event  # Set only if compaction does not fire the session event.
        self.compaction_triggers = compaction_triggers
        self.keeps_start = keeps_start  # True if a resumed conversation keeps the text sent at session start.
        self.dialect = dialect  # The shape of its hook events and answers: "nested" or "flat".
        self.looks_up = looks_up  # True if it also loads the git root's skills when started in a subfolder.
        self.borrower_variable = borrower_variable  # Set by another host that runs this host's hooks too.

    @property
    def model_sigil(self) -> str:
        """Return the prefix for a skill's name in text for the model. A skill tool takes the name without one."""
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
        borrower_variable="COPILOT_CLI",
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
        system_folder="gemini-cli",
        project_folders=(".agents", ".gemini"),
        variables=("GEMINI_CLI_SYSTEM_SETTINGS_PATH", "GEMINI_CLI_SYSTEM_DEFAULTS_PATH"),
        commented_files=("settings.json", "system-defaults.json", "trustedFolders.json"),
        switch_variables=("GEMINI_CLI_TRUST_WORKSPACE", "GEMINI_CLI_TRUSTED_FOLDERS_PATH", "GEMINI_RESTRICTED_MODE"),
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
        system_folder="qwen-code",
        project_folders=(".agents", ".qwen"),
        variables=("QWEN_CODE_SYSTEM_SETTINGS_PATH", "QWEN_CODE_SYSTEM_DEFAULTS_PATH"),
        switch_variables=("QWEN_CODE_TRUSTED_FOLDERS_PATH",),
        commented_files=("settings.json", "system-defaults.json", "trustedFolders.json"),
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
        variables=("COPILOT_SKILLS_DIRS",),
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
        variables=("OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR"),
        switch_variables=(
            "OPENCODE_CONFIG_CONTENT",
            "OPENCODE_DISABLE_CLAUDE_CODE",
            "OPENCODE_DISABLE_CLAUDE_CODE_SKILLS",
            "OPENCODE_DISABLE_EXTERNAL_SKILLS",
            "OPENCODE_DISABLE_PROJECT_CONFIG",
            "OPENCODE_PERMISSION",
        ),
        commented_files=("opencode.json", "opencode.jsonc", "config.json"),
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

# The index and the profile are always stored in this host's folders, because their format requires it.
FORMAT_OWNER = SPECS["codex"]
