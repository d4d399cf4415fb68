"""OpenCode's configuration, which it merges from several files and variables."""

import os
import re
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from skillstack import files, limits, locations
from skillstack.errors import SkillstackError
from skillstack.files import Json, safe_yaml, table, untrusted
from skillstack.host_specs import SPECS
from skillstack.hosts.shared.added_folders import search_reaches_home
from skillstack.project import Project

SPEC = SPECS["opencode"]
_NAMES = ("opencode.json", "opencode.jsonc")
DECIDING_KEYS: list[tuple[str, ...]] = [
    (key,) for key in ("permission", "tools", "agent", "mode", "default_agent", "skills")
]


class Layer(NamedTuple):
    """The content of one file or variable."""

    source: str
    content: Json
    from_project: bool = False


class Rule(NamedTuple):
    """What happens to the skills whose names match a pattern."""

    pattern: str
    action: object
    source: str


def is_set(variable: str) -> bool:
    return os.environ.get(variable, "").lower() in ("1", "true", "yes", "on", "y")


def added_folder() -> list[Path]:
    """Return the folder that OPENCODE_CONFIG_DIR adds to the user's own, if it is set."""
    return _path_in("OPENCODE_CONFIG_DIR")


def _path_in(variable: str) -> list[Path]:
    return [Path(os.path.abspath(given))] if (given := os.environ.get(variable)) else []


def user_files() -> list[Path]:
    return [Path(locations.host_home(SPEC), name) for name in _NAMES]


def all_files(project: Project | None) -> dict[Path, bool]:
    """Map each file with settings to True if it is the project's. Later files override earlier ones."""
    agent = _first_agent(_layers_of(_files(project, [])))
    # An agent can also be defined in a Markdown file. A repository may have chosen its name.
    is_plain = re.fullmatch(r"\w[\w -]*", agent)
    return _files(project, [f"agent/{agent}.md", f"agents/{agent}.md"] if is_plain else [])


def _files(project: Project | None, of_agents: list[str]) -> dict[Path, bool]:
    """Map each settings file, and these relative paths in each config folder, to True if it is the project's."""
    home, own = Path(locations.home()), Path(locations.host_home(SPEC))
    searched, nearest_first = [], []
    if project and not is_set("OPENCODE_DISABLE_PROJECT_CONFIG"):
        nearest_first = project.ancestors
        searched = [*nearest_first, home] if search_reaches_home(project) else nearest_first
    found = dict.fromkeys([own / "config.json", *user_files(), *_path_in("OPENCODE_CONFIG")], False)
    for folder in sorted(searched, key=lambda folder: len(folder.parts)):
        found |= {folder / name: folder != home for name in _NAMES}
    found |= {own / name: False for name in of_agents}
    for folder in nearest_first:
        found |= {folder / ".opencode" / name: True for name in (*_NAMES, *of_agents)}
    for folder in (home / ".opencode", *added_folder()):
        found |= {folder / name: False for name in (*_NAMES, *of_agents)}
    return found


def layers(project: Project | None) -> list[Layer]:
    """Return all layers. Later ones override earlier ones."""
    return _layers_of(all_files(project))


def _layers_of(paths: dict[Path, bool]) -> list[Layer]:
    """Return the layers of these files, and then those of the variables."""
    found = []
    for path, from_project in paths.items():
        content = _agent_in(path, from_project) if path.suffix == ".md" else files.peek_settings(path)
        found.append(Layer(str(path), content, from_project))
    found.append(Layer("OPENCODE_CONFIG_CONTENT", _json_in("OPENCODE_CONFIG_CONTENT")))
    if permission := _json_in("OPENCODE_PERMISSION"):
        found.append(Layer("OPENCODE_PERMISSION", {"permission": permission}))
    return found


def _agent_in(path: Path, from_project: bool) -> Json:
    """Return an agent's Markdown file as the settings that say the same, or {} if it cannot be read."""
    if not os.path.exists(path):
        return {}
    from skillstack.index import frontmatter  # Few users have such a file, so the others do not pay for the import.

    try:
        if from_project:
            untrusted.require_readable(path, path.parents[2])  # That is the folder which holds `.opencode`.
        return {"agent": {path.stem: frontmatter.split(files.read_bytes(path, limits.FILE_BYTES), path).fields}}
    except SkillstackError:
        return {}


def _first_agent(given: list[Layer]) -> str:
    """Return the name of the agent that OpenCode starts with."""
    names = [layer.content.get("default_agent") for layer in given]
    switches = [table(layer.content, "agent", "build").get("disable") for layer in given]
    is_build_off = next((switch for switch in reversed(switches) if switch is not None), False) is True
    return next((name for name in reversed(names) if isinstance(name, str)), "plan" if is_build_off else "build")


def with_variables(text: str) -> str:
    """Return a setting's text with each `{env:NAME}` replaced by that variable's value."""
    return re.sub(r"\{env:(\w+)\}", lambda found: os.environ.get(found[1], ""), text)


def _json_in(variable: str) -> Json:
    if text := os.environ.get(variable):
        with suppress(SkillstackError):
            return files.json_object(text, Path("opencode.jsonc"))
    return {}


def skill_rules(given: list[Layer]) -> list[Rule]:
    """Return the rules for skills that hold for the agent which OpenCode starts with. The last match decides."""
    return [*_merged_rules(given), *_rules_of_agent(given, _first_agent(given))]


def agent_files(project: Project) -> dict[Path, bool]:
    """Map each settings file, each folder of agents and each agent's file to True if it is the project's."""
    found: dict[Path, bool] = {}
    for path, from_project in _files(project, ["agent", "agents"]).items():
        found |= dict.fromkeys([path, *files.matching(path, "*.md")], from_project)
    return found


def denied_by_agents(project: Project, names: set[str]) -> dict[str, set[str]]:
    """Map each agent that the settings define to those of the names that its own rules deny."""
    paths = {path: from_project for path, from_project in agent_files(project).items() if path.suffix}
    given = _layers_of(paths)
    agents = {agent for layer in given for key in ("agent", "mode") for agent in table(layer.content, key)}
    return {agent: set(denying(_rules_of_agent(given, agent), names)) for agent in agents}


def _rules_of_agent(given: list[Layer], agent: str) -> list[Rule]:
    # `mode` is the older name of `agent`, and overrides it.
    own = [Layer(layer.source, table(layer.content, key, agent)) for key in ("agent", "mode") for layer in given]
    return _merged_rules(own)


def _merged_rules(given: list[Layer]) -> list[Rule]:
    """Merge `tools` and `permission`. As in OpenCode, a key keeps the position at which it first appeared."""
    by_tool: dict[str, dict[str, Rule]] = {}
    for layer in given:
        for tool, value in table(layer.content, "tools").items():
            is_on = safe_yaml.flag(value) if isinstance(value, str) else value  # Frontmatter gives text.
            by_tool[tool] = {"*": Rule("*", "allow" if is_on else "deny", layer.source)}
    short = set(by_tool)  # The tools that have one action for everything. A table replaces that action.
    for layer in given:
        permission = layer.content.get("permission")
        for tool, value in ({"*": permission} if isinstance(permission, str) else table(permission)).items():
            if isinstance(value, str):
                by_tool[tool] = {"*": Rule("*", value, layer.source)}
                short.add(tool)
                continue
            earlier = {} if tool in short else by_tool.get(tool, {})
            by_tool[tool] = earlier | {key: Rule(key, action, layer.source) for key, action in table(value).items()}
            short.discard(tool)
    return [rule for tool, rules in by_tool.items() if _matches("skill", tool) for rule in rules.values()]


def denying(rules: list[Rule], names: set[str]) -> dict[str, str]:
    """Map each name that the rules deny to the source of the deciding rule."""
    deciding: dict[str, Rule] = {}
    for rule in rules:
        if "*" in rule.pattern or "?" in rule.pattern:
            deciding |= {name: rule for name in names if _matches(name, rule.pattern)}
        elif rule.pattern in names:
            deciding[rule.pattern] = rule
    return {name: rule.source for name, rule in deciding.items() if rule.action == "deny"}


def _matches(name: str, pattern: str) -> bool:
    """Return True if the name fits the pattern, in which only `*` and `?` have a special meaning."""
    return fnmatchcase(name, pattern.replace("[", "[[]"))
