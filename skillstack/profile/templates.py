"""Starter profiles. They name intents and no skills, so they fit any library."""

from pathlib import Path

from skillstack import config, files
from skillstack.files import Json, schema
from skillstack.language.typos import unknown

VERSION = 1


def bundled_names() -> list[str]:
    return sorted(path.stem for path in files.matching(files.bundled("templates"), "*.toml"))


def load(name: str) -> Json:
    """Return a validated template. `name` is the name of a bundled one, or the path of a `.toml` file."""
    if name.lower().endswith(".toml"):
        path = Path(config.expand(name))
    elif name.lower() in bundled_names():
        path = files.bundled("templates") / f"{name.lower()}.toml"
    else:
        raise unknown("template", name, bundled_names(), f"There are: {', '.join(bundled_names())}.")
    template = files.parse_toml(files.read_text(path), path)
    files.require_version(template, "version", VERSION, path)
    schema.validate(template, "template", path)
    return template
