"""Check a document against one of the bundled JSON Schemas."""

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
    return json.loads((files.bundled("schemas") / f"{name}.schema.json").read_bytes())


def validate(document: Any, name: str, source: Path | str, definition: str = "") -> None:
    # Imported here: most commands validate nothing, and it takes 80 ms.
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    schema = load(name)
    if definition:
        schema = {"$defs": schema["$defs"], "$ref": f"#/$defs/{definition}"}
    error = best_match(Draft202012Validator(schema).iter_errors(document))
    if error and error.validator == "additionalProperties":
        for key, meant in misspelt_keys(error.instance, error.schema):
            raise SkillstackError(f"invalid_{name}", f"{source}: unknown setting `{key}`.", f"Did you mean `{meant}`?")
    if error:
        key = error.json_path.removeprefix("$").removeprefix(".")
        where = f"{source}: {key}" if key else source
        raise SkillstackError(
            f"invalid_{name}", f"{where}: {error.message[:300]}.", f"Mend it to fit {name}.schema.json."
        )


def misspelt_keys(value: Any, shape: Any, also: Mapping[str, str] = {}, at: str = "") -> Iterator[tuple[str, str]]:
    """Each unknown key that is like a known one, with its place. `also` maps other likely words to what they mean."""
    for number, item in enumerate(value if isinstance(value, list) else ()):
        yield from misspelt_keys(item, files.table(shape, "items"), also, f"{at}[{number}]")
    known, others = files.table(shape, "properties"), files.table(shape, "additionalProperties")
    meanings = {**also, **{key: key for key in known}}
    for key, inner in files.table(value).items():
        place = f"{at}.{key}".lstrip(".")
        if key in known or others:
            yield from misspelt_keys(inner, known.get(key, others), also, place)
        elif known:
            typed = str(key).strip().lower().replace("-", "_")
            starts = [name for name in known if len(typed) > 4 and name.startswith(typed)]
            yield from (
                (place, meanings[name]) for name in (difflib.get_close_matches(typed, meanings, 1, 0.8) or starts)[:1]
            )
