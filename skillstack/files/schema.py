"""Validation of documents against the bundled JSON Schemas."""

import difflib
import json
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from skillstack import files
from skillstack.errors import SkillstackError


@cache
def load(name: str) -> Any:
    """Return the bundled schema with this name."""
    return json.loads((files.bundled("schemas") / f"{name}.schema.json").read_bytes())


def validate(document: Any, name: str, source: Path | str, definition: str = "") -> None:
    """Raise an error if a document does not match the named schema, or one `definition` in that schema."""
    # This import takes 80 ms, and most commands validate nothing.
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    schema = load(name)
    if definition:
        schema = {"$defs": schema["$defs"], "$ref": f"#/$defs/{definition}"}
    error = best_match(Draft202012Validator(schema).iter_errors(document))
    if not error:
        return
    place = error.json_path.removeprefix("$").removeprefix(".")
    where = f"{source}: {place}" if place else source
    if error.validator == "additionalProperties":
        key, fix = _unknown_key_and_fix(error.instance, error.schema)
        raise SkillstackError(f"invalid_{name}", f"{where}: Unknown setting `{key[:300]}`.", fix)
    raise SkillstackError(f"invalid_{name}", f"{where}: {error.message[:300]}.", f"Fix it to match {name}.schema.json.")


def _unknown_key_and_fix(value: Any, shape: Any) -> tuple[str, str]:
    """Return a key that the schema `shape` does not allow, and advice on it. A misspelt key is reported first."""
    misspelt = next(misspelt_keys(value, shape), None)
    if misspelt:
        key, meant = misspelt
        return key, f"Did you mean `{meant}`?"
    known = files.table(shape, "properties")
    unknown = [str(key) for key in value if key not in known]
    return unknown[0], f"Remove it, or use one of these: {', '.join(known)}."


def misspelt_keys(value: Any, shape: Any, also: Mapping[str, str] = {}, at: str = "") -> Iterator[tuple[str, str]]:
    """Yield the path of each unknown key that looks like a known key, together with that known key.

    `shape` is the schema for `value`. `also` maps other words that users may write to the keys that they mean.
    """
    if isinstance(value, list):
        for number, item in enumerate(value):
            yield from misspelt_keys(item, files.table(shape, "items"), also, f"{at}[{number}]")
    known, others = files.table(shape, "properties"), files.table(shape, "additionalProperties")
    meanings = {**also, **{key: key for key in known}}
    for key, inner in files.table(value).items():
        place = f"{at}.{key}".lstrip(".")
        if key in known or others:
            yield from misspelt_keys(inner, known.get(key, others), also, place)
        elif known:
            typed = str(key).strip().lower().replace("-", "_")
            similar = difflib.get_close_matches(typed, meanings, n=1, cutoff=0.8)
            if not similar and len(typed) > 4:
                similar = [name for name in known if name.startswith(typed)]
            if similar:
                yield place, meanings[similar[0]]
