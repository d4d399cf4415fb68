"""OpenCode's configuration, which it merges from several files and variables."""

import os
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from skillstack import files, locations
from skillstack.errors import SkillstackError
from skillstack.files import Json, table
from skillstack.host_specs import SPECS
from skillstack.project import Project

SPEC = SPECS["opencode"]
_NAMES = ("opencode.json", "opencode.jsonc")
DECIDING_KEYS: list[tuple[str, ...]] = [("permission",), ("tools",), ("agent",), ("default_agent",), ("skills",)]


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
    """Map each config file to True if it is the project's. Later files override earlier ones."""
    nearest_first = project.ancestors if project and not is_set("OPENCODE_DISABLE_PROJECT_CONFIG") else []
    own = [*reversed(nearest_first), *(folder / ".opencode" for folder in nearest_first)]
    first = [Path(locations.host_home(SPEC), "config.json"), *user_files(), *_path_in("OPENCODE_CONFIG")]
    last = [Path(locations.home(), ".opencode"), *added_folder()]
    return {
        **dict.fromkeys(first, False),
        **{folder / name: True for folder in own for name in _NAMES},
        **{folder / name: False for folder in last for name in _NAMES},
    }


def layers(project: Project | None) -> list[Layer]:
    """Return all layers. Later ones override earlier ones."""
    found = [Layer(str(path), files.peek_settings(path), is_own) for path, is_own in all_files(project).items()]
    found.append(Layer("OPENCODE_CONFIG_CONTENT", _json_in("OPENCODE_CONFIG_CONTENT")))
    if permission := _json_in("OPENCODE_PERMISSION"):
        found.append(Layer("OPENCODE_PERMISSION", {"permission": permission}))
    return found


def _json_in(variable: str) -> Json:
    if text := os.environ.get(variable):
        with suppress(SkillstackError):
            return files.json_object(text, Path("opencode.jsonc"))
    return {}


def skill_rules(given: list[Layer]) -> list[Rule]:
    """Return the rules for skills that hold for the agent which OpenCode starts with. The last match decides."""
    agents = [layer.content.get("default_agent") for layer in given]
    agent = next((name for name in reversed(agents) if isinstance(name, str)), "build")
    of_agent = [Layer(layer.source, table(layer.content, "agent", agent)) for layer in given]
    return [*_merged_rules(given), *_merged_rules(of_agent)]


def _merged_rules(given: list[Layer]) -> list[Rule]:
    """Merge `tools` and `permission`. As in OpenCode, a key keeps the position at which it first appeared."""
    by_tool: dict[str, dict[str, Rule]] = {}
    for layer in given:
        for tool, is_on in table(layer.content, "tools").items():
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
