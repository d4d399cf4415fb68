"""YAML with bounds on its shape. Every scalar stays text, so `name: 404` and `name: no` survive."""

from pathlib import Path
from typing import Any

from skillstack import limits
from skillstack.errors import SkillstackError


def load(text: str, path: Path, first_line: int = 1) -> Any:
    import yaml  # An unchanged build reads none.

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
    """Count what the document would expand to, before anything is built."""
    import yaml

    if "&" not in text and sum(map(text.count, ("[", "{", ": ", ":\n", "- ", "-\n", "?"))) < limits.YAML_DEPTH // 2:
        return  # Too few signs to nest deeply, and no anchor to expand.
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
    word = value.strip().lower() if isinstance(value, str) else ""
    return True if word in ("true", "yes", "on", "1") else False if word in ("false", "no", "off", "0") else None
