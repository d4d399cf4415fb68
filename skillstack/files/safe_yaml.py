"""A YAML reader with limits on depth and size. Every scalar stays text, even in `name: 404` and `name: no`."""

from pathlib import Path
from typing import Any

from skillstack import limits
from skillstack.errors import SkillstackError


def load(text: str, path: Path, first_line: int = 1) -> Any:
    """Return the value in YAML text. `path` and `first_line` tell error messages where the text comes from."""
    import yaml  # This is imported late, because a build with no changed skills reads no YAML.

    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        _check_shape(text, path, loader)
        return yaml.load(text, loader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = first_line + (mark.line if mark else 0)
        cause = getattr(error, "problem", None) or str(error).split("\n")[0]
        raise SkillstackError(
            "invalid_yaml", f"{path}, line {line}: not valid YAML ({cause}).", "Put the value in double quotes."
        ) from error


def _check_shape(text: str, path: Path, loader: Any) -> None:
    """Raise an error if the document nests too deeply or its aliases expand too far. No values are built."""
    import yaml

    nesting_marks = sum(text.count(mark) for mark in ("[", "{", ": ", ":\n", "- ", "-\n", "?"))
    if "&" not in text and nesting_marks < limits.YAML_DEPTH // 2:
        return  # The text cannot nest deeply, and it has no anchor to expand.
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    nodes = 0
    for event in yaml.parse(text, loader):
        nodes += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, nodes))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = nodes - start
        elif isinstance(event, yaml.ScalarEvent) and event.anchor:
            sizes[event.anchor] = len(event.value)
        if len(opened) > limits.YAML_DEPTH or nodes > limits.YAML_NODES:
            raise SkillstackError(
                "yaml_too_complex",
                f"{path}: its YAML nests over {limits.YAML_DEPTH} levels or expands to over "
                f"{limits.YAML_NODES:,} values.",
                "Remove the aliases or the nesting.",
            )


def flag(value: Any) -> bool | None:
    """Return the boolean that a YAML scalar spells, or None if it spells neither."""
    word = value.strip().lower() if isinstance(value, str) else ""
    if word in ("true", "yes", "on", "1"):
        return True
    if word in ("false", "no", "off", "0"):
        return False
    return None
